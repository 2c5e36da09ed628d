package record

import (
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/text"
)

// State is where a finding is in its life. One that was refuted as soon as it was raised has none.
type State string

// The states of a finding. Only an open one can block.
const (
	StateOpen      State = "open"
	StateFixed     State = "fixed"
	StateDismissed State = "dismissed"
)

// Dismissal is a user's decision to leave a finding as it is. It lasts until the finding's lines change.
type Dismissal struct {
	Reason string    `json:"reason"`
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// Dispute is an argument against a finding, which the next review puts to its checkers.
type Dispute struct {
	Argument string `json:"argument"`
	Answered bool   `json:"answered,omitempty"`
}

// Memory is what the reviews of a branch leave for the next one. The zero value is that of a branch without any.
// Of the source it holds each finding's own line, and digests.
type Memory struct {
	Findings []Remembered `json:"findings,omitempty"`
	// Baseline is nil if the next review has to judge everything.
	Baseline *Baseline `json:"baseline,omitempty"`
}

// Remembered is a finding, without its excerpt, and what it takes to find it again.
type Remembered struct {
	Finding
	Anchor Anchor `json:"anchor"`
	// Causes are paths of the change in which it was raised, if its own file was not among them.
	Causes []string `json:"causes,omitempty"`
	// AsOf is the digest of the change for which it last stood. Owed is set if a checker has failed to answer since.
	AsOf string `json:"as_of,omitempty"`
	Owed bool   `json:"owed,omitempty"`
	// Base is the digest of the commit on which the change stood when it was last checked.
	Base string `json:"base,omitempty"`
	// FixedAt is the digest of the change that fixed it, and Gone is set if that no longer had its lines.
	FixedAt string `json:"fixed_at,omitempty"`
	Gone    bool   `json:"gone,omitempty"`
	// Uncommitted is set if it was last seen in work that no commit held.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// Digests holds four bytes for each of some lines.
type Digests []byte

// Anchor identifies a finding's lines by their content. It skips blank lines.
type Anchor struct {
	Lines  Digests `json:"lines,omitempty"`
	Before Digests `json:"before,omitempty"`
	After  Digests `json:"after,omitempty"`
	// Lead are the headings of the blocks that hold the lines, and the last few lines above them in their own block.
	Lead Digests `json:"lead,omitempty"`
	// Headings are those headings alone.
	Headings Digests `json:"headings,omitempty"`
	// Was is that place as it read before the change.
	Was Digests `json:"was,omitempty"`
	// Diff is the digest of the file's diff.
	Diff string `json:"diff,omitempty"`
	// Listed is set if git listed the file, so that its absence from that list means something.
	Listed bool `json:"listed,omitempty"`
}

// Baseline is the last change that was reviewed without a gap.
type Baseline struct {
	Run string `json:"run"`
	// Terms is the digest of the focus, the seats and the settings, and Change that of the material.
	Terms  string     `json:"terms"`
	Change string     `json:"change"`
	Diffs  []SeenDiff `json:"diffs"`
	Judges []Judge    `json:"judges"`
	// Partial is set if a judge was missing for some of it.
	Partial bool `json:"partial,omitempty"`
}

// SeenDiff stands for the diff of one file, without its line numbers.
type SeenDiff struct {
	Path  string  `json:"path"`
	Sum   string  `json:"sum"`
	Lines Digests `json:"lines,omitempty"`
}

// Find returns the finding with an id, in any letter case.
func (m *Memory) Find(id string) (*Remembered, error) {
	at := slices.IndexFunc(m.Findings, func(f Remembered) bool { return strings.EqualFold(f.ID, id) })
	if at < 0 {
		return nil, fault.New(fault.BadArg, "this branch has no finding %q", text.Clip(id, 40)).
			Hint("`council review` lists the findings with their ids; those of a plan, a file or a piped patch are not kept")
	}
	return &m.Findings[at], nil
}

// Dismiss dismisses an open finding, or gives a dismissed one a new reason.
func (m *Memory) Dismiss(id string, dismissal Dismissal) (Finding, error) {
	return m.change(id, "dismissed", []State{StateOpen, StateDismissed}, func(f *Remembered) error {
		f.SetDismissal(&dismissal)
		return nil
	})
}

// Undismiss opens a dismissed finding again.
func (m *Memory) Undismiss(id string) (Finding, error) {
	return m.change(id, "opened again", []State{StateDismissed}, func(f *Remembered) error {
		f.SetDismissal(nil)
		return nil
	})
}

// Dispute records an argument against an open finding. It takes one for each version of the change, or else
// arguing would be a way to roll the checks until they pass.
func (m *Memory) Dispute(id, argument string) (Finding, error) {
	return m.change(id, "disputed", []State{StateOpen}, func(f *Remembered) error {
		if f.Dispute != nil && f.Dispute.Answered {
			return fault.New(fault.BadArg, "finding %s was disputed already, and the checkers upheld it", f.ID).
				Hint("fix it, or leave it to the user, who can dismiss it")
		}
		f.Dispute = &Dispute{Argument: argument}
		return nil
	})
}

func (m *Memory) change(id, verb string, from []State, apply func(*Remembered) error) (Finding, error) {
	f, err := m.Find(id)
	if err != nil {
		return Finding{}, err
	}
	if !slices.Contains(from, f.State) {
		state := string(f.State)
		if state == "" {
			state = string(Refuted)
		}
		return f.Finding, fault.New(fault.BadArg, "finding %s is %s, so it cannot be %s", f.ID, state, verb).
			Hint("`council review` shows where each finding stands")
	}
	err = apply(f)
	return f.Finding, err
}

// SetDismissal dismisses a finding or, with nil, opens it.
func (f *Finding) SetDismissal(dismissal *Dismissal) {
	f.Dismissal, f.DismissalEnded, f.State, f.Blocks = dismissal, "", StateDismissed, false
	if dismissal == nil {
		f.State, f.Blocks = StateOpen, f.Severity.IsBlocker()
	}
}

// EndDismissal opens a dismissed finding, for a cause that the user is told.
func (f *Finding) EndDismissal(cause string) {
	f.SetDismissal(nil)
	f.DismissalEnded = cause
}

// IsHeld reports whether a finding that is yet to be checked blocked in an earlier review, and is not disputed. To call it minor
// does not lift it, or else any edit would be a way to roll the checks until they pass.
func (f Finding) IsHeld() bool { return f.Blocks && !f.AwaitsAnswer() }

// AwaitsAnswer reports whether the finding has a dispute that no checker has answered.
func (f Finding) AwaitsAnswer() bool { return f.Dispute != nil && !f.Dispute.Answered }
