package record

import (
	"strings"
	"time"

	"claude-council/helper/internal/slice"
)

// EventType says what happened.
type EventType string

// The types of event.
const (
	// RunBegun: the helper has begun, or gone back, to work on the run.
	RunBegun EventType = "begun"
	// Announced: the protocol says, in Detail, what it is about to do.
	Announced EventType = "announced"
	// CallStarted: a prompt is on its way.
	CallStarted EventType = "started"
	// CallQueued: the call waits for its turn.
	CallQueued EventType = "queued"
	// CallActive: a queued call has begun, or a long one shows a sign of life.
	CallActive EventType = "active"
	// CallAnswering: the first words have arrived.
	CallAnswering EventType = "answering"
	// CallRetrying: an attempt failed, for the reason in Detail, and another follows.
	CallRetrying EventType = "retrying"
	// CallEnded: the call is on disk, with Status.
	CallEnded EventType = "ended"
	// RunStopped: the helper has stopped working on the run, which has Status.
	RunStopped EventType = "stopped"
)

// Event is one line of a run's events.jsonl.
type Event struct {
	Time time.Time `json:"time"`
	Type EventType `json:"type"`
	// Dir is the run's directory. It is not logged, since the log is in it.
	Dir     string  `json:"-"`
	Call    string  `json:"call,omitempty"`
	Round   string  `json:"round,omitempty"`
	Seat    string  `json:"seat,omitempty"`
	Model   string  `json:"model,omitempty"`
	Chair   bool    `json:"chair,omitempty"`
	Status  string  `json:"status,omitempty"`
	Cached  bool    `json:"cached,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Detail  string  `json:"detail,omitempty"`
	// Shown has the blind labels in the prompt of a call that starts, as in "A=openai B=gemini". As text, it keeps events comparable.
	Shown string `json:"shown,omitempty"`
}

// JoinLabels writes labels as Event.Shown has them.
func JoinLabels(labels []Label) string {
	return strings.Join(slice.Map(labels, func(l Label) string { return l.Label + "=" + l.Seat }), " ")
}

// Labels reads Shown.
func (e Event) Labels() []Label {
	return slice.Map(strings.Fields(e.Shown), func(pair string) Label {
		label, seat, _ := strings.Cut(pair, "=")
		return Label{label, seat}
	})
}
