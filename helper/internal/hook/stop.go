package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/snapshot"
	"claude-council/helper/internal/text"
)

// stopHandler holds the state of one stop event.
type stopHandler struct {
	hook
	session *session
	// blocks counts how often the gate has sent this turn back.
	blocks int
	// disputes are those of the agent's final message.
	disputes []dispute
	response Response
}

// notify adds to the notice for the user.
func (st *stopHandler) notify(notices ...string) {
	st.response.Notice = sentences(append([]string{st.response.Notice}, notices...)...)
}

// stop handles a stop event: it reviews the session's pending changes. An error means that some had no review.
func (h hook) stop(ctx context.Context) (Response, error) {
	s, err := openSession(ctx, h.cfg, h.Payload.Session)
	if err != nil {
		return Response{}, err
	}
	defer s.close()
	st := &stopHandler{hook: h, session: s}
	if !h.Payload.NewTurn {
		st.blocks = s.Blocks
	}
	edits := readEdits(s.dir)
	dir, _ := filepath.EvalSymlinks(h.Payload.Dir)
	repos, goneNotice, err := s.trackWorktrees(ctx, append([]string{dir}, edits...))
	if err != nil {
		return Response{}, err
	}
	// Save first: the hook may be killed, and without saved state max_iterations could not be enforced.
	wasMidTurn := s.MidTurn
	s.MidTurn, s.Blocks = true, 0
	if err := s.save(); err != nil {
		return Response{}, err
	}
	if h.Payload.Delegating {
		if !wasMidTurn {
			st.notify("a subagent is still at work, so the review waits for a later stop.")
		}
		st.notify(goneNotice)
		return st.response, nil
	}
	st.disputes = parseDisputes(st.finalMessage())
	return st.reviewWorktrees(ctx, repos, edits, goneNotice)
}

// reviewWorktrees compares each working tree with its base, reviews the changes, and saves what has passed.
// goneNotice, about working trees that no longer exist, follows the reviews' own notices.
func (st *stopHandler) reviewWorktrees(ctx context.Context, repos []git.Repo, edits []string, goneNotice string) (Response, error) {
	if err := st.cfg.Load(ctx); err != nil {
		return Response{}, err
	}
	s, notices := st.session, []string{goneNotice}
	var worktrees []*worktree
	var compareErr error
	for _, repo := range repos {
		w, notice, err := s.compare(ctx, repo, cmp.Or(st.cfg.Limits.MaterialBytes, material.DefaultBudget))
		compareErr = cmp.Or(compareErr, err)
		if err == nil {
			worktrees, notices = append(worktrees, w), append(notices, notice, s.ignoredEdits(w, edits))
		}
	}
	if len(worktrees) == 0 {
		return Response{}, compareErr
	}
	anyPending, err := st.reviewChanges(ctx, worktrees)
	st.notify(append(notices, st.refusedDisputes())...)
	s.MidTurn = compareErr != nil
	// The reviews have been paid for, so their results are kept even if time has just run out.
	if err := s.advanceBases(context.WithoutCancel(ctx), worktrees, anyPending); err != nil {
		cause := oneLine(err.Error())
		if fault.IsFullDisk(err) {
			cause = st.fullDiskNotice() + "."
		}
		st.notify("This could not be recorded, so the change may be reviewed again: " + cause)
	} else {
		s.pruneSnapshots(ctx, worktrees[0].Worktree, false)
	}
	return st.response, cmp.Or(compareErr, err)
}

// advanceBases moves each base past all that needs no further review.
func (s *session) advanceBases(ctx context.Context, worktrees []*worktree, anyPending bool) error {
	for _, w := range worktrees {
		base, err := w.comparison.NextBase(ctx, w.pending, anyPending)
		if err != nil {
			s.MidTurn = true
			return errors.Join(err, s.save())
		}
		s.Bases[w.Root] = base
	}
	if !anyPending {
		s.Blocked = nil
	}
	_ = os.Remove(filepath.Join(s.dir, editsFile))
	return s.save()
}

// reviewJob is one change to review, and where it was made.
type reviewJob struct {
	snapshot.Change
	// dir is where the review's settings are read.
	dir string
	// where is "" in the project's own working tree, and else words such as " on the branch `fix`".
	where string
}

// reviewChanges reviews each change in turn, and reports whether any has not passed whole.
func (st *stopHandler) reviewChanges(ctx context.Context, worktrees []*worktree) (anyPending bool, firstErr error) {
	branches := map[string]bool{}
	for _, w := range worktrees {
		for _, change := range w.comparison.Changes {
			job := reviewJob{Change: change, dir: st.cfg.Dir}
			if w.Root != st.cfg.Root {
				job.dir, job.where = w.Root, " in the worktree "+text.Code(oneLine(w.Root))
			}
			if change.Branch != "" {
				if branches[change.Branch] {
					continue
				}
				branches[change.Branch], job.where = true, " on the branch "+text.Code(oneLine(change.Branch))
			}
			pending, err := st.reviewChange(ctx, job)
			if change.Branch == "" {
				w.pending = pending
			}
			anyPending, firstErr = anyPending || len(pending) > 0, cmp.Or(firstErr, err)
		}
	}
	return anyPending, firstErr
}

