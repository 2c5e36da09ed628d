package record

import (
	"slices"
	"strings"
)

// TurnRound is the round name of every turn in a debate. A turn's step is the number of the debate's round.
const TurnRound = "turn"

// Stance is whether a speaker agreed at the end of a debate turn.
type Stance string

// The stances.
const (
	Agree    Stance = "AGREE"
	Disagree Stance = "DISAGREE"
	// Asks marks a turn in which the caller takes no side, but asks a question or adds files.
	Asks Stance = "QUESTION"
	// NoStance marks a turn without a readable stance. Like Disagree, it prevents consensus.
	NoStance Stance = "UNREADABLE"
)

// Debate is the result of a serial debate.
type Debate struct {
	Consensus bool `json:"consensus"`
	// Rounds counts those that have begun.
	Rounds int `json:"rounds"`
	// Verdicts holds the latest stance of each seat that is still speaking.
	Verdicts map[string]Stance `json:"verdicts"`
	// Dissent lists the seats whose last turn did not agree, in speaking order. One that has failed since stays in it.
	Dissent []string `json:"dissent"`
	// Openings holds each seat's position before it could drift toward the others'.
	Openings map[string]string `json:"openings"`
	Turns    []DebateTurn      `json:"turns"`
	// Stopped is set when the caller ended the debate, to have it summed up.
	Stopped bool `json:"stopped,omitempty"`
}

// DebateTurn is one seat's turn in one round.
type DebateTurn struct {
	Round int    `json:"round"`
	Seat  string `json:"seat"`
	// Label is the letter by which the other speakers know the seat.
	Label string `json:"label"`
	// Position is the turn's first line, and Call holds the whole of it.
	Position string `json:"position"`
	Call     string `json:"call"`
	Verdict  Stance `json:"verdict"`
	// Opens marks a debate's first turn, which gives no verdict and counts as Agree.
	Opens bool `json:"opens,omitempty"`
}

// Side is the turn's verdict as a reader is shown it.
func (t DebateTurn) Side() string {
	if t.Opens {
		return "opened"
	}
	return string(t.Verdict)
}

// LastTurns lists each seat's latest turn, in speaking order.
func (d *Debate) LastTurns() []DebateTurn {
	var last []DebateTurn
	for _, turn := range d.Turns {
		if i := slices.IndexFunc(last, func(t DebateTurn) bool { return t.Seat == turn.Seat }); i >= 0 {
			last[i] = turn
		} else {
			last = append(last, turn)
		}
	}
	return last
}

// CallersTurn is the open task of a debate that waits for its caller to speak.
func (r *Run) CallersTurn() (Task, bool) {
	i := slices.IndexFunc(r.Tasks, func(t Task) bool { return t.For == ForCaller && strings.HasPrefix(t.ID, TurnRound+".") })
	if i < 0 {
		return Task{}, false
	}
	return r.Tasks[i], true
}
