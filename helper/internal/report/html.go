package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report/web"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// writeHTML describes the run in the words that every report uses, and leaves the layout to package web.
func writeHTML(w io.Writer, s RunSubject) error {
	s = s.withNames().withoutPaths()
	run, outcome := s.Run, s.outcome()
	p, total := s.newPage(view.Anyone), spendingOfRun(run)
	report := web.Report{
		Run: run, Took: duration(run.Seconds), Cost: total.dollars(), Tokens: total.tokens(),
		Participation: strings.TrimSuffix(Participation(run), "."), Caveat: Independence(run),
		Warning: warningLine(run, outcome), Next: p.nextStepOrFollowUp(outcome), Key: p.blindKey(),
		Notices: slices.Concat(p.problems(), outcome.Notices, p.notes()), Sections: htmlSections(run, outcome),
	}
	report.Card, report.Tone = openingCard(run, outcome)
	report.Seen, report.LeftOut = shownLines(run)
	if run.Saw != "" {
		report.Seen = slices.Insert(report.Seen, 0, "Seats saw: "+run.Saw)
	}
	for _, call := range run.Replies() {
		reply := replyOf(run, call)
		if outcome.Mark != nil {
			reply.Mark = outcome.Mark(call)
		}
		report.Replies = append(report.Replies, reply)
	}
	return web.Write(w, report)
}

// openingCard is the protocol's card, or else one with the synthesis, with why there is no result, or with how each answer opens.
func openingCard(run *record.Run, outcome view.Outcome) (view.Card, view.Tone) {
	card := outcome.Card
	switch {
	case card != view.Card{}:
	case run.Result.Synthesis != "":
		card = view.Card{Title: "Synthesis", Body: run.Result.Synthesis}
	case run.Error != nil:
		return view.Card{Statement: "No result", Body: text.Line(run.Error.Help)}, view.Bad
	case !run.Status.Final():
		return view.Card{Statement: "No result yet: the run is " + string(run.Status)}, view.Warn
	default:
		card = view.Card{Title: "In short", Body: view.Openings(run)}
	}
	card.Statement = cmp.Or(card.Statement, outcome.Headline)
	return card, outcome.Tone
}

// htmlSections has each section's figure, or else its text.
func htmlSections(run *record.Run, outcome view.Outcome) (sections []web.Section) {
	for _, section := range outcome.Sections {
		switch {
		case section.Figure != nil:
			sections = append(sections, web.Section{Figure: section.Figure})
		case !section.NotInHTML:
			p := view.NewPage(run)
			section.Write(p)
			sections = append(sections, web.Section{Markdown: strings.TrimSpace(p.Markdown())})
		}
	}
	return sections
}

// replyOf describes a call for the page: its model, role, status, time and cost.
func replyOf(run *record.Run, call record.Call) web.Reply {
	seat, _ := run.Seat(call.Seat)
	spent := spendingOf(run, []record.Call{call})
	reply := web.Reply{
		Call: call, ModelName: view.ModelOf(call), State: stateOf(call), RoleName: call.Role,
		Tokens: spent.tokens(), Cost: cmp.Or(billingOf(seat), spent.dollars()),
	}
	if seat.Role.ID == call.Role {
		reply.RoleName = seat.Role.Name
	}
	if call.Chair {
		reply.RoleName = "Chair"
	}
	if call.Provider == record.CallerProvider {
		reply.ModelName = ""
	}
	if !seat.ByHost() {
		reply.Took = duration(call.Seconds)
	}
	return reply
}
