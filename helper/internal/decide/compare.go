package decide

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// fillComparison gives the options their scores, and names the choice. It does nothing without options or a tally.
func fillComparison(d *record.Decision) {
	c, t := d.Comparison, d.FinalTally()
	if c == nil || t == nil {
		return
	}
	c.Options = slice.Map(t.Standings, func(s tally.Standing) record.Option {
		option, _ := slice.Find(c.Options, func(o record.Option) bool { return o.ID == s.Proposal })
		option.Mean, option.Scores = s.Mean, slice.Map(t.Dimensions, func(dimension tally.Dimension) float64 { return s.ByDimension[dimension.ID] })
		return option
	})
	c.Margin = marginOf(d)
	if d.Judgement != nil {
		c.WouldChange = slices.Clone(d.Judgement.WouldChange)
	}
	chosen, ok := chosenOption(d)
	c.Choice = chosen.Text
	if ok {
		c.WouldChange = append(c.WouldChange, betterElsewhere(c, chosen)...)
	}
}

func marginOf(d *record.Decision) record.Margin {
	t := d.FinalTally()
	switch {
	case t.Standings[0].Mean == 0:
		return record.MarginUnscored
	case t.TieBreak != "":
		return record.MarginTie
	case t.IsClose() || t.Winner != d.Tally.Winner:
		return record.MarginClose
	default:
		return record.MarginClear
	}
}

// closeness says whether a tally was close. The reader and the chair are told the same.
func closeness(d *record.Decision) string {
	t := d.FinalTally()
	switch margin := marginOf(d); {
	case margin == record.MarginUnscored:
		return "There are no scores to say whether it was close."
	case margin == record.MarginTie:
		return "It was a tie."
	case margin == record.MarginClear:
		return "It was not close."
	case t.Winner != d.Tally.Winner:
		return "It was close: the debate changed the winner."
	case t.Stability == tally.Unstable:
		return "It was close: the lead depends on one reviewer, or on the order of reading."
	default:
		return "It was close: the lead is too small to rely on."
	}
}

// leadOf is the winner's lead over the second, as the difference of their means as they are printed.
func leadOf(t *tally.Tally) string {
	hundredths := math.RoundToEven(t.Standings[0].Mean*100) - math.RoundToEven(t.Standings[1].Mean*100)
	if hundredths == 0 {
		return "less than 0.01 points"
	}
	return fmt.Sprintf("%.2f points", hundredths/100)
}

// mainRisk is the first of the gravest risks that reviewers saw in an option, or "".
func mainRisk(ballots []tally.Ballot, id string) string {
	var risks []tally.Risk
	for _, b := range ballots {
		risks = append(risks, b.Assessments[id].Risks...)
	}
	if len(risks) == 0 {
		return ""
	}
	order := []tally.Severity{tally.Low, tally.Medium, tally.High, tally.Critical}
	return slices.MaxFunc(risks, func(a, b tally.Risk) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) }).Point
}

// chosenOption is the chair's option, or without a verdict the tally's. Only a chair breaks a tie.
func chosenOption(d *record.Decision) (record.Option, bool) {
	c := d.Comparison
	switch {
	case d.Judgement != nil:
		return slice.Find(c.Options, func(o record.Option) bool { return o.ID == d.Judgement.Choice })
	case c.Margin == "" || c.Margin == record.MarginTie:
		return record.Option{}, false
	default:
		return c.Options[0], true
	}
}

// betterElsewhere names the best option for each criterion on which the chosen one is beaten.
func betterElsewhere(c *record.Comparison, chosen record.Option) (lines []string) {
	for _, rival := range c.Options {
		var better []string
		for i, criterion := range c.Criteria {
			isBest := !slices.ContainsFunc(c.Options, func(o record.Option) bool { return o.Scores[i] > rival.Scores[i] })
			if isBest && rival.Scores[i] > chosen.Scores[i] {
				better = append(better, criterion)
			}
		}
		if len(better) > 0 {
			lines = append(lines, fmt.Sprintf("If “%s” matters most to you, “%s” scores best there.", strings.Join(better, "” or “"), rival.Name()))
		}
	}
	return lines
}
