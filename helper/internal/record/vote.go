package record

import "slices"

// VoteRound is the name of a vote's rounds.
const VoteRound = "vote"

// Vote is the result of a vote.
type Vote struct {
	// Winners holds more than one letter after a tie, and none until the vote is decided.
	Winners []string `json:"winners"`
	// Lean is set after a tie: the tied letter that the strongest of their voters chose.
	Lean string `json:"lean,omitempty"`
	// Votes lists, by letter, the seats that chose it.
	Votes     map[string][]string `json:"votes"`
	Agreement VoteCount           `json:"agreement"`
	Options   []VoteOption        `json:"options"`
	// Voters has one entry for each seat, in the order of asking.
	Voters []SeatVote `json:"voters"`
}

// VoteCount counts seats, whatever their weights.
type VoteCount struct {
	// For chose the first winner, and Against another option.
	For     int `json:"for"`
	Against int `json:"against"`
	// Lost seats failed, or gave no readable choice.
	Lost int `json:"lost"`
	// Unasked seats could no longer have changed the outcome.
	Unasked int `json:"unasked"`
}

// VoteOption is something to vote for.
type VoteOption struct {
	Letter string `json:"letter"`
	Text   string `json:"text"`
	// Weight is the sum of its voters' weights.
	Weight float64 `json:"weight"`
}

// SeatVote is a seat's part in a vote.
type SeatVote struct {
	Seat   string  `json:"seat"`
	Weight float64 `json:"weight"`
	// Call holds the seat's reasons, and is empty if it was not asked.
	Call   string `json:"call,omitempty"`
	Choice string `json:"choice,omitempty"`
	// Unreadable says why an answer gave no choice.
	Unreadable string `json:"unreadable,omitempty"`
}

// Weighted reports whether any seat counts for more or less than one vote.
func (v *Vote) Weighted() bool {
	return slices.ContainsFunc(v.Voters, func(b SeatVote) bool { return b.Weight != 1 })
}

// StrongestForWinners is the first voter, and so the strongest, to have chosen one of the winners.
func (v *Vote) StrongestForWinners() SeatVote {
	for _, voter := range v.Voters {
		if slices.Contains(v.Winners, voter.Choice) {
			return voter
		}
	}
	return SeatVote{}
}

// Skipped reports whether the vote was decided before this seat was asked. v may be nil.
func (v *Vote) Skipped(seat string) bool {
	return v != nil && len(v.Winners) > 0 && slices.ContainsFunc(v.Voters, func(b SeatVote) bool { return b.Seat == seat && b.Call == "" })
}
