package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// outcomeOf shows the findings first, then what the chair and the judges wrote.
func outcomeOf(run *record.Run) view.Outcome {
	outcome := view.Outcome{
		Sections: []view.Section{
			{NotInHTML: true, Leads: true, Write: func(p *view.Page) { p.Paragraph("- %s", strings.Join(openingLines(run), "\n- ")) }},
			view.Synthesis(),
			view.Text(writeChairVerdict),
			view.Appendix(func(p *view.Page) {
				p.Detail(run.Request.Quiet, func() { p.Replies("The judges' reasons", repliesWithoutFooters(run)) })
			}),
			view.Replies("Checks", record.CheckRound, true),
		},
		Mark: func(call record.Call) view.Mark {
			return view.Mark{InCard: call.Round == record.VerdictRound && run.Result.Verdict != ""}
		},
	}
	review := run.Result.Review
	if review == nil {
		return outcome
	}
	outcome.Headline, outcome.Tone = headlines[review.Outcome], tones[review.Outcome]
	outcome.Sections = slices.Insert(outcome.Sections, 0, view.Section{Write: writeReview, Figure: view.FindingList{Review: review}}, view.Appendix(writeAgreeingRemarks))
	outcome.Rows, outcome.Review = rowsOf(run), annotationsOf(run)
	if run.Status.Final() {
		chairsWords := cmp.Or(run.Result.Verdict, run.Result.Synthesis, view.Bullets("Judges", judgeLines(review)))
		outcome.Card = view.Card{Body: "- " + strings.Join(openingLines(run), "\n- ") + "\n\n" + chairsWords, AsideTitle: "Minority report", Aside: run.Result.MinorityReport}
	}
	if run.Status.Final() && run.Error == nil {
		outcome.NextStep = func(reader view.Reader) string { return nextStep(run, reader) }
	}
	return outcome
}

// openingLines say in Markdown what the review came to, what has changed since the last, and what was reviewed.
func openingLines(run *record.Run) (lines []string) {
	if review := run.Result.Review; review != nil {
		lines = append(lines, "Outcome: "+view.Plain(reviewSummary(review)))
		if gravest, ok := slice.Find(review.Findings, func(f record.Finding) bool { return f.Blocks }); ok && !onlyFixesUnchecked(review) {
			lines = append(lines, "Fix first: "+view.ClaimLine(gravest.Severity, gravest.Place, text.ClipWords(gravest.Title, 200)))
		}
		lines = append(lines, progressLines(review, text.Code, view.Plain)...)
	}
	reviewed := "Reviewed: " + reviewScope(run.Material, text.Code)
	if where := run.Reviewed.Words(text.Code); where != "" {
		reviewed += " On " + where + "."
	}
	lines = append(lines, reviewed)
	if pull := run.Pull; pull != nil {
		lines = append(lines, strings.TrimSpace("Pull request: "+text.Code(pull.URL)+". "+view.Plain(pull.Posting)))
		if pull.Unpushed {
			lines = append(lines, "Not reviewed: your branch "+text.Code(pull.Branch)+" has work that is not pushed. Commit any uncommitted edits, push, and review again.")
		}
	}
	return lines
}

var headlines = map[record.Outcome]string{
	record.OutcomeBlock: "blocked", record.OutcomePass: "passed", record.OutcomeInconclusive: "inconclusive", record.OutcomeEmpty: "nothing to review",
}

var tones = map[record.Outcome]view.Tone{record.OutcomeBlock: view.Bad, record.OutcomePass: view.Good, record.OutcomeInconclusive: view.Warn}

// writeReview adds the findings by kind, and what became of each judge.
func writeReview(p *view.Page) {
	review := p.Run.Result.Review
	writeFindings(p, "Blockers", findingsThat(review, func(f record.Finding) bool { return f.Blocks }))
	writeFindings(p, "Raised, but not blocking", findingsThat(review, func(f record.Finding) bool { return !f.Blocks && !f.IsClosed() && isRejected(f) }))
	writeFindings(p, "Minor findings", findingsThat(review, func(f record.Finding) bool { return !f.Blocks && !f.IsClosed() && !isRejected(f) }))
	writeClosed(p)
	if held := len(review.DoubtfulNotes); held > 0 {
		p.Paragraph("%s under --min-confidence: see `doubtful_notes` in run.json.", text.Count(held, "lone note"))
	}
	if late := len(review.LateNotes); late > 0 {
		p.Paragraph("%s on lines that an earlier review passed: see `late_notes` in run.json.", text.Count(late, "minor note"))
	}
	p.List("Judges", judgeLines(review))
	p.List("Salvaged from outside a readable footer, and not checked", salvagedLines(review))
}

