package app

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// mostFailures in a row take a seat out of an eval, since a case counts only if every seat has answered it. As many by
// the grader end the eval.
const mostFailures = 3

// playCases takes the cases in order until they or the budget run out, and scores those that are finished.
func (e *evaluation) playCases(ctx context.Context, progress func(string)) (stop error) {
	seats, failures, graderFailures := slices.Clone(e.Seats), map[string]int{}, 0
	for i := 0; i < len(e.Cases) && len(seats) > 0 && stop == nil; i++ {
		c := &e.Cases[i]
		errs := e.playCase(ctx, c, seats)
		for n, seat := range slices.Clone(seats) {
			err := errs[n]
			switch {
			case err == nil:
				if failures[seat] = 0; c.Reviews[seat].GradeRun != "" {
					graderFailures = 0
				}
				continue
			case ctx.Err() != nil:
				stop = fault.New(fault.Interrupted, "the eval was interrupted").Hint("the same command goes on, and asks for no answer twice")
				continue
			case isOverBudget(err):
				stop = fault.New(fault.Budget, "the budget of $%g ran out at case %d of %d", *e.budget, i+1, len(e.Cases)).
					Hint("the same command with a larger --budget goes on; a budget includes the %s that is spent", report.Dollars(e.SpentUSD))
				continue
			}
			reason := text.Clip(text.Line(err.Error()), 300)
			c.Problems = append(c.Problems, seat+": "+reason)
			_, callFailed := errors.AsType[*provider.Error](err)
			if _, ofGrader := errors.AsType[gradingError](err); ofGrader && (callFailed || errors.Is(err, eval.ErrUnreadable)) {
				if graderFailures++; graderFailures == mostFailures {
					stop = fault.New(fault.NoQuorum, "%s: %s", e.Grader, reason).Hint("fix that seat, or name another grader with --chair; the reviews are kept")
				}
			} else if callFailed {
				if failures[seat]++; failures[seat] == mostFailures {
					seats = slices.DeleteFunc(seats, func(s string) bool { return s == seat })
					e.Warnings = append(e.Warnings, fmt.Sprintf("%s is left out, after %d failures in a row: %s", text.Code(seat), mostFailures, text.Code(reason)))
				}
			}
		}
		if stop == nil {
			progress(fmt.Sprintf("case %d of %d, %.10s, %s spent: %s", i+1, len(e.Cases), c.Change, report.Dollars(e.SpentUSD), e.describe(*c)))
		}
	}
	e.addStoredAnswers()
	e.Score(e.seatsToCompare(seats))
	if stop == nil && e.Scores == nil {
		stop = fault.New(fault.NoQuorum, "no case could be scored").Hint("each case gives its reason; `council status` checks the providers")
	}
	if stop != nil {
		e.Stopped = fault.From(stop).Message
	}
	return stop
}

// addStoredAnswers fills in what earlier commands paid for and this one did not reach.
func (e *evaluation) addStoredAnswers() {
	for i := range e.Cases {
		c := &e.Cases[i]
		if c.Reviews == nil {
			c.Reviews = map[string]eval.Review{}
		}
		for _, seat := range e.Seats {
			if _, answered := c.Reviews[seat]; answered {
				continue
			}
			if review, found := e.storedAnswer(c.Case, seat); found {
				c.Reviews[seat] = review
			}
		}
	}
}

// seatsToCompare leaves out, with a warning, the seats that are far behind. They would leave few cases to compare the others on.
func (e *evaluation) seatsToCompare(seats []string) (kept []string) {
	most := slices.Max(append(slice.Map(seats, e.Answered), 0))
	for _, seat := range seats {
		if answered := e.Answered(seat); 2*answered >= most {
			kept = append(kept, seat)
		} else {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%s is not compared: it has answered %d of %s so far.", text.Code(seat), answered, text.Count(len(e.Cases), "case")))
		}
	}
	return kept
}

// playCase asks the seats together, each with an equal share of what is left of the budget. One whose share is too
// small then goes on alone, with all that is left. It returns an error, or nil, for each seat.
func (e *evaluation) playCase(ctx context.Context, c *eval.Case, seats []string) []error {
	errs := make([]error, len(seats))
	c.Reviews = map[string]eval.Review{}
	var mu sync.Mutex
	ask := func(i int, allowance float64) {
		review, usd, err := e.answer(ctx, c.Case, seats[i], allowance)
		mu.Lock()
		defer mu.Unlock()
		if e.SpentUSD, errs[i] = e.SpentUSD+usd, err; err == nil {
			c.Reviews[seats[i]] = review
		}
	}
	var together sync.WaitGroup
	share := e.budgetLeft() / float64(len(seats))
	for i := range seats {
		together.Go(func() { ask(i, share) })
	}
	together.Wait()
	for i := range seats {
		if isOverBudget(errs[i]) && e.budgetLeft() > share {
			ask(i, e.budgetLeft())
		}
	}
	return errs
}

func (e *evaluation) budgetLeft() float64 {
	if e.budget == nil {
		return math.Inf(1)
	}
	return max(0, *e.budget-e.SpentUSD)
}

func isOverBudget(err error) bool { return err != nil && fault.From(err).Code == fault.Budget }

// describe says what each seat made of a case.
func (e *evaluation) describe(c eval.Case) string {
	var parts []string
	for _, seat := range e.Seats {
		if _, answered := c.Reviews[seat]; answered {
			parts = append(parts, seat+" "+c.Outcome(seat))
		}
	}
	return strings.Join(append(parts, c.Problems...), ", ")
}
