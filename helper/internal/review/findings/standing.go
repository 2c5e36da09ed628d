package findings

import (
	"cmp"
	"slices"

	"claude-council/helper/internal/record"
)

// NeedsCheck reports whether a finding is a medium note, which claims wrong behaviour, or a blocker that only one vendor raised.
func NeedsCheck(f record.Finding) bool {
	return f.Severity == record.SeverityMedium || f.Severity.IsBlocker() && !corroborated(f)
}

// corroborated reports whether more than one vendor raised a finding.
func corroborated(f record.Finding) bool {
	return slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Vendor != f.Claims[0].Vendor })
}

// standingOf says how well a finding is supported. One confirmation upholds it, and it takes every checker to dismiss it.
func standingOf(f record.Finding) record.Standing {
	answered := func(answer record.CheckAnswer) bool {
		return slices.ContainsFunc(f.Checks, func(c record.Check) bool { return c.Answer == answer })
	}
	dismissed := len(f.Checks) > 0 && !slices.ContainsFunc(f.Checks, func(c record.Check) bool { return !c.Answer.Dismisses() })
	switch {
	case answered(record.CheckConfirmed):
		return record.Confirmed
	case dismissed && answered(record.CheckMinor):
		return record.Minor
	case dismissed:
		return record.Refuted
	case corroborated(f):
		return record.Corroborated
	default:
		return record.Unchecked
	}
}

// Duplicate holds the indexes of two findings that a checker takes for one problem.
type Duplicate [2]int

// Settle gives each finding its standing, and says whether it blocks. Then it merges the duplicates.
// Each is judged by its own checks first, so no merge can take a blocker away. A refuted finding stays apart, and so do two that have ids.
func Settle(found []record.Finding, duplicates []Duplicate) (settled []record.Finding) {
	groups, groupOf := make([][]record.Finding, len(found)), make([]int, len(found))
	ids := make([]string, len(found))
	for i := range found {
		found[i], groupOf[i], ids[i] = judged(found[i]), i, found[i].ID
	}
	first := func(i int) int {
		for groupOf[i] != i {
			groupOf[i] = groupOf[groupOf[i]]
			i = groupOf[i]
		}
		return i
	}
	for _, d := range duplicates {
		if found[d[0]].Standing != record.Refuted && found[d[1]].Standing != record.Refuted {
			a, b := first(d[0]), first(d[1])
			if ids[a] == "" || ids[b] == "" {
				groupOf[max(a, b)], ids[min(a, b)] = min(a, b), cmp.Or(ids[a], ids[b])
			}
		}
	}
	for i, f := range found {
		groups[first(i)] = append(groups[first(i)], f)
	}
	for _, group := range groups {
		if len(group) > 0 {
			settled = append(settled, joined(group))
		}
	}
	return settled
}

// judged is a finding with the standing and severity that its checks give it.
func judged(f record.Finding) record.Finding {
	if standing := standingOf(f); standing != record.Minor || !f.IsHeld() {
		f.Standing = standing
	}
	switch {
	case f.Standing == record.Confirmed && !f.Severity.IsBlocker():
		f.Severity = record.SeverityHigh
	case f.Standing == record.Minor:
		f.Severity = record.SeverityMedium
	}
	f.Blocks = f.Severity.IsBlocker() && f.Standing != record.Refuted
	return f
}

// strongestFirst orders the standings of findings that are joined.
var strongestFirst = []record.Standing{record.Corroborated, record.Confirmed, record.Minor, record.Unchecked}

// joined makes one finding of several. The gravest gives its title, place, code and fix, so it blocks if any of them does.
// One that has an id keeps its own, unless it is a note that joins a blocker.
func joined(group []record.Finding) record.Finding {
	slices.SortStableFunc(group, func(a, b record.Finding) int {
		return cmp.Or(cmp.Compare(sortRank(a), sortRank(b)), cmp.Compare(a.Claims[0].Severity.Rank(), b.Claims[0].Severity.Rank()),
			cmp.Compare(slices.Index(strongestFirst, a.Standing), slices.Index(strongestFirst, b.Standing)))
	})
	if i := slices.IndexFunc(group, func(f record.Finding) bool { return f.ID != "" }); i > 0 && group[i].Blocks == group[0].Blocks {
		group[i].Severity, group[i].Standing = group[0].Severity, group[0].Standing
		group[0], group[i] = group[i], group[0]
	}
	f := group[0]
	for _, other := range group[1:] {
		f.ID, f.Claims = cmp.Or(f.ID, other.ID), append(f.Claims, other.Claims...)
		for _, check := range other.Checks {
			// A checker that calls two findings each other's duplicate has said one thing.
			repeats := func(c record.Check) bool { return c.Seat == check.Seat && c.Answer == record.CheckSame }
			if check.Answer != record.CheckSame || !slices.ContainsFunc(f.Checks, repeats) {
				f.Checks = append(f.Checks, check)
			}
		}
		for _, seat := range other.Seats {
			if !slices.Contains(f.Seats, seat) {
				f.Seats = append(f.Seats, seat)
			}
		}
	}
	f.Fix, f.Replacement = fixOf(f), replacementOf(f)
	raisedAsBlocker := slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Severity.IsBlocker() })
	if corroborated(f) && (f.Blocks && raisedAsBlocker || f.Standing == record.Unchecked) {
		f.Standing = record.Corroborated
	}
	return f
}
