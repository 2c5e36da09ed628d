package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// outcomeOf puts first what the reader has to act on, then how far to trust it, and leaves the rest to the whole report.
func outcomeOf(run *record.Run) view.Outcome {
	d := cmp.Or(run.Result.Decision, new(record.Decision))
	if d.Comparison != nil && d.Comparison.Margin != "" && run.Status.Final() {
		return comparisonOutcome(run, d)
	}
	outcome := view.Outcome{
		Headline: headline(run),
		Rows:     view.Rows{Outcome: outcomeWord(run), Warnings: loneReviewer(run, d)},
		Notices:  slice.Map(loneReviewer(run, d), view.Plain),
		Mark:     func(call record.Call) view.Mark { return markCall(run, d, call) },
		Sections: []view.Section{{NotInHTML: true, Leads: true, Write: func(p *view.Page) { writeDecision(p, d) }}},
	}
	// A host that is still running seats has no use for their words.
	unfinished, decided, hasReport := !run.Status.Final(), d.Judgement != nil, run.Dir != ""
	if d.Tally != nil && d.Comparison == nil {
		reportOnly := unfinished || decided && run.Request.Quiet
		scores := view.Section{Write: func(p *view.Page) { p.Detail(reportOnly, func() { writeTally(p, d) }) }, Figure: view.ScoreChart{Decision: d}}
		debate := view.Section{Write: func(p *view.Page) { p.Detail(reportOnly, func() { writeHearing(p, d) }) }, Figure: view.DoubtList{Hearing: hearingToShow(d)}}
		outcome.Sections = append(outcome.Sections, scores, debate)
	}
	outcome.Sections = append(outcome.Sections,
		view.Replies("Proposals", record.AdviseRound, unfinished || decided && hasReport),
		view.Appendix(func(p *view.Page) { p.Detail(hasReport, func() { writeDetails(p, d) }) }),
		view.Appendix(func(p *view.Page) { writePlan(p, d) }),
	)
	if decided {
		outcome.Card, outcome.NextStep = verdictCard(d.Judgement, run.Result.MinorityReport), view.ForHost(presentStep(run))
	} else if d.Tally != nil && d.Comparison == nil && !unfinished {
		outcome.Card.Body = bestProposal(d)
	}
	return outcome
}

func verdictCard(j *record.Judgement, minorityReport string) view.Card {
	parts := []string{view.Bullets("Why", j.Reasons)}
	for _, field := range [][2]string{{"First action", j.FirstAction}, {"Against the tally", j.OverrideReason}, {"Untested premise", j.Premise}} {
		if field[1] != "" {
			parts = append(parts, fmt.Sprintf("**%s:** %s", field[0], text.Line(field[1])))
		}
	}
	return view.Card{
		Statement: j.Decision, Body: strings.Join(parts, "\n\n"),
		AsideTitle: "Minority report", Aside: minorityReport, Afterword: view.Bullets("What would change the verdict", j.WouldChange),
	}
}

// markCall gives a letter only to proposals, since their authors' seats also judge.
// A ballot goes with its reviewer's last answer, which is the one that could be read.
func markCall(run *record.Run, d *record.Decision, call record.Call) view.Mark {
	mark := view.Mark{NoLetter: call.Round != record.AdviseRound, InCard: call.Round == record.VerdictRound && d.Judgement != nil}
	isLaterAnswer := func(c record.Call) bool {
		return c.Round == call.Round && c.Seat == call.Seat && c.Number > call.Number && c.Answered()
	}
	ballot := slices.IndexFunc(d.Ballots, func(b tally.Ballot) bool { return b.Reviewer == call.Seat })
	if call.Round == record.ScoreRound && ballot >= 0 && !slices.ContainsFunc(run.Calls, isLaterAnswer) {
		mark.Ballot = &d.Ballots[ballot]
	}
	return mark
}

func writePlan(p *view.Page, d *record.Decision) {
	if d.Plan != "" {
		p.Detail(p.Run.Status.Final() || len(p.Run.Rounds) > 0, func() { p.Paragraph("**Plan.** %s", view.Inline(d.Plan)) })
	}
}

// writeDecision adds, once the run is over, the verdict or why there is none.
func writeDecision(p *view.Page, d *record.Decision) {
	if !p.Run.Status.Final() {
		return
	}
	defer p.Paragraph("%s", view.Plain(strings.Join(loneReviewer(p.Run, d), "")))
	j := d.Judgement
	if j == nil {
		if d.Comparison != nil {
			p.Heading("Verdict")
		} else if d.Tally != nil {
			p.Conclusion("", bestProposal(d))
		}
		p.Paragraph("There is no verdict, because %s.", whyNoVerdict(p.Run, d))
		return
	}
	verdict := p.Run.Result.Verdict
	if d.Comparison != nil {
		// What would change it stands above, under the table.
		rest := *j
		rest.WouldChange = nil
		verdict = prompts.Render("decide-verdict-text", rest)
	}
	p.Conclusion("## Verdict", verdict)
	switch winner := d.FinalTally().Winner; j.Choice {
	case winner:
		p.Detail(true, func() { p.Paragraph("The chair follows %s, which won the tally.", proposalName(d, winner)) })
	case "":
		p.Paragraph("**The chair overrides the tally**, which %s won, and follows no proposal.", proposalName(d, winner))
	default:
		p.Paragraph("**The chair overrides the tally**, which %s won, and follows %s.", proposalName(d, winner), proposalName(d, j.Choice))
	}
	if report := p.Run.Result.MinorityReport; report != "" {
		p.Conclusion("## Minority report", report)
	}
}

// bestProposal gives the position that won the tally, as Markdown with a model's words in it.
func bestProposal(d *record.Decision) string {
	best := d.Proposal(d.FinalTally().Winner)
	return best.Position + "\n\nThat is from " + best.Seat + ", whose proposal scored best."
}

func whyNoVerdict(run *record.Run, d *record.Decision) string {
	switch {
	case d.Tally == nil:
		return "the run ended before a tally. Nothing below has been judged"
	case run.Error != nil:
		return "the run ended before it. The tally stands"
	case !run.Request.HasChair():
		return "the run has no chair. The tally stands"
	default:
		return "no chair gave one. The tally stands"
	}
}

func proposalName(d *record.Decision, id string) string {
	if d.Comparison != nil {
		return view.Inline(named(d, id))
	}
	return view.Plain("the proposal of " + advisorOf(d.Proposal(id)))
}

// advisorOf names a proposal's seat and lens.
func advisorOf(proposal record.Proposal) string {
	return strings.TrimSuffix(proposal.Seat+" ("+proposal.Lens+")", " ()")
}

// quoted shows a model's sentence within a line of ours.
func quoted(point string) string {
	if point == "" {
		return ""
	}
	return text.Code(text.Clip(point, 600))
}

// presentStep tells a host how to present the decision.
func presentStep(run *record.Run) string {
	step := "Present the decision to the user: the verdict with its first action and what would change it, " +
		"the minority report, any doubt about the tally, and who took part. "
	if run.Result.Comparison != nil {
		step = "Present the decision to the user: the choice, and whether it was close, and its main risk; the table as it is; what would change the choice; " +
			"then the reasons, the first action, the minority report and who took part. Say which option a seat added, if any. "
	}
	if run.Independence != record.MultiVendor {
		step += "Say plainly that these are not independent opinions. "
	}
	if run.Dir != "" {
		step += "Give the report's path. "
	}
	return step + "Change nothing unless the user asks."
}
