package tally

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/slice"
)

// A tally is in doubt below these.
const (
	leastGap       = 0.05
	leastAgreement = 0.70
)

// Doubts lists the reasons to debate the tally of these ballots. What
// reviewers hold against a proposal counts only if it could change the winner.
func Doubts(t Tally, ballots []Ballot) []Doubt {
	first, second := t.Standings[0].Proposal, t.Standings[1].Proposal
	return slices.Concat(countDoubts(t), openDisputes(t, ballots), riskDoubts(t, first, second),
		unaddressedDissent(t, ballots), incompatibleAssumptions(ballots, first, second))
}

// IsClose reports whether the winner's lead is small, or depends on one reviewer or on the order of reading.
func (t Tally) IsClose() bool { return t.Gap < leastGap || t.Stability == Unstable }

// IsMuchLonger reports whether the winner has over a quarter more words than every other proposal.
func (t Tally) IsMuchLonger() bool {
	return !slices.ContainsFunc(t.Standings[1:], func(s Standing) bool { return s.Words*5 >= t.Standings[0].Words*4 })
}

// Triggers lists the kinds of the doubts, each once.
func Triggers(doubts []Doubt) []Trigger {
	return slice.Unique(slice.Map(doubts, func(d Doubt) Trigger { return d.Trigger }))
}

// Percent writes a share rounded down, so that one just under a threshold never reads as the threshold.
func Percent(share float64) string { return fmt.Sprintf("%g%%", math.Floor(rounded(share*1000))/10) }

// countDoubts lists the doubts that come from the numbers alone: a close gap, an unstable winner, low agreement or a cycle.
func countDoubts(t Tally) []Doubt {
	var doubts []Doubt
	add := func(trigger Trigger, format string, args ...any) {
		doubts = append(doubts, Doubt{Trigger: trigger, Summary: fmt.Sprintf(format, args...)})
	}
	if t.Gap == 0 {
		add(CloseGap, "%s and %s have the same score.", t.Winner, t.Standings[1].Proposal)
	} else if t.Gap < leastGap {
		add(CloseGap, "%s leads %s by only %s.", t.Winner, t.Standings[1].Proposal, Percent(t.Gap))
	}
	if t.FollowedOrder {
		add(UnstableWinner, "Each reviewer preferred the proposal that it saw first.")
	} else if t.Stability == Unstable {
		add(UnstableWinner, "Whether %s wins depends on a single reviewer.", t.Winner)
	}
	if t.Agreement != nil && *t.Agreement < leastAgreement {
		add(LowAgreement, "The reviewers' rankings agree only to %s.", Percent(*t.Agreement))
	}
	if len(t.Cycle) > 0 {
		add(PreferenceCycle, "The majorities go in a circle: %s beats %s.", strings.Join(t.Cycle, " beats "), t.Cycle[0])
	}
	return doubts
}

// conflicts lists the claims by which a ballot sets two proposals against each other, from either side.
func (b Ballot) conflicts(one, other string, claims func(Assessment) []Claim) []Claim {
	against := func(holder, rival string) []Claim {
		return slice.Filter(claims(b.Assessments[holder]), func(c Claim) bool { return slices.Contains(c.ConflictsWith, rival) })
	}
	return slices.Concat(against(one, other), against(other, one))
}

// openDisputes finds the proposals that two reviewers or more see in dispute with the winner.
func openDisputes(t Tally, ballots []Ballot) []Doubt {
	var doubts []Doubt
	for _, rival := range t.Standings[1:] {
		var points []string
		for _, b := range ballots {
			if claims := b.conflicts(t.Winner, rival.Proposal, func(a Assessment) []Claim { return a.Disputes }); len(claims) > 0 {
				points = append(points, claims[0].Point)
			}
		}
		if len(points) > 1 {
			summary := fmt.Sprintf("%d reviewers see an open dispute between %s and %s.", len(points), t.Winner, rival.Proposal)
			doubts = append(doubts, Doubt{OpenDispute, summary, slices.Min(points)})
		}
	}
	return doubts
}

// riskDoubts lists the disputed risks of the leading proposals.
func riskDoubts(t Tally, leaders ...string) []Doubt {
	var doubts []Doubt
	for _, r := range t.DisputedRisks {
		if slices.Contains(leaders, r.Proposal) {
			doubts = append(doubts, Doubt{RiskDisagreement, fmt.Sprintf("Not every reviewer sees a %s risk in %s.", r.Severity, r.Proposal), r.Point})
		}
	}
	return doubts
}

// unaddressedDissent lists the losing proposals whose objections have evidence and no answer.
func unaddressedDissent(t Tally, ballots []Ballot) []Doubt {
	var doubts []Doubt
	for _, row := range t.Standings[1:] {
		var points []string
		for _, b := range ballots {
			for _, d := range b.Assessments[row.Proposal].Dissent {
				if d.Evidence != "" && !d.Addressed {
					points = append(points, d.String())
				}
			}
		}
		if len(points) > 0 {
			doubts = append(doubts, Doubt{UnaddressedDissent, fmt.Sprintf("Nobody answered an objection for which %s has evidence.", row.Proposal), slices.Min(points)})
		}
	}
	return doubts
}

// incompatibleAssumptions returns a doubt if a reviewer says that the top two assume opposite things.
func incompatibleAssumptions(ballots []Ballot, first, second string) []Doubt {
	var points []string
	for _, b := range ballots {
		for _, claim := range b.conflicts(first, second, func(a Assessment) []Claim { return a.Assumptions }) {
			points = append(points, claim.Point)
		}
	}
	if len(points) == 0 {
		return nil
	}
	return []Doubt{{IncompatibleAssumptions, fmt.Sprintf("%s and %s rest on assumptions that cannot both hold.", first, second), slices.Min(points)}}
}

// Cautions are what a reader of the tally should know besides its doubts. They name no reviewer.
func (t Tally) Cautions() []string {
	var cautions []string
	if t.TieBreak != "" {
		cautions = append(cautions, fmt.Sprintf("%s and %s have the same mean; the tie went by %s.", t.Winner, t.Standings[1].Proposal, t.TieBreak))
	}
	if t.Condorcet != "" && t.Condorcet != t.Winner {
		cautions = append(cautions, fmt.Sprintf("%s has the best scores, but the rankings put %s above each of the others.", t.Winner, t.Condorcet))
	}
	if t.LongestWon {
		cautions = append(cautions, fmt.Sprintf("%s also has the most words, and reviewers tend to favour length.", t.Winner))
	}
	for _, group := range groupPairs(t.NearDuplicates) {
		cautions = append(cautions, fmt.Sprintf("%s are in nearly the same words: one view, and not %d.", strings.Join(group, ", "), len(group)))
	}
	return cautions
}
