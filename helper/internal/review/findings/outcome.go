package findings

import (
	"cmp"
	"fmt"
	"slices"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Coverage is how much of the material was judged, and by how many.
type Coverage struct {
	// MaterialGaps say what the judges could not be shown.
	MaterialGaps []string
	// Readable counts, for each part, the judges whose review of it could be read. It is empty if there was nothing to review.
	Readable []int
	// Cut lists the judges that were cut off in any part.
	Cut []string
	// Overlong lists the judges that wrote more than is read, in which there is or may be a blocker.
	Overlong []string
	// Confirming lists the checkers that seem to confirm a medium note, but not in an answer that counts.
	Confirming []string
	// Quorum is how many judges the user wants to be readable in every part, or 0.
	Quorum int
}

// Decide gives the review its findings, which Settle has judged, and its gaps and outcome.
// It is the only place where an outcome is decided. The review must already hold its judges and what was salvaged.
func Decide(review *record.Review, findings []record.Finding, coverage Coverage, leastConfidence int) {
	review.Findings, review.DoubtfulNotes, review.Blocked = []record.Finding{}, nil, false
	for _, f := range findings {
		review.Blocked = review.Blocked || f.Blocks
		isLoneNote, confidence := f.Severity == record.SeverityLow && len(f.Claims) == 1, f.Claims[0].Confidence
		if isLoneNote && f.Dismissal == nil && confidence != nil && *confidence < leastConfidence {
			review.DoubtfulNotes = append(review.DoubtfulNotes, f)
		} else {
			review.Findings = append(review.Findings, f)
		}
	}
	slices.SortStableFunc(review.Findings, func(a, b record.Finding) int {
		return cmp.Or(cmp.Compare(sortRank(a), sortRank(b)), cmp.Compare(len(b.Seats), len(a.Seats)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	review.Gaps = gaps(review, coverage)
	switch {
	case review.Blocked:
		review.Outcome = record.OutcomeBlock
	case len(review.Gaps) > 0:
		review.Outcome = record.OutcomeInconclusive
	case len(coverage.Readable) == 0:
		review.Outcome = record.OutcomeEmpty
	default:
		review.Outcome = record.OutcomePass
	}
}

// gaps lists every reason, other than a blocker, why a review cannot pass.
func gaps(review *record.Review, coverage Coverage) []string {
	reasons := slices.Clone(coverage.MaterialGaps)
	add := func(format string, args ...any) { reasons = append(reasons, fmt.Sprintf(format, args...)) }
	majority := review.TotalCount/2 + 1
	for i, readable := range coverage.Readable {
		ofPart := ""
		if len(coverage.Readable) > 1 {
			ofPart = fmt.Sprintf(" of part %d", i+1)
		}
		if readable == 0 {
			add("No judge gave a readable review%s.", ofPart)
		} else if readable < majority {
			add("Only %d of %d judges gave a readable review%s, and a pass needs %d.", readable, review.TotalCount, ofPart, majority)
		}
	}
	if review.AvailableCount < coverage.Quorum {
		add("The review needs %s, and has %d.", text.Count(coverage.Quorum, "readable judge"), review.AvailableCount)
	}
	for _, seat := range coverage.Cut {
		add("The reply of %s was cut off, and may have been about to raise a blocker.", seat)
	}
	for _, seat := range coverage.Overlong {
		add("The reply of %s is too long to be read whole, and the rest may hold a blocker.", seat)
	}
	for _, seat := range coverage.Confirming {
		add("The check by %s seems to confirm a medium note, but has no clear answer on it.", seat)
	}
	if salvaged := len(review.DiagnosticBlocks); salvaged > 0 {
		add("Outside a readable footer, the replies seem to raise %s.", text.Count(salvaged, "blocker"))
	}
	return reasons
}

// sortRank orders findings: those that block first, then by severity.
func sortRank(f record.Finding) int {
	if f.Blocks {
		return f.Severity.Rank() - record.SeverityLow.Rank()
	}
	return f.Severity.Rank()
}
