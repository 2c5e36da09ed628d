// Package findings turns judges' replies into a review's result: it reads their
// footers, checks what they cite against the material, merges what they have
// in common, and says what stands. It is pure, and so the same on every replay.
package findings

import (
	"slices"
	"strings"

	"claude-council/helper/internal/text"
)

var (
	keyLine = text.Pattern(`(?i)council[^\pL\pN]{0,2}blocks[^\pL\pN]{0,2}key[^\pL\pN]*([\pL\pN]*)`)
	// labelled matches "LABEL: value" behind list marks, quote marks, headings and emphasis.
	labelled = text.Pattern("(?i)^(?:[^\\pL\\pN]|\\d+[.)])*(blockers|blocker|note|quote|confidence|check)(?: ?#?(\\d+))?([*_` ]*)[:：]([*_`]*)(.*)$")
	// invisible is dress that a reader never sees.
	invisible = text.Pattern(`(?i)[\x{FEFF}\x{200B}\x{2060}]|<(?:b|strong)>((?:council-blocks-key|blockers?|note|quote|confidence|check):?)</(?:b|strong)>|<br ?/?>\s*$`)
)

// entry is a line of a reply. Its label is in lower case, and empty for a line of prose.
type entry struct{ label, value string }

// keyed is a reply divided by its key lines.
type keyed struct {
	// footer follows the last line with the run's key, up to any line with another.
	footer []entry
	found  bool
	// own is every line that does not stand under another key.
	own []entry
}

func divide(reply, key string) (k keyed) {
	foreign := false
	for _, line := range replyLines(reply) {
		if given, ok := keyOf(line); ok {
			if foreign = !strings.EqualFold(given, key); !foreign {
				k.footer, k.found = nil, true
			}
		} else if !foreign {
			e := readEntry(line)
			if k.own = append(k.own, e); k.found {
				k.footer = append(k.footer, e)
			}
		}
	}
	return k
}

func replyLines(reply string) []string {
	reply = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\t", " ").Replace(strings.ToValidUTF8(reply, "\uFFFD"))
	lines := strings.Split(text.Printable(reply), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(invisible().ReplaceAllString(line, "$1"))
	}
	return lines
}

// keyOf reads a key line. A finding that is about a key line, or quotes one, is none.
func keyOf(line string) (key string, ok bool) {
	match := keyLine().FindStringSubmatch(line)
	if match == nil || match[1] == "" || readEntry(line).label != "" {
		return "", false
	}
	return match[1], true
}

func readEntry(line string) entry {
	match := labelled().FindStringSubmatch(line)
	if match == nil {
		return entry{value: line}
	}
	label, number, closedBefore, after, value := strings.ToLower(match[1]), match[2], match[3], match[4], match[5]
	if value != "" && value[0] != ' ' {
		value, after = after+value, "" // the marks open the value, as in QUOTE:`x`
	}
	value = strings.TrimSpace(value)
	// Emphasis that the label opened and did not close goes round the whole line.
	if opened := emphasisBefore(line, match[1]); strings.TrimSpace(closedBefore) == "" && after == "" {
		value = strings.TrimSuffix(value, opened)
	}
	if label == "check" && number != "" {
		value = number + " | " + value
	}
	return entry{label, strings.TrimSpace(value)}
}

func emphasisBefore(line, label string) string {
	lead, _, _ := strings.Cut(line, label)
	return lead[len(strings.TrimRight(lead, "*_`")):]
}

// Prose is a reply without its footer.
func Prose(reply string) string {
	lines := strings.Split(reply, "\n")
	for i, line := range slices.Backward(lines) {
		if _, ok := keyOf(line); ok {
			lines = lines[:i]
			break
		}
	}
	prose := strings.TrimSpace(strings.Join(lines, "\n"))
	if last := strings.LastIndex("\n"+prose, "\n```"); last >= 0 && strings.Count(prose, "```")%2 == 1 && !strings.Contains(prose[last:], "\n") {
		prose = strings.TrimSpace(prose[:last]) // the fence that the footer stood in
	}
	return prose
}

// bare is a value without emphasis, quotation marks or a closing stop, in lower case.
func bare(s string) string { return strings.ToLower(strings.Trim(s, "*_`\"'“”[]().! ")) }
