package live

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"claude-council/helper/internal/text"
)

// margin is a line's indentation and quote bars, and then its bullet or number.
var margin = text.Pattern(`^([ │]*)(• |\d{1,4}\. )?`)

// hiddenHyphen stands in for a hyphen, at which ansi.Wrap would break a flag or a model's name. Wrap counts it as one cell.
const hiddenHyphen = "\x01"

// wrapLine wraps a line to at most width cells. Further lines are indented to the first word, past any bullet or quote bar.
func wrapLine(line string, width int) (lines []string) {
	if ansi.StringWidth(line) <= width {
		return []string{line}
	}
	found := margin().FindStringSubmatch(ansi.Strip(line))
	first, indent := found[0], ansi.StringWidth(found[0])
	under := found[1] + strings.Repeat(" ", ansi.StringWidth(found[2]))
	if indent > width/2 {
		first, under, indent = "", "", 0
	}
	room := max(width-indent, 2)
	wrapped := ansi.Wrap(strings.ReplaceAll(ansi.TruncateLeft(line, indent, ""), "-", hiddenHyphen), room, "")
	// Wrap alone can overshoot by a wide character.
	wrapped = ansi.Hardwrap(strings.ReplaceAll(wrapped, hiddenHyphen, "-"), room, true)
	for rest := range strings.SplitSeq(lipgloss.Wrap(wrapped, 0, ""), "\n") { // with width 0, it only reopens styles on each line
		lines, first = append(lines, first+rest), under
	}
	return lines
}
