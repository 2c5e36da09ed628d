package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

// roundingError is far below the price of a token.
const roundingError = 1e-10

// budget is the money that is neither spent nor reserved for a call in progress.
//
// Each call gets a share of it, and the output cap that this share pays for. If the cap cuts the
// answer, the call is repeated with all the money that is left. A cut attempt costs less than a
// whole one, so a budget of twice a run's real cost is always enough.
type budget struct {
	mu   sync.Mutex
	left float64
}

// openBudget returns what is left of the run's budget, or nil if it has none.
func (r *round) openBudget() *budget {
	if r.Run.Request.Budget == nil {
		return nil
	}
	return &budget{left: *r.Run.Request.Budget - r.Run.Charge()}
}

// take reserves usd, or what is left if that is less, and returns the amount.
func (b *budget) take(usd float64) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	usd = max(0, min(usd, b.left))
	b.left -= usd
	return usd
}

// release returns a call's unused money. usd is negative if the call cost more than its share.
func (b *budget) release(usd float64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.left += usd
}

// reserve splits the queue into calls that can start now, whose share it sets in Reserved, and calls that must wait for
// money. busy says that a paid call is in progress, and so may return some.
func (b *budget) reserve(queue []plannedCall, busy bool) (ready, waiting []plannedCall) {
	if b == nil {
		return queue, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var ample, most float64
	for _, s := range queue {
		if s.quote.maxUSD > 0 && (len(waiting) > 0 || ample+s.quote.ampleUSD > b.left+roundingError) {
			waiting = append(waiting, s)
			continue
		}
		ready, ample, most = append(ready, s), ample+s.quote.ampleUSD, most+s.quote.maxUSD
	}
	// What is left over raises all of their caps alike.
	raise := 0.0
	if most > ample {
		raise = min(1, max(0, b.left-ample)/(most-ample))
	}
	for i, s := range ready {
		ready[i].call.Reserved = s.quote.ampleUSD + raise*(s.quote.maxUSD-s.quote.ampleUSD)
		b.left -= ready[i].call.Reserved
	}
	if busy || most > 0 {
		return ready, waiting
	}
	// No paid call is running, so waiting would not help. Start one call with all the money that is left.
	i := slices.IndexFunc(waiting, func(s plannedCall) bool { return s.quote.minUSD <= b.left+roundingError })
	if i < 0 {
		return ready, waiting
	}
	alone := waiting[i]
	alone.call.Reserved = min(b.left, alone.quote.maxUSD)
	b.left -= alone.call.Reserved
	return append(ready, alone), slices.Delete(waiting, i, i+1)
}

// fitAndPrice shortens each prompt to its seat's window, if that is known, and gives the call its quote. Under a
// budget, calls whose output cannot be capped go first, so that the others share what these really leave.
func (r *round) fitAndPrice(planned []plannedCall) {
	for i, s := range planned {
		planned[i].Turn = s.ForWindow(r.Window(s.Seat))
		planned[i].quote = r.quote(planned[i])
	}
	rank := func(s plannedCall) int {
		if s.quote.maxUSD > 0 && s.quote.rate.Uncapped {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(planned, func(a, b plannedCall) int { return cmp.Compare(rank(a), rank(b)) })
}

// recordOverBudget stores a call as failed because the budget does not cover it. It is made if the run is continued
// with more.
func (r *round) recordOverBudget(s plannedCall, b *budget) {
	what := "not asked"
	if s.call.CutAtTokens > 0 {
		what = fmt.Sprintf("stopped after %d tokens, and not asked again", s.call.CutAtTokens)
	} else if len(s.call.Attempts) > 0 {
		what = "not asked again"
	}
	s.call.Status, s.call.Reserved, s.call.Error = record.CallFailed, 0, &provider.Error{
		Kind:    provider.Budget,
		Message: fmt.Sprintf("%s: it needs at least $%.4f, and $%.4f of the budget is left", what, s.quote.minUSD, max(0, b.left)),
	}
	r.recordCall(s.call)
}

// pauseForBudget returns a Pause if the round lacks an answer because of the budget, and sets Run.BudgetNeeded to an
// amount that should finish the run. Otherwise it returns nil.
func (r *round) pauseForBudget() error {
	if r.hasQuorum() || !slices.ContainsFunc(r.storedCalls(), record.Call.OutOfBudget) {
		return nil
	}
	needed, laterCall := r.Run.Charge(), 0.0
	for _, s := range r.planned {
		s.call, _ = r.Run.Call(s.call.ID)
		q := r.quote(s)
		if q.maxUSD == 0 {
			continue
		}
		output := min(q.rate.OutputCap, max(ampleOutput, 2*s.call.CutAtTokens, 2*r.longestOutput(s.Seat)))
		cost := max(q.minUSD, q.rate.CostWith(q.input, output))
		if s.call.OutOfBudget() {
			needed += cost
		}
		laterCall += cost / float64(len(r.planned))
	}
	needed += laterCall * float64(max(0, r.LikelyCalls-r.calls))
	r.Run.BudgetNeeded = math.Ceil((needed-roundingError)*100) / 100
	return &Pause{fault.New(fault.Budget, "the budget of $%g does not cover the %s round", *r.Run.Request.Budget, r.name).
		Hint("`council next %s --budget %.2f` should finish the run; that figure includes what is spent", r.Run.ID, r.Run.BudgetNeeded)}
}

// warnOfOverrun warns if a call cost more than its share, and took the run over its budget.
func (r *round) warnOfOverrun(c *openCall) {
	budget := r.Run.Request.Budget
	if budget != nil && c.meter.remaining < -roundingError && r.Run.Charge() > *budget+roundingError {
		r.Run.Warn(fmt.Sprintf("The run has passed its budget: a call to %s cost $%.4f more than was set aside for it. No limit on output covers all that its provider bills.",
			c.Seat.ID, -c.meter.remaining))
	}
}
