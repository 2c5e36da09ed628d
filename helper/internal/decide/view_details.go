package decide

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/view"
)

// writeDetails adds all that someone needs to check the tally.
func writeDetails(p *view.Page, d *record.Decision) {
	// The table of options already holds all of a single ballot, unless a debate revised it.
	if t := d.Tally; t != nil && (d.Comparison == nil || len(d.Ballots) > 1 || t != d.FinalTally()) {
		p.Heading("The first tally in full")
		writeScores(p, d)
		if len(d.Ballots) > 1 {
			writePairwise(p, d)
		}
		p.List("", slices.Concat(reviewerLines(d), ownVendorLines(d.OwnVendor)))
	}
	writeReviews(p, d)
	for _, call := range p.Run.CallsIn(record.ArgueRound) {
		if call.Text != "" {
			p.Quote("## Debate: "+p.Byline(call), call.Text)
		}
	}
	p.Replies("Replies that counted for nothing", slice.Filter(p.Run.Replies(), func(c record.Call) bool { return wasIgnored(d, c) }))
}

// wasIgnored reports whether a JSON reply had no effect on the result, so that no other section shows it.
func wasIgnored(d *record.Decision, call record.Call) bool {
	switch call.Round {
	case record.ScoreRound:
		return !slices.ContainsFunc(d.Ballots, func(b tally.Ballot) bool { return b.Reviewer == call.Seat })
	case record.RescoreRound:
		return d.Hearing == nil || len(d.Hearing.Concessions)+len(d.Hearing.Unresolved) == 0
	case record.VerdictRound:
		return d.Judgement == nil || d.Judgement.Chair != call.Seat
	default:
		return false
	}
}

// writeScores adds a table of every score, with a column for each proposal.
func writeScores(p *view.Page, d *record.Decision) {
	t := d.Tally
	var rows [][]string
	add := func(name string, cell func(tally.Standing) string) { rows = append(rows, proposalRow(t, name, cell)) }
	add("**Weighted mean**", func(s tally.Standing) string { return scoreText(s.Mean) })
	for _, dimension := range t.Dimensions {
		add(view.Inline(dimension.Name), func(s tally.Standing) string { return scoreText(s.ByDimension[dimension.ID]) })
	}
	if len(d.Ballots) > 1 {
		for _, b := range d.Ballots {
			add("Mean from "+view.Plain(b.Reviewer), func(s tally.Standing) string { return scoreText(s.ByReviewer[b.Reviewer]) })
		}
		add("Median", func(s tally.Standing) string { return scoreText(s.Median) })
		add("Variance", func(s tally.Standing) string { return fmt.Sprintf("%.2f", s.Variance) })
		add("Mean by confidence", func(s tally.Standing) string { return scoreText(s.Adjusted) })
		add("Borda", func(s tally.Standing) string { return fmt.Sprint(s.Borda) })
	}
	add("Material errors", func(s tally.Standing) string { return fmt.Sprint(s.Errors) })
	if d.Comparison == nil {
		add("Words", func(s tally.Standing) string { return fmt.Sprint(s.Words) })
	}
	p.Table(proposalRow(t, "Score", nameIn(d)), rows)
}

// proposalRow is a row of a table that has a name, and then a cell for each proposal.
func proposalRow(t *tally.Tally, name string, cell func(tally.Standing) string) []string {
	return append([]string{name}, slice.Map(t.Standings, cell)...)
}

// nameIn names a row of the tally by its label, or by its option's words.
func nameIn(d *record.Decision) func(tally.Standing) string {
	return func(s tally.Standing) string { return view.Inline(named(d, s.Proposal)) }
}

// writePairwise adds how many reviewers ranked each proposal above each other one.
func writePairwise(p *view.Page, d *record.Decision) {
	t := d.Tally
	var rows [][]string
	for _, a := range t.Standings {
		rows = append(rows, proposalRow(t, nameIn(d)(a), func(b tally.Standing) string {
			if a.Proposal == b.Proposal {
				return "·"
			}
			return fmt.Sprintf("%d–%d", t.Pairwise[a.Proposal][b.Proposal], t.Pairwise[b.Proposal][a.Proposal])
		}))
	}
	p.Table(proposalRow(t, "Ranked above", nameIn(d)), rows)
	if t.Condorcet != "" {
		p.Paragraph("%s beats each of the others head to head.", view.Plain(named(d, t.Condorcet)))
	} else {
		p.Paragraph("No proposal beats each of the others head to head.")
	}
}

// reviewerLines says how far the reviewers agree with each other, and with themselves.
func reviewerLines(d *record.Decision) (lines []string) {
	if d.Tally.Agreement != nil {
		lines = append(lines, fmt.Sprintf("The rankings agree to %s.", tally.Percent(*d.Tally.Agreement)))
	}
	for _, reviewer := range d.Tally.Mismatches {
		lines = append(lines, view.Plain(reviewer)+" ranked one proposal first and scored another highest.")
	}
	return lines
}

// ownVendorLines compares what reviewers gave their own vendor's proposals with what the others gave them.
func ownVendorLines(ratings []record.OwnVendorRating) []string {
	var lines []string
	for _, r := range ratings {
		if r.Peers > 0 {
			lines = append(lines, view.Plain(fmt.Sprintf("%s gave its own vendor's proposals %.2f, and other vendors' reviewers gave them %.2f.", r.Reviewer, r.Own, r.Peers)))
		}
	}
	return lines
}

func writeReviews(p *view.Page, d *record.Decision) {
	if len(d.Ballots) > 0 {
		p.Heading("Reviews")
	}
	for _, b := range d.Ballots {
		var tiers, notes []string
		for _, tier := range b.Ranking {
			tiers = append(tiers, strings.Join(tier, " = "))
			for _, id := range tier {
				for _, note := range b.Assessments[id].Notes() {
					notes = append(notes, fmt.Sprintf("%s, %s: %s", view.Plain(named(d, id)), view.Plain(note.Kind), quoted(named(d, note.Point))))
				}
			}
		}
		p.Paragraph("### %s", view.Plain(b.Reviewer))
		p.Paragraph("Saw %s. Ranked %s.", view.Plain(named(d, strings.Join(b.Shown, ", "))), view.Plain(named(d, strings.Join(tiers, " > "))))
		p.List("", notes)
	}
}
