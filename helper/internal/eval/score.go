package eval

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/slice"
)

// MaxSeats keeps the number of rosters to 255.
const MaxSeats = 8

const (
	// LeastRegressions are needed for any recommendation.
	LeastRegressions = 15
	// mostShortfall is the share of regressions by which a recommended roster may, at worst, trail the best.
	mostShortfall = 1.0 / 3
)

// Answer is what one seat made of one change.
type Answer struct {
	Blocked bool `json:"blocked"`
	// Caught is set if a finding that blocks reports the fault that the fix repaired.
	Caught  bool    `json:"caught"`
	USD     float64 `json:"usd"`
	Seconds float64 `json:"seconds"`
}

// Trial is one change, with an answer for each seat.
type Trial struct {
	Quiet   bool
	Answers []Answer
}

// Roster is how some seats do together. It blocks what any of them blocks, and waits for the slowest.
type Roster struct {
	Seats   []string `json:"seats"`
	Catches Share    `json:"catches"`
	// Alarms are the quiet changes that it blocks.
	Alarms Share `json:"alarms"`
	// Stops are the regressions that it blocks, for the right reason or another.
	Stops Share `json:"stops"`
	// Indiscriminate is set if it, or one of its seats, blocks quiet changes about as often as regressions.
	Indiscriminate bool `json:"indiscriminate"`
	// USD and Seconds are means for one review.
	USD     Interval `json:"usd"`
	Seconds Interval `json:"seconds"`
	// FewerCatches and MoreAlarms say how it is clearly worse than the best roster.
	FewerCatches bool `json:"clearly_fewer_catches"`
	MoreAlarms   bool `json:"clearly_more_alarms"`
	// Behind lists, for a single seat, the seats that clearly catch more.
	Behind []string `json:"behind,omitempty"`

	caught, alarmed []bool
}

// Name is the roster as --providers takes it.
func (r Roster) Name() string { return strings.Join(r.Seats, ",") }

// ClearlyWorse reports whether the cases show that the roster is worse than the best.
func (r Roster) ClearlyWorse() bool { return r.FewerCatches || r.MoreAlarms }

// merit is the rate of catches less that of alarms. With counts, the more numerous regressions would reward blocking at random.
func (r Roster) merit() float64 { return r.Catches.Value - r.Alarms.Value }

// isSelective reports whether the cases show that the roster blocks regressions more often than quiet changes.
func (r Roster) isSelective() bool { return clearlyHigher(r.Stops, r.Alarms) }

// alarmsReach reports whether the rate of alarms is at least some share of that at which regressions are blocked.
func (r Roster) alarmsReach(share float64) bool {
	return r.Alarms.Count > 0 && r.Alarms.Value >= share*r.Stops.Value
}

// Scores compares every roster that can be made of some seats.
type Scores struct {
	// Recommended is the cheapest that is not clearly worse than the best. It is nil if there are too few cases to tell,
	// or to show that it blocks regressions more often than quiet changes.
	Recommended *Roster `json:"recommended"`
	// Best has the highest rate of catches less alarms. It is nil if only indiscriminate rosters caught anything, or none.
	Best *Roster `json:"best"`
	// Shortfall is the share of regressions by which that cheapest roster may, at worst, trail the best.
	Shortfall float64 `json:"shortfall"`
	// Rosters are in order of cost.
	Rosters []Roster `json:"rosters"`
}

// Score compares the rosters on trials whose answers are in the order of seats.
func Score(seats []string, trials []Trial) (s Scores) {
	for members := 1; members < 1<<len(seats); members++ {
		s.Rosters = append(s.Rosters, rosterOf(members, seats, trials))
	}
	slices.SortStableFunc(s.Rosters, func(a, b Roster) int {
		return cmp.Or(cmp.Compare(a.USD.Value, b.USD.Value), len(a.Seats)-len(b.Seats), b.Catches.Count-a.Catches.Count)
	})
	singles := slice.Filter(s.Rosters, func(r Roster) bool { return len(r.Seats) == 1 })
	for i := range s.Rosters {
		r := &s.Rosters[i]
		for _, other := range singles {
			if len(r.Seats) == 1 && clearlyMore(other.caught, r.caught, len(seats)*(len(seats)-1)) {
				r.Behind = append(r.Behind, other.Name())
			}
			r.Indiscriminate = r.Indiscriminate || other.Indiscriminate && slices.Contains(r.Seats, other.Name())
		}
		const rounding = 1e-9 // a tie goes to the cheaper roster
		if r.Catches.Count > 0 && !r.Indiscriminate && (s.Best == nil || r.merit() > s.Best.merit()+rounding) {
			s.Best = r
		}
	}
	if s.Best == nil {
		return s
	}
	// Any other roster might have come out best by luck, and each is compared in two ways.
	comparisons := 2 * (len(s.Rosters) - 1)
	for i := range s.Rosters {
		r := &s.Rosters[i]
		r.FewerCatches = clearlyMore(s.Best.caught, r.caught, comparisons)
		r.MoreAlarms = clearlyMore(r.alarmed, s.Best.alarmed, comparisons)
	}
	cheapest := &s.Rosters[slices.IndexFunc(s.Rosters, func(r Roster) bool { return !r.ClearlyWorse() && !r.Indiscriminate })]
	n := cheapest.Catches.Of
	if cheapest != s.Best {
		s.Shortfall = max(0, shareOf(onlyIn(s.Best.caught, cheapest.caught), n).High-float64(onlyIn(cheapest.caught, s.Best.caught))/float64(n))
	}
	if n >= LeastRegressions && s.Shortfall <= mostShortfall && cheapest.Catches.Count > 0 && cheapest.isSelective() {
		s.Recommended = cheapest
	}
	return s
}

// rosterOf scores the seats whose bits are set in members.
func rosterOf(members int, seats []string, trials []Trial) (r Roster) {
	for i, seat := range seats {
		if members>>i&1 == 1 {
			r.Seats = append(r.Seats, seat)
		}
	}
	var costs, times []float64
	var stopped []bool
	for _, trial := range trials {
		var all Answer
		for i, a := range trial.Answers {
			if members>>i&1 == 1 {
				all = Answer{all.Blocked || a.Blocked, all.Caught || a.Caught, all.USD + a.USD, max(all.Seconds, a.Seconds)}
			}
		}
		if costs, times = append(costs, all.USD), append(times, all.Seconds); trial.Quiet {
			r.alarmed = append(r.alarmed, all.Blocked)
		} else {
			r.caught, stopped = append(r.caught, all.Caught), append(stopped, all.Blocked)
		}
	}
	share := func(cases []bool) Share { return shareOf(onlyIn(cases, make([]bool, len(cases))), len(cases)) }
	r.Catches, r.Alarms, r.USD, r.Seconds = share(r.caught), share(r.alarmed), meanOf(costs), meanOf(times)
	r.Stops = share(stopped)
	r.Indiscriminate = r.alarmsReach(0.75) || r.alarmsReach(0.5) && !r.isSelective()
	return r
}
