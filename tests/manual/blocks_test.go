package manual

import (
	"regexp"
	"strings"
)

// block is a fenced block of a page, or a comment "<!-- setup: commands -->", which has the language "setup".
type block struct {
	language, body string
	// note is the comment on the line above a fenced block: "fails", "file PATH" or "run by TEST".
	note string
	// start and end are the body's offsets in the page.
	start, end int
}

var anyBlock = regexp.MustCompile("(?ms)^<!-- setup:(.*?)-->|^(?:<!-- ([^\n]*) -->\n)?(?:````(\\w*)\n(.*?)^````|```(\\w*)\n(.*?)^```)$")

func (p page) allBlocks() (all []block) {
	for rest := 0; ; {
		at := anyBlock.FindStringSubmatchIndex(p.text[rest:])
		if at == nil {
			return all
		}
		group := func(n int) string { return p.text[rest+max(0, at[2*n]) : rest+max(0, at[2*n+1])] }
		b := block{language: "setup", body: group(1), note: group(2)}
		for _, n := range []int{4, 6} {
			if at[2*n] >= 0 {
				b.language, b.body, b.start, b.end = group(n-1), group(n), rest+at[2*n], rest+at[2*n+1]
			}
		}
		all, rest = append(all, b), rest+at[1]
	}
}

// example is a command of a console block, as the page has it, and the lines below it.
type example struct {
	typed string
	shown []string
}

var hereDocument = regexp.MustCompile(`<<-?'?(\w+)`)

func (b block) examples() (all []example) {
	var continued bool
	var terminator string
	for line := range strings.Lines(b.body) {
		line = strings.TrimSuffix(line, "\n")
		switch last := len(all) - 1; {
		case continued || terminator != "":
			all[last].typed += "\n" + line
			if line == terminator {
				terminator = ""
			}
		case strings.HasPrefix(line, "$ ") || last < 0:
			all = append(all, example{typed: line})
			terminator = strings.Join(matches(hereDocument, line), "")
		default:
			all[last].shown = append(all[last].shown, line)
			continue
		}
		continued = strings.HasSuffix(line, `\`)
	}
	return all
}

func (e example) command() string { return strings.TrimPrefix(e.typed, "$ ") }
