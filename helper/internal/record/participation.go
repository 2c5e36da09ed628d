package record

import "slices"

// Independence is how far the answers come from different minds.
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
	// Seats leaves out those that a vote had no need to ask.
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
	for _, c := range r.Calls {
		if c.Chair || !c.Answered() {
			continue
		}
		// A seat stands for one vendor, even if its provider changed models between rounds. The caller is no second opinion.
		if !answered[c.Seat] && c.Provider != CallerProvider && !slices.Contains(p.Vendors, c.Vendor) {
			p.Vendors = append(p.Vendors, c.Vendor)
		}
		answered[c.Seat] = true
		if c.Status == OK {
			whole[c.Seat] = true
		}
	}
	p.Answered, p.Whole = len(answered), len(whole)
	return p
}

// independence goes by who answered, or while answers are still due, by who is seated.
func (r *Run) independence() Independence {
	p := r.Participation()
	if !r.Status.Final() && len(r.Rounds) == 0 && r.Status != Interrupted {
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

// SetStatus changes the status, and what depends on it.
func (r *Run) SetStatus(status Status) {
	r.Status = status
	r.Independence = r.independence()
	if status.Final() {
		r.Tasks = []Task{}
	}
}