// isRejected reports whether a finding that does not block was taken for false, and is not just a note.
func isRejected(f record.Finding) bool { return f.Severity.IsBlocker() || f.Standing == record.Refuted }

// writeChairVerdict adds the chair's words on a review by lenses.
func writeChairVerdict(p *view.Page) {
	result := p.Run.Result
	if result.Verdict != "" {
		p.Conclusion("## The chair's verdict", result.Verdict)
	}
	if result.MinorityReport != "" {
		p.Conclusion("## Minority report", result.MinorityReport)
	}
}

// rowsOf flattens a run that has a review.
func rowsOf(run *record.Run) view.Rows {
	review := run.Result.Review
	rows := view.Rows{Outcome: string(review.Outcome), Judges: []view.JudgeRow{}, Answers: repliesWithoutFooters(run)}
	progress := review.Progress
	rows.Findings = &view.Findings{
		Blocked: review.Blocked, New: progress.New, StillOpen: progress.StillOpen, Fixed: progress.Fixed,
		Dismissed: view.DismissalRows(review.Findings), Rows: slice.Map(review.Findings, view.RowOf), OpenElsewhere: slice.Map(review.OpenElsewhere, view.RowOf),
	}
	for _, j := range review.Judges {
		rows.Judges = append(rows.Judges, view.JudgeRow{Provider: j.Seat, Model: j.Model, Status: string(j.Status), Verdict: view.OrNull(string(j.Verdict))})
		if j.Status == record.JudgeUnknown || j.Status == record.JudgeUnable {
			rows.Warnings = append(rows.Warnings, fmt.Sprintf("%s is %s: %s", j.Seat, j.Status, j.Reason))
		}
	}
	for _, f := range findingsThat(review, func(f record.Finding) bool { return f.DismissalEnded != "" }) {
		rows.Warnings = append(rows.Warnings, fmt.Sprintf("The dismissal of %s ended because %s.", f.ID, f.DismissalEnded))
	}
	if run.Pull != nil && run.Pull.Unpushed {
		rows.Warnings = append(rows.Warnings, "The local branch has work that is not pushed, and so was not reviewed.")
	}
	rows.Warnings = append(rows.Warnings, review.Gaps...)
	return rows
}

// reviewSummary states the outcome's grounds. It holds no model's words.
func reviewSummary(review *record.Review) string {
	blockers := len(findingsThat(review, func(f record.Finding) bool { return f.Blocks }))
	summary := map[record.Outcome]string{
		record.OutcomeEmpty:        "There is nothing to review.",
		record.OutcomeBlock:        fmt.Sprintf("Blocked by %s.", text.Count(blockers, "finding")),
		record.OutcomeInconclusive: "This is not a pass.",
		record.OutcomePass:         "No blocker stands.",
	}[review.Outcome]
	sentences := append([]string{summary}, review.Gaps...)
	if onlyFixesUnchecked(review) {
		sentences = append(sentences, "The fix could not be checked: no checker gave a readable answer, so what blocked before still stands.")
	}
	if notes := review.UnansweredNotes(); notes > 0 {
		sentences = append(sentences, fmt.Sprintf("No checker gave a readable answer on %s.", text.Count(notes, "medium note")))
	}
	if elsewhere := len(review.OpenElsewhere); elsewhere > 0 {
		sentences = append(sentences, fmt.Sprintf("The branch has %s open in other files.", text.Count(elsewhere, "blocker")))
	}
	if review.Unchanged {
		sentences = append(sentences, fmt.Sprintf("The change is as it was in run %s, so no judge was asked again.", review.Since))
	}
	readable := fmt.Sprintf("%d of %s gave a readable review", review.AvailableCount, text.Count(review.TotalCount, "judge"))
	if review.AvailableCount > 0 && !strings.Contains(strings.Join(review.Gaps, " "), readable) {
		sentences = append(sentences, readable+".")
	}
	return strings.Join(sentences, " ")
}

// onlyFixesUnchecked reports whether a review blocks only because no checker answered on the blockers of an earlier one.
func onlyFixesUnchecked(review *record.Review) bool {
	answered := func(c record.Check) bool { return c.Answer != record.CheckMissing }
	hasOtherGrounds := func(f record.Finding) bool {
		return f.Blocks && (f.New || f.AwaitsAnswer() || len(f.Checks) == 0 || slices.ContainsFunc(f.Checks, answered))
	}
	return review.Outcome == record.OutcomeBlock && review.AvailableCount > 0 && !slices.ContainsFunc(review.Findings, hasOtherGrounds) &&
		!slices.ContainsFunc(review.Judges, func(j record.Judge) bool { return j.Verdict == record.OutcomeBlock })
}

