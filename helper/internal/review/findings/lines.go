// Package findings turns judges' replies into a review's result: it reads their
// footers, checks what they cite against the material, merges what they have
// in common, and decides the outcome. A footer is the block of "LABEL: value" lines that follows the line with the run's key.
// Only its checkers can keep a blocker from blocking.
package findings

import (
	"strings"

	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

var (
	keyLine = text.Pattern(`(?i)council[^\pL\pN]{0,2}blocks[^\pL\pN]{0,2}key[^\pL\pN]*([\pL\pN]*)`)
	// labelled matches "LABEL: value" behind list marks, quote marks, headings and emphasis.
	labelled = text.Pattern("(?i)^(?:[^\\pL\\pN]|\\d+[.)])*(blockers|blocker|note|quote|fix|replace|confidence|check)(?: ?#?(\\d+))?([*_` ]*)[:：]([*_`]*)(.*)$")
	// hiddenMarkup matches characters and tags that a reader never sees.
	hiddenMarkup = text.Pattern(`(?i)[\x{FEFF}\x{200B}\x{2060}]|<(?:b|strong)>((?:council-blocks-key|blockers?|note|quote|fix|replace|confidence|check):?)</(?:b|strong)>|<br ?/?>\s*$`)
)

// entry is a line of a reply. Its label is in lower case, and empty for a line of prose.
type entry struct {
	label, value string
	// line is the whole line, and underKey is set if it follows the run's own key.
	line     string
	underKey bool
	// indent is the number of spaces that were trimmed from its start.
	indent int
}

// splitReply is a reply divided by its key lines.
type splitReply struct {
	// footer follows the last line with the run's key, up to any line with another.
	footer []entry
	found  bool
	// all is every line of the reply.
	all []entry
}

// splitAtKey parses a reply's lines, and finds the footer under the run's key.
func splitAtKey(reply, key string) (k splitReply) {
	underKey := false
	for _, line := range indentedLines(reply) {
		e := readIndented(line)
		if given, ok := keyOf(e.line); ok {
			underKey = strings.EqualFold(given, key)
			if underKey {
				k.footer, k.found = nil, true
			}
		} else if underKey {
			e.underKey = true
			k.footer = append(k.footer, e)
		}
		k.all = append(k.all, e)
	}
	return k
}

// replyLines splits a reply into trimmed lines, without characters that a reader cannot see.
func replyLines(reply string) []string { return slice.Map(indentedLines(reply), strings.TrimSpace) }

// indentedLines is replyLines before the trimming.
func indentedLines(reply string) []string {
	reply = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\t", " ").Replace(strings.ToValidUTF8(reply, "\uFFFD"))
	return slice.Map(strings.Split(text.Printable(reply), "\n"), func(line string) string { return hiddenMarkup().ReplaceAllString(line, "$1") })
}

// readIndented is readEntry for a line that has not been trimmed.
func readIndented(line string) entry {
	e := readEntry(strings.TrimSpace(line))
	e.indent = len(line) - len(strings.TrimLeft(line, " \t"))
	return e
}

// keyOf returns the key that a key line gives. A finding that mentions or quotes a key line is not one.
func keyOf(line string) (key string, ok bool) {
	match := keyLine().FindStringSubmatch(line)
	if match == nil || match[1] == "" || readEntry(line).label != "" {
		return "", false
	}
	return match[1], true
}

// readEntry splits a line into its label and value, if it has a label.
func readEntry(line string) entry {
	match := labelled().FindStringSubmatch(line)
	if match == nil {
		return entry{value: line, line: line}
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
	return entry{label: label, value: strings.TrimSpace(value), line: line}
}

// emphasisBefore returns the Markdown emphasis marks that stand right before the label in a line.
func emphasisBefore(line, label string) string {
	lead, _, _ := strings.Cut(line, label)
	return lead[len(strings.TrimRight(lead, "*_`")):]
}

// Prose is a reply without its footer, wherever in the reply that stands.
func Prose(reply string) string {
	if text.TooLongToParse(reply) {
		return reply
	}
	lines := strings.Split(reply, "\n")
	start := len(lines) - 1
	for ; start >= 0; start-- {
		if _, ok := keyOf(lines[start]); ok {
			break
		}
	}
	if start < 0 {
		return strings.TrimSpace(reply)
	}
	before := strings.TrimSpace(strings.Join(lines[:start], "\n"))
	last := strings.LastIndex("\n"+before, "\n```")
	endsInOpenFence := last >= 0 && strings.Count(before, "```")%2 == 1 && !strings.Contains(before[last:], "\n")
	if endsInOpenFence {
		before = before[:last] // the fence that the footer stood in
	}
	var after []string
	entries := slice.Map(lines[start+1:], readIndented)
	for i := 0; i < len(entries); i++ {
		e := entries[i]
		inFooter := e.label != "" || strings.HasPrefix(e.line, "```") || strings.HasPrefix(e.line, "~~~")
		switch {
		case e.label == "note":
			_, inFooter = readClaim(e)
		case e.label == "fix", e.label == "replace", e.label == "quote" && (e.value == "" || isFence(e.value)):
			i += continuation(entries[i:])
		}
		if !inFooter {
			after = append(after, lines[start+1+i])
		}
	}
	return strings.TrimSpace(strings.TrimSpace(before) + "\n\n" + strings.TrimSpace(strings.Join(after, "\n")))
}

// bareWord is a value without emphasis, quotation marks or a closing stop, in lower case.
func bareWord(s string) string { return strings.ToLower(strings.Trim(s, "*_`\"'“”[]().! ")) }
