package redact

import (
	"strings"

	"claude-council/helper/internal/text"
)

// dress is what may stand around a line of a key: escaped line ends, quotes, comment marks, diff signs.
const dress = `(?:\\[rn]|[\s"'` + "`" + `+,;#/*>|\\-])*`

var (
	keyHeader = text.Pattern(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----`)
	keyFooter = text.Pattern(`-----END [A-Z0-9 ]*PRIVATE KEY`)
	keyRun    = text.Pattern(`(\\[rn]|^\+)?[A-Za-z0-9+/][A-Za-z0-9+/=]{15,}`)
	// keyLine tells a key from the code that follows a mere mention of its header.
	keyLine = text.Pattern(`[A-Za-z0-9+/]{48}|^` + dress + `(?:[A-Za-z0-9+/]{16,}[\w+/=.]*` + dress + `)+[\w+/=]{0,15}` + dress + `$`)
)

// keySlack is how many lines may pass without key material, such as a block's own headers.
const keySlack = 6

// privateKey follows a PEM block across lines.
type privateKey struct {
	// slack runs out when the block is over.
	slack   int
	counted bool
}

func (k *privateKey) redact(line string) (clean string, count int) {
	if !strings.Contains(line, "PRIVATE KEY") {
		return k.redactBody(line)
	}
	var out strings.Builder
	done := 0
	for _, header := range append(keyHeader().FindAllStringIndex(line, -1), []int{len(line), len(line)}) {
		body, n := k.redactBody(line[done:header[0]])
		out.WriteString(body + line[header[0]:header[1]])
		done, count = header[1], count+n
		if header[0] < header[1] {
			*k = privateKey{slack: keySlack}
		}
	}
	return out.String(), count
}

func (k *privateKey) redactBody(body string) (clean string, count int) {
	if k.slack == 0 {
		return body, 0
	}
	rest := ""
	k.slack--
	if footer := keyFooter().FindStringIndex(body); footer != nil {
		body, rest, k.slack = body[:footer[0]], body[footer[0]:], 0
	}
	if !keyLine().MatchString(body) {
		return body + rest, 0
	}
	if rest == "" {
		k.slack = keySlack
	}
	if !k.counted {
		k.counted, count = true, 1
	}
	return keyRun().ReplaceAllString(body, "${1}"+Mark) + rest, count
}
