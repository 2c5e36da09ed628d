package text

import "strings"

// longestFenceLine bounds the line that opens a code block, since every part within the block repeats it.
const longestFenceLine = 200

// SplitMarkdown cuts s into parts of about size bytes that can each be read alone. It cuts between code blocks where it can.
// A block that has to be cut is closed at the end of one part, and opened again at the start of the next.
func SplitMarkdown(s string, size int) (parts []string) {
	reopened := ""
	for len(s) > size {
		end, open := cutPoint(Head(s, size), reopened)
		part := reopened + s[:end]
		if open != "" {
			part = strings.TrimSuffix(part, "\n") + "\n" + ticksOf(open) + "\n"
		}
		parts, s, reopened = append(parts, part), s[end:], open
	}
	return append(parts, reopened+s)
}

// cutPoint says where to cut a text that starts in the code block opened by the line open, or in none if that is "".
// It also returns the line that opened the block in which the cut falls.
func cutPoint(s, open string) (end int, openAtEnd string) {
	beforeProse := 0
	for line := range strings.Lines(s) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		switch ticks := ticksOf(line); {
		case open != "":
			if len(ticks) >= len(ticksOf(open)) && strings.TrimSpace(line) == ticks {
				open = ""
			}
		case len(ticks) >= 3 && len(line) <= longestFenceLine && !strings.Contains(line[len(ticks):], "`"):
			open = line
		case line != "\n":
			beforeProse = end
		}
		end += len(line)
	}
	switch half := len(s) / 2; {
	case beforeProse > half:
		return beforeProse, ""
	case end > half:
		return end, open
	default:
		return len(s), open
	}
}

// ticksOf returns the backticks that a line starts with.
func ticksOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, "`"))] }
