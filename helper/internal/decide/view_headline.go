package decide

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
)

// headline says how much stands behind a decision. The decision itself follows it.
func headline(run *record.Run) string {
	d := run.Result.Decision
	if !run.Status.Final() || d == nil || d.Judgement == nil {
		return outcomeWord(run)
	}
	backers, advisors := len(d.Judgement.Agreeing), len(d.Proposals)
	switch {
	case backers == advisors:
		return fmt.Sprintf("all %d advisors recommend the same", advisors)
	case d.Judgement.OverrideReason != "":
		return "decided against the scores"
	case marginOf(d) != record.MarginClear && !leadersAgree(d):
		return "a close call"
	case backers > 0:
		return fmt.Sprintf("decided, with %d of %d advisors in favour", backers, advisors)
	default:
		return "decided"
	}
}

// outcomeWord is the outcome that programs read.
func outcomeWord(run *record.Run) string {
	switch d := run.Result.Decision; {
	case !run.Status.Final():
		return ""
	case d == nil || d.Judgement == nil:
		return "no verdict"
	case d.Judgement.OverrideReason != "":
		return "verdict against the tally"
	case d.Hearing != nil && len(d.Hearing.Doubts) > 0 && !leadersAgree(d):
		return "contested verdict"
	default:
		return "verdict"
	}
}

// leadersAgree reports whether the two best proposals recommend the same: by the chair's reading, or else by their opening words.
func leadersAgree(d *record.Decision) bool {
	if d.Comparison != nil {
		return false
	}
	standings := d.FinalTally().Standings
	first, second := d.Proposal(standings[0].Proposal), d.Proposal(standings[1].Proposal)
	if j := d.Judgement; j != nil && (slices.Contains(j.Agreeing, first.ID) || slices.Contains(j.Agreeing, second.ID)) {
		return slices.Contains(j.Agreeing, first.ID) && slices.Contains(j.Agreeing, second.ID)
	}
	return first.Position != "" && strings.EqualFold(first.Position, second.Position)
}

// loneReviewer has a sentence of plain text if all the scores are one seat's, which is then the judge of its own work.
func loneReviewer(run *record.Run, d *record.Decision) []string {
	if len(d.Ballots) != 1 || d.Tally == nil || !run.Status.Final() {
		return nil
	}
	reviewer, _ := run.Seat(d.Ballots[0].Reviewer)
	if d.Comparison != nil {
		return []string{reviewer.ID + " alone gave the scores."}
	}
	line := reviewer.ID + " alone gave the scores, also to its own proposal, without being told which that was."
	if winner, _ := run.Seat(d.Proposal(d.Tally.Winner).Seat); winner.Provider == reviewer.Provider && winner.Model == reviewer.Model {
		line += " The winner is its own model's."
	}
	return []string{line}
}
