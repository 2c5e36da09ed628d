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
	"claude-council/helper/internal/text"
)

// inline makes anyone's words safe within a line of a comment.
func (r Review) inline(words string) string { return markdown.InertLine(text.Line(r.Clean(words))) }

func byGravity(a, b record.Finding) int {
	return cmp.Or(strings.Compare(label(a)[:1], label(b)[:1]), cmp.Compare(a.Severity.Rank(), b.Severity.Rank()))
}

// label says how much a finding matters. The labels sort in that order.
func label(f record.Finding) string {
	switch {
	case f.Blocks:
		return "Blocker"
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
	support := "Raised by " + r.inline(strings.Join(f.Seats, ", ")) + " "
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

// reply is what we say in a finding's thread when it takes on a mark.
func (r Review) reply(m mark, f record.Finding, t thread) string {
	var content string
	switch head := r.commit(); {
	case m == fixedMark && f.Standing == record.Refuted:
		content = "Fixed as of " + head + ": a check of the new code no longer finds it."
	case m == fixedMark:
		content = "Fixed as of " + head + ": the code in question is gone."
	case m == dismissedMark:
		content = "Dismissed. It will not come up again unless this code changes. To undo that, reply `reopen`."
	case t.said == fixedMark:
		content = "This is back as of " + head + "."
	default:
		content = "This still stands as of " + head + "."
	}
	if m == openMark || m == stuckMark {
		content += " It is at " + r.place(f) + " now. If it is no problem, someone with write access can reply `dismiss` with the reason."
	}
	return m.body("", content)
}

// commit names the reviewed commit. Both forges make a link of it.
func (r Review) commit() string { return fmt.Sprintf("%.10s", r.State.Head) }

func (r Review) place(f record.Finding) string {
	return markdown.InertLine(text.Code(text.Clip(text.Line(r.Clean(cmp.Or(f.Where(), "no particular line"))), 300)))
}
