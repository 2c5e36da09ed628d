package pull

import (
	"cmp"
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
func (p *poster) summary(unthreaded []string, notes ...string) string {
	var threaded, others, fixed, dismissed []string
	for _, f := range p.findings() {
		line := fmt.Sprintf("%s · %s", p.place(f), p.inline(f.Title))
		if f.DismissalEnded != "" {
			line += " · its dismissal ended because " + p.inline(f.DismissalEnded)
		}
		switch {
		case f.State == record.StateFixed:
			fixed = append(fixed, line)
		case f.State == record.StateDismissed && f.Dismissal != nil:
			dismissed = append(dismissed, fmt.Sprintf("%s · `%s`\n  - by %s · %s", line, f.ID, p.inline(f.Dismissal.By), p.inline(f.Dismissal.Reason)))
		case !slices.Contains(unthreaded, f.ID):
			threaded = append(threaded, fmt.Sprintf("**%s** %s", label(f), line))
		default:
			line = fmt.Sprintf("**%s** %s · `%s`", label(f), line, f.ID)
			if f.Fix != "" {
				line += "\n  - To fix it: " + p.inline(text.Clip(f.Fix, 600))
			}
			others = append(others, line)
		}
	}
	paragraphs := []string{
		"**Council review: " + p.verdict(len(threaded)+len(others)) + "**",
		p.inline(text.Clip(strings.Join(p.Result.Gaps, " "), 1500)),
		list("", threaded),
		list("Not on a line of the diff. To dismiss one, comment `dismiss ID` with the reason.", others),
		list("Fixed:", fixed),
		list("Dismissed:", dismissed),
	}
	if len(threaded) > 0 {
		paragraphs = slices.Insert(paragraphs, 3, "To dismiss a finding, someone with write access replies `dismiss` and the reason in its thread.")
	}
	paragraphs = append(paragraphs, slice.Map(notes, p.inline)...)
	return strings.Join(slice.NonEmpty(append(paragraphs, p.scope())...), "\n\n")
}

// verdict is the answer, in one sentence. It reads as clear only if no blocker is open anywhere.
func (p *poster) verdict(open int) string {
	blockers := len(slice.Filter(p.findings(), func(f record.Finding) bool { return f.Blocks }))
	switch outcome := p.Result.Outcome; {
	case outcome == record.OutcomeBlock:
		return text.Count(blockers, "blocker") + " to fix before merging."
	case blockers > 0:
		return text.Count(blockers, "blocker") + " still open, in code that was not reviewed this time."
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

var statusWords = map[record.JudgeStatus]string{
	record.JudgeUnknown: "its reply could not be read", record.JudgeUnable: "it said that it could not review this",
	record.JudgeFailed: "the call failed", record.JudgeLate: "it took too long",
}

// scope says what was reviewed, and by whom.
func (r Review) scope() string {
	scope := []string{"As of " + r.commit() + "."}
	readable := slice.Filter(r.Result.Judges, func(j record.Judge) bool { return j.Status == record.JudgeOK })
	if len(readable) > 0 {
		models := slice.Map(readable, func(j record.Judge) string { return r.modelOf(j.Seat) })
		scope = append(scope, "Reviewed by "+r.inline(text.Clip(strings.Join(slice.Unique(models), ", "), 300)+"."))
	}
	for _, judge := range r.Result.Judges {
		if judge.Status != record.JudgeOK {
			// The vendor's own words may name the user's servers and accounts.
			why := cmp.Or(r.Failures[judge.Seat].Words(), statusWords[judge.Status])
			scope = append(scope, "No review from "+r.inline(text.Clip(r.modelOf(judge.Seat), 100)+": "+why+"."))
		}
	}
	if excluded := slice.Filter(r.Omitted, func(o material.Omission) bool { return o.Cause == material.Excluded }); len(excluded) > 0 {
		scope = append(scope, text.Count(len(excluded), "path")+" excluded.")
	}
	return strings.Join(scope, " ") + " This is advice from models, and no approval."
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