// reviewChange reviews a change unless its outcome is known, adds the outcome to the response, and returns the paths that stay pending.
func (st *stopHandler) reviewChange(ctx context.Context, job reviewJob) (pending []string, err error) {
	s := st.session
	if len(job.Paths) == 0 || slices.Contains(s.Passed, job.Range()) {
		st.notifyUnrecorded(job)
		return nil, nil
	}
	said := st.takeAnswers(ctx, job)
	// A dispute or a dismissal can change the outcome of a change that has had no edit.
	wasBlocked := slices.Contains(s.Blocked, job.Range()) && !said.disputed
	switch {
	case wasBlocked && slices.Contains(s.Blocked, job.Range()+said.dismissed):
		if s.once(job.Range()) != "" {
			st.notify("nothing has changed"+job.where+" since the agent was sent back, so the blockers stand and the change stays pending.", st.howToDismiss())
		}
		fallthrough
	case st.response.Reason != "": // the agent gets one review's blockers at a time
		st.notifyUnrecorded(job)
		return job.Paths, nil
	case st.gate.MaxIterations == 0:
		st.notify(s.once("no review took place: max_iterations is 0."))
		return job.Paths, nil
	}
	run, err := st.runReview(ctx, job)
	if err == nil && !isDecided(run) {
		err = whyUndecided(run)
	}
	switch {
	case err != nil:
		st.notifyUnrecorded(job)
		return job.Paths, err
	case run.Result.Blocked && wasBlocked:
		s.Blocked = appendBounded(s.Blocked, job.Range()+said.dismissed)
		st.notify(st.blockersNotice(run, job.where, "The agent was sent back for this change already, so it may stop"))
		return job.Paths, nil
	case run.Result.Blocked && st.blocks >= st.gate.MaxIterations:
		limit := fmt.Sprintf("This turn has reached max_iterations (%d), so the agent may stop", st.gate.MaxIterations)
		st.notify(st.blockersNotice(run, job.where, limit))
		return job.Paths, nil
	case run.Result.Blocked:
		// The change stays pending, so that the fix is judged together with what it fixes.
		s.Blocked, s.Blocks = appendBounded(s.Blocked, job.Range()), st.blocks+1
		if said.dismissed != "" {
			s.Blocked = appendBounded(s.Blocked, job.Range()+said.dismissed)
		}
		st.response.Reason = blockReason(run, job.where)
		st.notify(closedNotice(run))
		st.notifyUnrecorded(job)
		return job.Paths, nil
	}
	// Files over the size budget are reviewed at the next stop, unless nothing fitted.
	if len(run.Result.Judges) > 0 && job.Branch == "" {
		pending = overBudget(run, job.Paths)
	}
	if len(pending) == 0 {
		s.Passed = appendBounded(s.Passed, job.Range())
	}
	st.notify(passNotice(run, job.where, len(pending)))
	return pending, nil
}

// notifyUnrecorded names the changed files that no snapshot holds. A finished review's notice names them itself.
func (st *stopHandler) notifyUnrecorded(job reviewJob) {
	settings, _ := request.Build(st.cfg, request.Request{Protocol: request.Review}, nil)
	notice := fileList("Not reviewed"+job.where, material.WithoutExcluded(st.cfg, job.Unrecorded, settings.Exclude))
	if job.Branch != "" {
		notice = st.session.once(notice)
	}
	st.notify(notice)
}

// isDecided reports whether a review found a blocker, or else passed everything that its judges could be shown.
func isDecided(run *record.Run) bool {
	review := run.Result.Review
	if review == nil {
		return false
	}
	// A review has one gap for all of its unreviewed files.
	materialGaps := min(1, len(run.Material.Unreviewed()))
	return review.Blocked || run.Error == nil && len(review.Gaps) <= materialGaps
}

// whyUndecided explains a review without a decision. It prefers the judges' own errors, which say more than the run's.
func whyUndecided(run *record.Run) error {
	var cause string
	if run.Error != nil {
		cause = run.Error.Message
	} else if run.Result.Review != nil {
		cause = sentences(run.Result.Gaps...)
	}
	err := errors.New(cmp.Or(missingJudges(run), text.Line(cause), "no judge gave a readable review"))
	if run.Result.Review != nil && run.Result.AvailableCount > 0 {
		return inconclusiveError{err}
	}
	return err
}

// inconclusiveError means that some judges answered, but not enough for a pass.
type inconclusiveError struct{ error }

// overBudget lists the changed files that a review left out for their size. changed is sorted.
func overBudget(run *record.Run, changed []string) (paths []string) {
	for _, omitted := range run.Material.Omitted {
		if _, isChanged := slices.BinarySearch(changed, omitted.Path); isChanged && omitted.Cause == material.Budget {
			paths = append(paths, omitted.Path)
		}
	}
	return paths
}
