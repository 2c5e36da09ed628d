// Package record defines a run's data. It reads and writes nothing; package store does that.
package record

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/request"
)

// Format is the version of the stored run. schemas/run.schema.json describes it.
const Format = 1

// Status is how far a run has come.
type Status string

// The statuses of a run. The first four are final.
const (
	Completed Status = "completed"
	// Partial is a result despite lost seats.
	Partial     Status = "partial"
	Failed      Status = "failed"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted"
	// Waiting runs have open tasks for the host.
	Waiting Status = "waiting"
	Running Status = "running"
)

// Final reports whether the run has ended. Only a retry of its failed seats changes it then.
func (s Status) Final() bool {
	return slices.Contains([]Status{Completed, Partial, Failed, Cancelled}, s)
}

// Execution is how the seats were run.
type Execution string

// The ways in which seats run. Only a host can report the last two.
const (
	Parallel Execution = "parallel"
	Batched  Execution = "batched"
	// OneContext means that a host without subagents wrote every seat's reply itself.
	OneContext Execution = "simulated"
)

// Run is the record of one council: what was asked, every call, and the result.
type Run struct {
	Format       int              `json:"format"`
	ID           string           `json:"id"`
	Dir          string           `json:"dir"`
	Protocol     request.Protocol `json:"protocol"`
	Status       Status           `json:"status"`
	Independence Independence     `json:"independence"`
	Execution    Execution        `json:"execution"`
	// Error says why a run failed or was interrupted.
	Error     *fault.Error `json:"error,omitempty"`
	Question  string       `json:"question"`
	StartedAt time.Time    `json:"started_at"`
	// Seconds is the time for which the helper worked, without waits for a host.
	Seconds float64 `json:"seconds"`

	Seats    []Seat            `json:"seats"`
	Material material.Manifest `json:"material"`
	Calls    []Call            `json:"calls"`
	Tasks    []Task            `json:"tasks"`
	Result   Result            `json:"result"`
	Warnings []string          `json:"warnings"`
	// Pull is nil unless the run reviews a pull request.
	Pull *Pull `json:"pull,omitempty"`
	// Reviewed is nil unless the run reviews a change in a repository, and Follows unless it is a follow-up.
	Reviewed *Revision `json:"reviewed,omitempty"`
	Follows  *Followed `json:"follows,omitempty"`
	// LookUps are what seats asked to see of the project, in order.
	LookUps []LookUp `json:"look_ups,omitempty"`
	// Saw says in one line of Markdown what the seats were shown for a question.
	Saw string `json:"saw,omitempty"`
	// Unfinished calls have no answer in Calls, and count toward the cost.
	Unfinished []UnfinishedCall `json:"unfinished_calls,omitempty"`
	// Retries counts how often the seats that failed were asked again. Superseded calls are from before that: they
	// count toward the cost, and not toward the result.
	Retries    int              `json:"retries,omitempty"`
	Superseded []SupersededCall `json:"superseded_calls,omitempty"`
	// BudgetNeeded should finish a run whose budget has run out.
	BudgetNeeded float64 `json:"budget_needed_usd,omitempty"`
	// Outputs are the files that were written besides report.md.
	Outputs []string `json:"outputs,omitempty"`
	// Unreported is set when report.md is missing or out of date, so that no output points to it.
	Unreported bool `json:"-"`

	// A run is continued by playing its protocol again. That replay needs Seats and the fields below.
	Request request.Request `json:"request"`
	// Chair is nil if none was named. The strongest seat that answered then chairs, if anyone does.
	Chair *Seat  `json:"chair,omitempty"`
	Seed  uint64 `json:"seed"`
	// Key is a random word that a reply's footer must repeat, so that a footer quoted from elsewhere does not count.
	Key      string  `json:"key"`
	Rounds   []Round `json:"rounds"`
	Revision int     `json:"revision"`
	Version  string  `json:"version"`
}

// ShortIDLength is the length of the random end of an id, which alone names a run too.
const ShortIDLength = 6

// ShortID is the end of a run's id, for a person to type.
func ShortID(id string) string { return id[max(0, len(id)-ShortIDLength):] }

// Round is a round that has closed, with the calls that counted.
type Round struct {
	Name  string   `json:"name"`
	Calls []string `json:"calls"`
}

// Result is a protocol's outcome. Each protocol fills the fields that are its own.
type Result struct {
	Synthesis string `json:"synthesis,omitempty"`
	// Verdict and MinorityReport are a chair's words on a decision or a review.
	Verdict        string `json:"verdict,omitempty"`
	MinorityReport string `json:"minority_report,omitempty"`
	// Analyses are those of ask --agents, in the order of the seats.
	Analyses []Analysis `json:"analyses,omitempty"`
	*Deliberation
	*Review
	*Decision
	*Vote
	*Debate
}

// Warn adds a warning unless the run already has it, as it does when a protocol is replayed.
func (r *Run) Warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// Call finds a call by its id.
func (r *Run) Call(id string) (Call, bool) {
	i := slices.IndexFunc(r.Calls, func(c Call) bool { return c.ID == id })
	if i < 0 {
		return Call{}, false
	}
	return r.Calls[i], true
}

// Put adds a call in the order of Number, replacing any with the same id, and closes its task.
func (r *Run) Put(call Call) {
	r.Tasks = slices.DeleteFunc(r.Tasks, func(t Task) bool { return t.ID == call.ID })
	r.Calls = slices.DeleteFunc(r.Calls, func(c Call) bool { return c.ID == call.ID })
	at := slices.IndexFunc(r.Calls, func(c Call) bool { return c.Number > call.Number })
	if at < 0 {
		at = len(r.Calls)
	}
	r.Calls = slices.Insert(r.Calls, at, call)
}

// CallsIn lists the calls of the rounds with this name, without those that only asked for look-ups.
func (r *Run) CallsIn(round string) []Call {
	return slices.DeleteFunc(r.Replies(), func(c Call) bool { return c.Round != round })
}

// Seat finds a seat, a chair or an analyst by its id.
func (r *Run) Seat(id string) (Seat, bool) {
	if i := slices.IndexFunc(r.Seats, func(s Seat) bool { return s.ID == id }); i >= 0 {
		return r.Seats[i], true
	}
	if r.Chair != nil && r.Chair.ID == id {
		return *r.Chair, true
	}
	if label, ok := strings.CutPrefix(id, analystPrefix); ok {
		return Analyst(label), true
	}
	return Seat{}, false
}

// Input is what a run shows its seats besides the question. It is saved at the start, and never changes.
type Input struct {
	Material material.Material `json:"material"`
	// History holds the runs that this one follows, oldest first.
	History []Exchange `json:"history,omitempty"`
	// ImageType is the media type of the attached image, if there is one.
	ImageType string `json:"image_type,omitempty"`
	// Added is what the caller added in a debate. It is the only part that grows.
	Added []Addition `json:"added,omitempty"`
	// Recall is nil unless the run is a review with a memory.
	Recall *Recall `json:"recall,omitempty"`
}

// The files of a run directory that others read or write.
const (
	RequestFile = "request.md"
	ContextFile = "context.md"
	RolesFile   = "roles.json"
	ReportFile  = "report.md"
)

// Encode writes JSON as the project stores and prints it.
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
