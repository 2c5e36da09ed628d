package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"

	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/history"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
)

// evalTask is one review or one grading: a council with a store of its own, whose newest run is the task's.
type evalTask struct {
	*Council
	// grades is the number of findings that a grading has to grade, and 0 for a review.
	grades int
}

func (e *evaluation) task(c history.Case, key ...any) evalTask {
	// A setting that changes what a judge sees or does makes it another task.
	sum := sha256.Sum256(fmt.Appendln(nil, e.base.NamedOnly, e.base.NoCrossCheck, key))
	council := *e.Council
	council.store, _ = e.store.Within(evalDir, c.Change, fmt.Sprintf("%x", sum[:8]))
	// The user was asked about the whole eval, and sees its progress.
	council.options.Confirm, council.options.Observe = nil, nil
	return evalTask{Council: &council}
}

func (e *evaluation) reviewTask(c history.Case, seat string) evalTask { return e.task(c, seat) }

func (e *evaluation) gradeTask(c history.Case, seat string, findings int) evalTask {
	t := e.task(c, seat, *cmp.Or(c.Fix, new("")), e.Grader)
	t.grades = findings
	return t
}

// load returns the task's newest run, or nil, and reports whether that is done: every call was answered. A review
// that cannot be read is the seat's own miss, and stands. A grade that cannot be read is no answer.
func (t evalTask) load() (run *record.Run, done bool) {
	for _, dir := range t.store.List() {
		run, err := dir.Inspect()
		if err != nil {
			continue
		}
		done = run.Status == record.Completed || run.Status == record.Partial && len(run.RetrySeats()) == 0
		if done && t.grades > 0 {
			_, err = eval.Grades(run, t.grades)
		}
		return run, done && !errors.Is(err, eval.ErrUnreadable)
	}
	return nil, false
}

// finish returns the task's finished run, and what it has spent on it now. It continues a stored run where there is
// one, and spends no more than allowance, which is infinite without a budget.
func (t evalTask) finish(ctx context.Context, allowance float64, newRequest func() (request.Request, error)) (run *record.Run, usd float64, err error) {
	run, done := t.load()
	if done {
		return run, 0, nil
	}
	if run == nil || run.Status.Final() && len(run.RetrySeats()) == 0 {
		req, err := newRequest()
		if err != nil {
			return nil, 0, err
		}
		// The budget comes only with Next. At the start, a small one would cut down what the judge is shown.
		if run, err = t.Launch(ctx, req); err != nil {
			return nil, 0, err
		}
	}
	before, options := run.Charge(), NextOptions{Again: true}
	if !math.IsInf(allowance, 1) || run.Request.Budget != nil {
		options.Budget = new(before + min(allowance, usualLimitUSD*100))
	}
	if run, err = t.Next(ctx, run.Dir, options); run == nil {
		return nil, 0, err
	}
	if failed, found := slice.Find(run.Calls, run.CanRetry); found && run.Status.Final() && failed.Error != nil {
		err = failed.Error
	}
	return run, run.Charge() - before, err
}

// requestFor is the request that shows one commit to one seat.
func (e *evaluation) requestFor(ctx context.Context, commit, seat string) request.Request {
	req := e.base
	req.Providers, req.Diff, req.Range = []string{seat}, true, history.Range(ctx, *e.cfg.Repo, commit)
	if !e.seatsNamed {
		req.Standing.Providers = req.Providers
	}
	return req
}

// answer has a seat review a case, and its blockers graded. It also returns what that has cost now.
func (e *evaluation) answer(ctx context.Context, c history.Case, seat string, allowance float64) (r eval.Review, usd float64, err error) {
	run, usd, err := e.reviewTask(c, seat).finish(ctx, allowance, func() (request.Request, error) { return e.requestFor(ctx, c.Change, seat), nil })
	if err != nil {
		return r, usd, err
	}
	if len(run.Seats) == 0 {
		return r, usd, errors.New("it has nothing that may be reviewed")
	}
	if r = reviewOf(run); c.Fix == nil || !r.Blocked {
		return r, usd, nil
	}
	grading, more, err := e.grade(ctx, c, seat, blockers(run), allowance-usd)
	if err != nil {
		return r, usd + more, gradingError{err}
	}
	if err = r.NoteGrades(grading); errors.Is(err, eval.ErrUnreadable) {
		err = gradingError{err}
	}
	return r, usd + more, err
}

// storedAnswer is answer for a seat that needs no call.
func (e *evaluation) storedAnswer(c history.Case, seat string) (r eval.Review, found bool) {
	run, done := e.reviewTask(c, seat).load()
	if !done || len(run.Seats) == 0 {
		return r, false
	}
	if r = reviewOf(run); c.Fix == nil || !r.Blocked {
		return r, true
	}
	grading, done := e.gradeTask(c, seat, len(r.Blockers)).load()
	found = done && r.NoteGrades(grading) == nil
	return r, found
}

// reviewOf is a finished review, before it is graded.
func reviewOf(run *record.Run) eval.Review {
	found := slice.Map(blockers(run), func(f record.Finding) eval.Blocker { return eval.Blocker{Title: f.Title, Where: f.Where()} })
	r := eval.Review{Run: run.Dir, Blockers: found, Answer: eval.Answer{Blocked: len(found) > 0, Seconds: run.Seconds}}
	for _, call := range run.Calls {
		if run.Billing(call) == "" {
			r.USD += *cmp.Or(call.Usage.USD, new(0.0))
		}
	}
	return r
}

func (e *evaluation) grade(ctx context.Context, c history.Case, seat string, found []record.Finding, allowance float64) (*record.Run, float64, error) {
	return e.gradeTask(c, seat, len(found)).finish(ctx, allowance, func() (request.Request, error) {
		message, err := history.Message(ctx, *e.cfg.Repo, *c.Fix)
		return eval.GradeRequest(e.requestFor(ctx, *c.Fix, e.Grader), message, found), err
	})
}

// gradingError is a failure of the grader, and not of the seat whose findings it was to grade.
type gradingError struct{ error }

func (g gradingError) Error() string { return "grading failed: " + g.error.Error() }
func (g gradingError) Unwrap() error { return g.error }

func blockers(run *record.Run) []record.Finding {
	if run.Result.Review == nil {
		return nil
	}
	return slice.Filter(run.Result.Findings, func(f record.Finding) bool { return f.Blocks })
}
