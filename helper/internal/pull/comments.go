package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// inline makes anyone's words safe within a line of a comment.
func (r Review) inline(words string) string { return markdown.InertLine(text.Line(r.Clean(words))) }

func byGravity(a, b record.Finding) int {
	return cmp.Or(strings.Compare(label(a)[:1], label(b)[:1]), cmp.Compare(a.Severity.Rank(), b.Severity.Rank()))
}

const blockerLabel = "Blocker"

// label says how much a finding matters. The labels sort in that order.
func label(f record.Finding) string {
	switch {
	case f.Blocks:
		return blockerLabel
	case f.Severity == record.SeverityLow:
		return "Optional"
	default:
		return "Not blocking"
	}
}

// draft is the thread for a finding. It reports false if the diff does not show the finding's lines.
func (r Review) draft(f record.Finding) (d forge.Draft, ok bool) {
	file := r.Diff[f.Path]
	if file == nil || f.Removed {
		return d, false
	}
	last := max(f.Line, f.EndLine)
	if number, line, exact := r.suggestion(f, file, last); exact {
		d.Position, ok = forge.Locate(file, number, number)
		d.Suggestion = []string{line}
	} else if d.Position, ok = forge.Locate(file, f.Line, last); !ok {
		d.Position, ok = forge.Locate(file, f.Line, f.Line)
	}
	paragraphs := []string{fmt.Sprintf("**%s:** %s", label(f), r.inline(f.Title))}
	support := "Raised by " + r.inline(strings.Join(slice.Unique(slice.Map(f.Seats, r.modelOf)), ", ")) + " "
	for _, check := range f.Checks {
		if verb := checkVerbs[check.Answer]; verb != "" && len(paragraphs) == 1 {
			paragraphs = append(paragraphs, fmt.Sprintf("A second model %s: %s", verb, r.inline(check.Reason)))
		}
	}
	switch {
	case strings.Contains(f.Fix, "\n"):
		paragraphs = append(paragraphs, "To fix it:", markdown.Inert(text.Fence("text", r.Clean(f.Fix))))
	case f.Fix != "":
		paragraphs = append(paragraphs, "To fix it: "+r.inline(f.Fix))
	}
	paragraphs = append(paragraphs, support+"· `"+f.ID+"` · If this is no problem, reply `dismiss` with the reason, or resolve the thread.")
	d.Body = findingMark.body(f.ID, strings.Join(paragraphs, "\n\n"))
	return d, ok
}

var checkVerbs = map[record.CheckAnswer]string{record.CheckConfirmed: "confirmed it", record.CheckMinor: "found it minor", record.CheckUnsure: "was unsure"}

// suggestion returns the line that a finding's replacement is for, and its new text. The fix is exact only if the judge quoted all of
// that line as git has it, so a line that was shown with a redaction gets none.
func (r Review) suggestion(f record.Finding, file *patch.File, last int) (number int, line string, exact bool) {
	lines, _ := patch.Lines(file.Hunks)
	lines = slices.DeleteFunc(lines, func(l patch.Line) bool {
		return l.Sign == '-' || l.New < f.Line || l.New > last || strings.TrimSpace(l.Text) != f.Code
	})
	// A reply's tabs are read as spaces, and a suggestion cannot end in a carriage return.
	if len(lines) != 1 || !isRewriteOf(f.Code, f.Replacement) || strings.Contains(f.Code, "\t") || strings.HasSuffix(lines[0].Text, "\r") ||
		strings.Contains(f.Replacement, redact.Mark) || r.Clean(f.Replacement) != f.Replacement {
		return 0, "", false
	}
	indent, _, _ := strings.Cut(lines[0].Text, f.Code)
	return lines[0].New, indent + f.Replacement, true
}

var (
	word = text.Pattern(`[\pL_][\pL\pN_]*`)
	// margin is the number and the sign with which a judge was shown a line.
	margin = text.Pattern(`^(?:\d+ |[+-])`)
)

// isRewriteOf reports whether a replacement looks like another version of a line, and not like a remark such as "see above".
func isRewriteOf(line, replacement string) bool {
	words := word().FindAllString(line, -1)
	isKept := func(w string) bool { return slices.Contains(words, w) }
	return replacement != line && margin().MatchString(replacement) == margin().MatchString(line) &&
		slices.ContainsFunc(word().FindAllString(replacement, -1), isKept)
}

// modelOf names the model in a seat, if that judged this review, and otherwise the seat.
func (r Review) modelOf(seat string) string {
	judge, _ := slice.Find(r.Result.Judges, func(j record.Judge) bool { return j.Seat == seat })
	return cmp.Or(judge.Model, seat)
}

// commit names the reviewed commit. Both forges make a link of it.
func (r Review) commit() string { return fmt.Sprintf("%.10s", r.State.Head) }

func (r Review) place(f record.Finding) string {
	return markdown.InertLine(text.Code(text.Clip(text.Line(r.Clean(cmp.Or(f.Where(), "no particular line"))), 300)))
}
