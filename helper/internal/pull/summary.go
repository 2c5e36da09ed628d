package pull

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// listBytes bounds each list, so that the four of them, the other text and the state fit in forge.MaxBody.
const listBytes = (forge.MaxBody - maxStateBytes) / 6

// summary is the text of the one comment that says where the review stands. unthreaded are the ids of the open findings that have no thread.
func (r Review) summary(unthreaded []string, notes ...string) string {
	var threaded, others, fixed, dismissed []string
	for _, f := range r.findings() {
		line := fmt.Sprintf("%s · %s", r.place(f), r.inline(f.Title))
		switch {
		case f.State == record.StateFixed:
			fixed = append(fixed, line)
		case f.State == record.StateDismissed && f.Dismissal != nil:
			dismissed = append(dismissed, fmt.Sprintf("%s · `%s`\n  - by %s · %s", line, f.ID, r.inline(f.Dismissal.By), r.inline(f.Dismissal.Reason)))
		case !slices.Contains(unthreaded, f.ID):
			threaded = append(threaded, fmt.Sprintf("**%s** %s", label(f), line))
		default:
			line = fmt.Sprintf("**%s** %s · `%s`", label(f), line, f.ID)
			if f.Fix != "" {
				line += "\n  - To fix it: " + r.inline(text.Clip(f.Fix, 600))
			}
			others = append(others, line)
		}
	}
	paragraphs := []string{
		"**Council review: " + r.verdict(len(threaded)+len(others)) + "**",
		r.inline(text.Clip(strings.Join(r.Result.Gaps, " "), 1500)),
		list("", threaded),
		list("Not on a line of the diff. To dismiss one, comment `dismiss ID` with the reason.", others),
		list("Fixed:", fixed),
		list("Dismissed:", dismissed),
	}
	paragraphs = append(paragraphs, slice.Map(notes, r.inline)...)
	return strings.Join(slice.NonEmpty(append(paragraphs, r.scope())...), "\n\n")
}

// verdict is the answer, in one sentence.
func (r Review) verdict(open int) string {
	blockers := len(slice.Filter(r.findings(), func(f record.Finding) bool { return f.Blocks }))
	switch outcome := r.Result.Outcome; {
	case outcome == record.OutcomeBlock:
		return text.Count(blockers, "blocker") + " to fix before merging."
	case outcome == record.OutcomeInconclusive:
		return "inconclusive. This is not a pass."
	case outcome == record.OutcomeEmpty:
		return "nothing to review."
	case open > 0:
		return "no blocker, " + text.Count(open, "note") + "."
	default:
		return "no blocker."
	}
}

// scope says what was reviewed, and by whom.
func (r Review) scope() string {
	scope := "As of " + r.commit() + "."
	readable := slice.Filter(r.Result.Judges, func(j record.Judge) bool { return j.Status == record.JudgeOK })
	if len(readable) > 0 {
		models := slice.Map(readable, func(j record.Judge) string { return slice.NonEmpty(j.Model, j.Seat)[0] })
		scope += " Reviewed by " + r.inline(text.Clip(strings.Join(slice.Unique(models), ", "), 300)+".")
	}
	if missing := len(r.Result.Judges) - len(readable); missing > 0 {
		scope += fmt.Sprintf(" %d of %s gave no readable review.", missing, text.Count(len(r.Result.Judges), "judge"))
	}
	if excluded := slice.Filter(r.Omitted, func(o material.Omission) bool { return o.Cause == material.Excluded }); len(excluded) > 0 {
		scope += " " + text.Count(len(excluded), "path") + " excluded."
	}
	return scope + " This is advice from models, and no approval."
}

// list is a Markdown list within listBytes, or "" if it has no items.
func list(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	for i, item := range items {
		if out.Len()+len(item) > listBytes {
			fmt.Fprintf(&out, "- and %d more\n", len(items)-i)
			break
		}
		out.WriteString("- " + item + "\n")
	}
	return strings.TrimSpace(title + "\n\n" + out.String())
}
