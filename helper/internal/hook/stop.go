package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// stop reviews what is pending. An error means that no review took place.
func (h hook) stop(ctx context.Context) (Response, error) {
	s, err := openSession(ctx, h.cfg, h.Payload.Session, h.Now())
	if err != nil {
		return Response{}, err
	}
	defer s.close()
	c, err := s.pending(ctx)
	if err != nil {
		return Response{}, err
	}
	// Without a record there would be no cap, and the same change would be paid for again.
	if err := s.save(); err != nil {
		return Response{}, err
	}
	unseen := s.once(unseenNotice(s.unseenEdits(ctx, c)))
	response, err := h.judge(ctx, s, c)
	response.Notice = sentences(response.Notice, unseen, unrecorded(s.save()))
	return response, err
}

// unrecorded is a failure of bookkeeping, which does not undo a review.
func unrecorded(err error) string {
	if err == nil {
		return ""
	}
	return "This could not be recorded, so the change may be reviewed again: " + line(err.Error())
}

func (h hook) judge(ctx context.Context, s *session, c change) (Response, error) {
	switch {
	case len(c.paths) == 0 || slices.Contains(s.Seen, c.id()):
		return Response{}, nil
	case c.committed:
		return Response{Notice: s.once("no review took place: the working tree is clean. For commits, use `council review --base BRANCH`.")}, nil
	case s.Blocks >= h.gate.MaxIterations:
		return Response{Notice: s.once(fmt.Sprintf(
			"no review took place: this session has reached max_iterations (%d), so later changes are not reviewed.", h.gate.MaxIterations))}, nil
	}
	run, err := h.review(ctx, s, c)
	if err != nil {
		return Response{}, err
	}
	review := run.Result.Review
	if review == nil || !review.Blocked && review.Outcome != record.OutcomeEmpty && (review.AvailableCount == 0 || len(review.DiagnosticBlocks) > 0) {
		return Response{}, whyUnreviewed(run)
	}
	s.Seen = append(s.Seen, c.id())
	if review.Blocked {
		// The change stays pending, so that the fix is judged together with what it fixes.
		s.Blocks++
		return Response{Reason: reason(run)}, nil
	}
	var tooLarge []string
	for _, omitted := range run.Material.Omitted {
		if omitted.Cause == material.Budget {
			tooLarge = append(tooLarge, omitted.Path)
		}
	}
	// The review has been paid for, so its result is kept even if time has just run out.
	err = s.settle(context.WithoutCancel(ctx), c, tooLarge)
	return Response{Notice: sentences(passNotice(run), unrecorded(err))}, nil
}

// whyUnreviewed gives each judge's own cause, which says more than the run's.
func whyUnreviewed(run *record.Run) error {
	var cause string
	if run.Error != nil {
		cause = run.Error.Message
	}
	return errors.New(cmp.Or(missingJudges(run), text.Line(cause), "no judge gave a readable review"))
}
