package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/patch"
)

// Draft is a thread that is yet to be opened.
type Draft struct {
	Position Position
	Body     string
	// Suggestion, unless nil, is the lines that replace all those of the position. An empty list deletes them.
	Suggestion []string
}

// Position is some lines of a file's new version, all in one hunk of the diff. Locate makes one.
type Position struct {
	Path        string
	First, Last int
	oldPath     string
	// oldLast is the last line's number in the old version, or 0 if the line was added.
	oldLast int
}

// Locate finds the lines from first to last in a file's patch, which has git's usual three lines of context.
// It reports false unless one hunk shows them all, since a forge takes a comment nowhere else.
func Locate(file *patch.File, first, last int) (Position, bool) {
	lines, ok := patch.Lines(file.Hunks)
	lines = slices.DeleteFunc(lines, func(line patch.Line) bool { return line.Sign == '-' || line.New < first || line.New > last })
	if !ok || first > last || len(lines) != last-first+1 {
		return Position{}, false
	}
	position := Position{Path: file.New, First: first, Last: last, oldPath: cmp.Or(file.Old, file.New)}
	if end := lines[len(lines)-1]; !end.Changed() {
		position.oldLast = end.Old
	}
	return position, true
}

// maxSuggestedLines is how far above its comment GitLab lets a suggestion reach.
const maxSuggestedLines = 100

// Text is the comment as it is posted: the body, and then the suggestion. A suggestion
// that is too long, or that holds characters which a reader could not see, is left out.
func (d Draft) Text(kind Kind) string {
	code, above := strings.Join(d.Suggestion, "\n"), d.Position.Last-d.Position.First
	if d.Suggestion == nil || above > maxSuggestedLines || !markdown.FitsFence(code) {
		return d.Body
	}
	label := "suggestion"
	if kind == GitLab {
		label += fmt.Sprintf(":-%d+0", above)
	}
	whole := strings.TrimRight(d.Body, "\n") + "\n\n" + markdown.Fence(label, d.Suggestion)
	if len(whole) > MaxBody {
		return d.Body
	}
	return whole
}
