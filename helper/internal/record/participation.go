package record

import (
	"slices"
	"strings"

	"claude-council/helper/internal/request"
)

// Independence says whether the answers come from several vendors, several seats, or only one.
type Independence string

// The degrees of independence, from most to least.
const (
	MultiVendor  Independence = "multi-vendor"
	SingleVendor Independence = "single-vendor"
	SingleSeat   Independence = "single-seat"
	Simulated    Independence = "simulated"
)

// Participation counts who took part, from the recorded calls. A chair is not counted.
type Participation struct {
	// Seats is the number of seats, without those that a vote did not need to ask, or a debate's caller who is yet to speak.
	Seats int
	// Answered seats gave an answer, and Whole ones gave one that was not cut.
	Answered, Whole int
	// Vendors made the models that answered.
	Vendors []string
}

// Participation counts who took part.
func (r *Run) Participation() Participation {
	p := Participation{Seats: len(r.Seats)}
	if vote := r.Result.Vote; vote != nil {
		p.Seats -= vote.Agreement.Unasked
	}
	answered, whole := map[string]bool{}, map[string]bool{}
	for _, c := range r.Replies() {
		if c.Chair || !c.Answered() {
			continue
		}
		// A seat counts as one vendor, even if its model changed between rounds. The caller counts as none.
		if !answered[c.Seat] && c.Provider != CallerProvider && !slices.Contains(p.Vendors, c.Vendor) {
			p.Vendors = append(p.Vendors, c.Vendor)
		}
		answered[c.Seat] = true
		if c.Status == OK {
			whole[c.Seat] = true
		}
	}
	if _, seated := r.Seat(CallerProvider); seated && !answered[CallerProvider] && r.Protocol == request.Debate {
		p.Seats--
	}
	p.Answered, p.Whole = len(answered), len(whole)
	return p
}

// independence rates the seats that answered or, while the first round is open, all seats.
func (r *Run) independence() Independence {
	p := r.Participation()
	firstRoundOpen := !r.Status.Final() && r.Status != Interrupted && len(r.Rounds) == 0
	if firstRoundOpen {
		p = Participation{Answered: len(r.Seats)}
		for _, s := range r.Seats {
			if vendor := s.VendorOf(s.Model); s.Provider != CallerProvider && !slices.Contains(p.Vendors, vendor) {
				p.Vendors = append(p.Vendors, vendor)
			}
		}
	}
	switch {
	case r.Execution == OneContext:
		return Simulated
	case len(p.Vendors) > 1:
		return MultiVendor
	case p.Answered > 1:
		return SingleVendor
	default:
		return SingleSeat
	}
}

// SetStatus changes the status, works out Independence again, and drops the tasks of a finished run.
func (r *Run) SetStatus(status Status) {
	r.Status = status
	r.Independence = r.independence()
	if status.Final() {
		r.Tasks = []Task{}
	}
}

// IsPartial reports whether the result lacks something that a seat was asked for:
// its call failed or was cut, or its vote, scores or findings could not be read.
func (r *Run) IsPartial() bool {
	result := r.Result
	return slices.ContainsFunc(r.Calls, r.FellShort) ||
		slices.ContainsFunc(r.Calls, r.OnlyLooked) ||
		result.Vote != nil && result.Agreement.Lost > 0 ||
		result.Decision != nil && len(result.Unreadable) > 0 ||
		result.LostJudges()
}

// FellShort reports whether a call gave no whole answer, and no later call made up for that.
func (r *Run) FellShort(c Call) bool {
	return c.Status != OK && !r.succeededOnRetry(c) && !r.Divided(c)
}

// Unusable reports whether a seat replied, but with no vote, scores or findings that count.
func (r Result) Unusable(seat string) bool {
	return r.Vote != nil && slices.ContainsFunc(r.Voters, func(v SeatVote) bool { return v.Seat == seat && v.Unreadable != "" }) ||
		r.Decision != nil && slices.Contains(r.Unreadable, seat) ||
		r.Review != nil && slices.ContainsFunc(r.Judges, func(j Judge) bool { return j.Seat == seat && (j.Status == JudgeUnknown || j.Status == JudgeUnable) })
}

// succeededOnRetry reports whether a failed call was repeated, and got a whole answer then.
func (r *Run) succeededOnRetry(failed Call) bool {
	step := strings.TrimPrefix(failed.Step+"-"+RetryStep, "-")
	return slices.ContainsFunc(r.Calls, func(c Call) bool {
		return c.Round == failed.Round && c.Seat == failed.Seat && c.Step == step && c.Status == OK
	})
}
