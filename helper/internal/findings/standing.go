package findings

import (
	"cmp"
	"slices"

	"claude-council/helper/internal/record"
)

// NeedsCheck holds for a blocker that only one vendor raised.
func NeedsCheck(f record.Finding) bool { return f.Severity.IsBlocker() && !corroborated(f) }

func corroborated(f record.Finding) bool {
	return slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Vendor != f.Claims[0].Vendor })
}

func standingOf(f record.Finding) record.Standing {
	switch {
	case corroborated(f):
		return record.Corroborated
	case slices.ContainsFunc(f.Checks, func(c record.Check) bool { return c.Answer == record.CheckConfirmed }):
		return record.Confirmed
	case !slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return !c.Ungrounded }):
		return record.Ungrounded
	case len(f.Checks) > 0 && !slices.ContainsFunc(f.Checks, func(c record.Check) bool { return c.Answer != record.CheckRefuted }):
		return record.Refuted
	default:
		return record.Unchecked
	}
}

// Settle gives the findings their standings and the review its outcome. The review's gaps must be known by then.
func Settle(review *record.Review, findings []record.Finding, leastConfidence int) {
	review.Findings, review.DoubtfulNotes, review.Blocked = []record.Finding{}, nil, false
	for _, f := range findings {
		f.Standing = standingOf(f)
		f.Blocks = f.Severity.IsBlocker() && f.Standing != record.Refuted && f.Standing != record.Ungrounded
		review.Blocked = review.Blocked || f.Blocks
		if confidence := f.Claims[0].Confidence; !f.Severity.IsBlocker() && len(f.Claims) == 1 && confidence != nil && *confidence < leastConfidence {
			review.DoubtfulNotes = append(review.DoubtfulNotes, f)
		} else {
			review.Findings = append(review.Findings, f)
		}
	}
	slices.SortStableFunc(review.Findings, func(a, b record.Finding) int {
		return cmp.Or(cmp.Compare(urgency(a), urgency(b)), cmp.Compare(len(b.Seats), len(a.Seats)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	switch {
	case review.Blocked:
		review.Outcome = record.OutcomeBlock
	case len(review.Gaps) > 0:
		review.Outcome = record.OutcomeInconclusive
	default:
		review.Outcome = record.OutcomePass
	}
}

// urgency puts what blocks before all else.
func urgency(f record.Finding) int {
	if f.Blocks {
		return f.Severity.Rank() - record.SeverityLow.Rank()
	}
	return f.Severity.Rank()
}
