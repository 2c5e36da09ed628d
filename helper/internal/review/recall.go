package review

import (
	"cmp"
	"slices"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
)

// mostRecalled bounds the earlier findings, and the files left out, that judges are told of.
const mostRecalled = 30

// earlierBrief is what judges are told of the branch's earlier reviews.
type earlierBrief struct {
	// Continues is set if an earlier review covered some of the change.
	Continues bool
	// Unsent are the changed files that it covered and that are not shown, but for MoreUnsent of them.
	Unsent     []string
	MoreUnsent int
	// Findings are open or dismissed.
	Findings []record.Finding
}

// isIdle reports whether a review needs no seat: there is nothing to review, or nothing has changed and no check is due.
func isIdle(req request.Request, input record.Input) bool {
	recall := input.Recall
	return nothingToReview(req, input.Material) ||
		recall != nil && recall.Unchanged && !slices.ContainsFunc(recall.Carried, func(c record.Carried) bool { return c.Due })
}

func (r *reviewState) recall() *record.Recall { return cmp.Or(r.Recall, &record.Recall{}) }

func (r *reviewState) earlierBrief() (b earlierBrief) {
	b.Continues = r.recall().Continues
	for _, file := range r.Material.Manifest.Files {
		if file.ReviewedEarlier && len(b.Unsent) < mostRecalled {
			b.Unsent = append(b.Unsent, file.Path)
		} else if file.ReviewedEarlier {
			b.MoreUnsent++
		}
	}
	for _, c := range r.recall().Carried {
		if (c.State == record.StateOpen || c.State == record.StateDismissed) && len(b.Findings) < mostRecalled {
			b.Findings = append(b.Findings, c.Finding)
		}
	}
	return b
}

// numbered readies a finding for a checker.
func (r *reviewState) numbered(number int, f record.Finding) numberedClaim {
	c, _ := slice.Find(r.recall().Carried, func(c record.Carried) bool { return c.ID == f.ID })
	return numberedClaim{Number: number, Finding: f, Earlier: c.State == record.StateOpen, OldCode: c.OldCode}
}

// recallJudges takes the judges of an unchanged change from the review that they gave it.
func (r *reviewState) recallJudges() {
	for _, judge := range r.Recall.Memory.Baseline.Judges {
		r.addJudge(judge)
	}
	r.review.Parts, r.review.TotalCount = len(r.contexts), len(r.review.Judges)
	r.coverage.Readable, r.coverage.Quorum = []int{r.review.AvailableCount}, r.quorum()
}

// partOf is the part that shows a place, or else its file, or else the first.
func (r *reviewState) partOf(place record.Place) int {
	for _, span := range []material.Span{{Path: place.Path, First: place.Line, Last: place.Line}, {Path: place.Path, Last: 1 << 30}} {
		for i, part := range r.parts {
			if _, shown := part.Only([]material.Span{span}); shown {
				return i + 1
			}
		}
	}
	return 1
}
