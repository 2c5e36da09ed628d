package decide

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

func writeTally(p *view.Page, d *record.Decision) {
	t := d.FinalTally()
	p.Heading("Tally")
	var rows [][]string
	for _, row := range t.Standings {
		proposal, mean := d.Proposal(row.Proposal), scoreText(row.Mean)
		i := slices.IndexFunc(d.Tally.Standings, func(s tally.Standing) bool { return s.Proposal == row.Proposal })
		if i >= 0 && d.Tally.Standings[i].Mean != row.Mean {
			mean += " (was " + scoreText(d.Tally.Standings[i].Mean) + ")"
		}
		rows = append(rows, []string{view.Plain(advisorOf(proposal)), mean, fmt.Sprint(row.FirstPlaces), view.Inline(text.Clip(proposal.Position, 160))})
	}
	p.Table([]string{"Advisor", "Score of 5", "Ranked first", "Position"}, rows)
	p.List("", tallyLines(d))
}

// tallyLines says, in Markdown, how firm the winner is.
func tallyLines(d *record.Decision) []string {
	t := d.FinalTally()
	first := fmt.Sprintf("On %s, %s.", text.Count(len(d.Ballots), "blind ballot"), describeLead(d.Tally))
	if d.Comparison == nil && len(d.Ballots) > 1 {
		first += " Each reviewer also wrote a proposal, and was not told which."
	}
	lines := []string{first}
	if t != d.Tally {
		lines = append(lines, fmt.Sprintf("After the debate, %s.", describeLead(t)))
	}
	switch margin := marginOf(d); {
	case leadersAgree(d) && (margin != record.MarginClear || d.Comparison == nil):
		lines = append(lines, "The two best proposals recommend the same, so it matters little which leads.")
		if margin == record.MarginClear { // otherwise they would be about which one leads
			lines = append(lines, t.Cautions()...)
		}
	case d.Comparison == nil && margin != record.MarginTie:
		lines = append(append(lines, closeness(d)), t.Cautions()...)
	default:
		lines = append(lines, t.Cautions()...)
	}
	return slice.Map(lines, func(line string) string { return view.Inline(named(d, line)) })
}

// scoreText leaves a missing score blank.
func scoreText(score float64) string {
	if score == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", score)
}

// describeLead says in a clause how a tally's winner stands to the second.
func describeLead(t *tally.Tally) string {
	switch second := t.Standings[1].Proposal; {
	case t.Standings[0].Mean == 0:
		return fmt.Sprintf("%s is ranked above %s", t.Winner, second)
	case t.TieBreak != "":
		return fmt.Sprintf("%s and %s tie", t.Winner, second)
	default:
		return fmt.Sprintf("%s leads %s by %s", t.Winner, second, leadOf(t))
	}
}

// hearingToShow is the hearing with the doubts that matter to a reader. Which of two like proposals leads is not one.
func hearingToShow(d *record.Decision) *record.Hearing {
	if d.Hearing == nil {
		return nil
	}
	h, ofOrder := *d.Hearing, []tally.Trigger{tally.CloseGap, tally.UnstableWinner, tally.LowAgreement, tally.PreferenceCycle}
	h.Doubts = nil
	for _, doubt := range d.Hearing.Doubts {
		if doubt.Trigger == tally.CloseGap {
			doubt.Summary = describeLead(d.Tally) + "."
		}
		if !slices.Contains(ofOrder, doubt.Trigger) || !leadersAgree(d) {
			h.Doubts = append(h.Doubts, doubt)
		}
	}
	return &h
}

// writeHearing gives the doubts about the tally, and what a debate made of them. Without either, it adds nothing.
func writeHearing(p *view.Page, d *record.Decision) {
	h := hearingToShow(d)
	switch {
	case h == nil || len(h.Doubts)+len(h.Concessions)+len(h.Unresolved) == 0:
		return
	case !h.Held:
		p.Heading("Doubts that were not debated")
	case len(h.Doubts) == 0:
		p.Heading("Debate")
	default:
		p.Heading("Debate")
		p.Paragraph("The best proposals were debated, because of these doubts:")
	}
	p.List("", slice.Map(h.Doubts, func(doubt tally.Doubt) string {
		return strings.TrimSpace(view.Inline(named(d, doubt.Summary)) + " " + quoted(named(d, doubt.Point)))
	}))
	outcome := slice.Map(h.Concessions, func(c record.Concession) string {
		return fmt.Sprintf("Conceded about %s: %s", view.Plain(named(d, c.Proposal)), quoted(named(d, c.Point)))
	})
	for _, r := range h.Revisions {
		name := strings.ReplaceAll(r.Dimension, "_", " ")
		if criterion, ok := slice.Find(d.Tally.Dimensions, func(c tally.Dimension) bool { return c.ID == r.Dimension }); ok && d.Comparison != nil {
			name = criterion.Name
		}
		outcome = append(outcome, view.Plain(fmt.Sprintf("%s now has %g for %s.", named(d, r.Proposal), r.Score, name)))
	}
	for _, point := range h.Unresolved {
		outcome = append(outcome, "Unresolved: "+quoted(named(d, point)))
	}
	if len(outcome) > 0 {
		p.Paragraph("What came of it:")
		p.List("", outcome)
	} else if h.Held {
		p.Paragraph("It changed no score.")
	}
}