// reviewScope says what was reviewed. code makes the user's range safe for the format.
func reviewScope(m material.Manifest, code func(string) string) string {
	changed := len(slices.DeleteFunc(slices.Clone(m.Files), func(f material.File) bool { return f.Kind != material.KindDiff }))
	var parts []string
	if m.Range != "" {
		parts = append(parts, code(m.Range))
	}
	if changed > 0 || m.Range != "" {
		parts = append(parts, text.Count(changed, "changed file"))
	}
	if others := len(m.Files) - changed; others > 0 {
		parts = append(parts, text.Count(others, "attachment"))
	}
	if len(parts) == 0 {
		parts = append(parts, "no attachment")
	}
	if len(m.Omitted) > 0 {
		parts = append(parts, fmt.Sprintf("%d left out", len(m.Omitted)))
	}
	return strings.Join(parts, ", ") + "."
}

func findingsThat(review *record.Review, keep func(record.Finding) bool) []record.Finding {
	return slices.DeleteFunc(slices.Clone(review.Findings), func(f record.Finding) bool { return !keep(f) })
}

// mostExcerpts keeps code from crowding a long list of blockers out of a brief.
const mostExcerpts = 5

func writeFindings(p *view.Page, title string, found []record.Finding) {
	items := make([]string, len(found))
	for i, f := range found {
		lines := []string{view.FindingLine(f) + fmt.Sprintf(" (%s)", view.Plain(describeSupport(f)))}
		showsExcerpt := f.Blocks && f.Excerpt != "" && i < mostExcerpts
		if f.Code != "" && !showsExcerpt {
			lines = append(lines, "- Code: "+text.Code(f.Code))
		}
		for _, remark := range remarks(f) {
			if !remark.agrees {
				lines = append(lines, remark.markdown())
			}
		}
		if showsExcerpt {
			lines = append(lines, "", text.Fence("text", text.Printable(f.Excerpt)))
		}
		items[i] = nested(lines)
	}
	p.List(title, items)
}

// judgeLines says in Markdown what each judge concluded, or why it does not count.
func judgeLines(review *record.Review) (lines []string) {
	for _, judge := range review.Judges {
		said := map[record.JudgeStatus]string{
			record.JudgeOK:      "no blocker",
			record.JudgeUnknown: "unknown, because " + judge.Reason,
			record.JudgeUnable:  "unable to review",
		}[judge.Status]
		if judge.Verdict == record.OutcomeBlock {
			said = "raised a blocker"
		} else if said == "" {
			said = string(judge.Status) // the cause is under "What went wrong"
		}
		lines = append(lines, fmt.Sprintf("**%s**: %s", view.Plain(judge.Seat), view.Plain(said)))
	}
	return lines
}

func salvagedLines(review *record.Review) (lines []string) {
	for _, claim := range review.DiagnosticBlocks {
		lines = append(lines, fmt.Sprintf("%s (from %s)", view.ClaimLine(claim.Severity, claim.Place, claim.Title), view.Plain(claim.Seat)))
	}
	return lines
}

// laterTurn matches the part of a call's step that tells only how many turns the reply took.
var laterTurn = text.Pattern(`-?(?:` + record.LookStep + `\d+|` + record.RepairStep + `)`)

// repliesWithoutFooters returns the judges' replies in the order of the seats, without the footers that the findings already show.
// One that only asks to look is no review.
func repliesWithoutFooters(run *record.Run) []record.Call {
	calls, review := run.CallsIn(record.ReviewRound), run.Result.Review
	seatOf := func(call record.Call) int {
		return slices.IndexFunc(run.Seats, func(seat record.Seat) bool { return seat.ID == call.Seat })
	}
	slices.SortStableFunc(calls, func(a, b record.Call) int {
		return cmp.Or(cmp.Compare(seatOf(a), seatOf(b)), cmp.Compare(a.Part, b.Part))
	})
	for i, call := range calls {
		calls[i].Step = laterTurn().ReplaceAllString(call.Step, "")
		if review != nil && slices.ContainsFunc(review.Judges, func(j record.Judge) bool { return j.Seat == call.Seat && j.Status == record.JudgeOK }) {
			calls[i].Text = findings.Prose(call.Text)
		}
	}
	return calls
}
