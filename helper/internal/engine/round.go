package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

// round is a round that has not closed yet.
type round struct {
	*Engine
	name  string
	slots []slot
}

// slot is a turn with the blank of its call.
type slot struct {
	Turn
	call record.Call
}

// play gets every slot a call, or says why the round stays open.
func (r *round) play(ctx context.Context) error {
	var live, hosted []slot
	for _, s := range r.slots {
		stored, ok := r.Run.Call(s.call.ID)
		switch {
		case ok && !stored.Unasked() && (!unreached(stored) || len(r.Run.Tasks) > 0):
		case !s.Seat.ByHost():
			live = append(live, s)
		case !r.collect(s):
			hosted = append(hosted, s)
		}
	}
	if err := r.reserve(live); err != nil {
		return err
	}
	r.askAll(ctx, live)
	if ctx.Err() != nil && (r.missing() > 0 || slices.ContainsFunc(r.stored(), record.Call.Unasked)) {
		return context.Cause(ctx)
	}
	if len(hosted) > 0 {
		return r.await(hosted)
	}
	return cmp.Or(r.shortfall(), r.outage())
}

// unreached calls never got to a model, so asking again buys nothing twice.
func unreached(call record.Call) bool {
	return call.Status == record.CallFailed && call.Error != nil && call.Error.Kind == provider.Network
}

// stored lists the round's calls so far.
func (r *round) stored() []record.Call {
	first := r.calls - len(r.slots)
	return slices.DeleteFunc(slices.Clone(r.Run.Calls), func(c record.Call) bool { return c.Number <= first || c.Number > r.calls })
}

func (r *round) missing() int { return len(r.slots) - len(r.stored()) }

func (r *round) hasQuorum() bool {
	quorum := r.Run.Request.Quorum
	return quorum > 0 && len(slices.DeleteFunc(r.stored(), func(c record.Call) bool { return !c.Answered() })) >= quorum
}

// askAll makes the calls at once, as far as the budget allows. After a quorum and its grace, those still out are late.
func (r *round) askAll(ctx context.Context, queue []slot) {
	calls, closeRound := context.WithCancelCause(ctx)
	defer closeRound(nil)
	outcomes, purse, out := make(chan outcome), r.openPurse(), 0
	var grace <-chan time.Time
	for {
		if calls.Err() == nil {
			var funded []slot
			funded, queue = purse.fund(queue, out)
			for _, s := range funded {
				seat := r.Connect(s.Seat)
				out++
				go func() { outcomes <- r.ask(calls, seat, s) }()
			}
		}
		if out == 0 {
			break
		}
		if grace == nil && r.hasQuorum() {
			grace = time.After(r.Run.Request.GracePeriod())
		}
		select {
		case o := <-outcomes:
			out--
			r.Keep("a prompt or an answer", o.saveErr)
			if o.call.Status != "" {
				r.Run.Put(o.call)
				purse.settle(o.call)
			}
		case <-grace:
			closeRound(errLate)
		}
	}
	for _, s := range queue {
		if ctx.Err() == nil {
			r.refuse(s, purse)
		}
	}
}

// outage keeps the round open if the network, and not the seats, has failed.
// A chair alone proves nothing about the network, and another seat can replace it.
func (r *round) outage() error {
	calls := r.stored()
	if len(calls) == 0 || r.slots[0].Optional || slices.ContainsFunc(calls, func(c record.Call) bool { return c.Chair || !unreached(c) }) {
		return nil
	}
	return &Pause{fault.New(fault.NoQuorum, "no provider could be reached in round %s", r.name).Hint("%s", calls[0].Error.Help)}
}
