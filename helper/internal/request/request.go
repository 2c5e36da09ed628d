// Package request turns the user's words and settings into a typed request.
package request

import (
	"cmp"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
)

// MaxQuestionBytes bounds a question. Longer text belongs in an attachment.
const MaxQuestionBytes = 1 << 20

// Protocol names a kind of council.
type Protocol string

// The protocols. Ask is the default.
const (
	Ask        Protocol = "ask"
	Vote       Protocol = "vote"
	Brainstorm Protocol = "brainstorm"
	Challenge  Protocol = "challenge"
	Debate     Protocol = "debate"
	Decide     Protocol = "decide"
	Review     Protocol = "review"
	Plan       Protocol = "plan"
	Panel      Protocol = "panel"
)

// Verbosity is how long answers should be.
type Verbosity string

// The lengths that --verbosity takes.
const (
	Brief    Verbosity = "brief"
	Standard Verbosity = "standard"
	Detailed Verbosity = "detailed"
)

// The values of Request.Chair that name no seat.
const (
	ChairNone = "none"
	ChairHost = "host"
)

// Request is what a council is asked to do. Each field has the flag of the same
// name, and its zero value is the default. A run keeps its request.
type Request struct {
	Protocol Protocol `json:"-"`
	Question string   `json:"-"`

	// Providers are seats, as provider[:model][@effort].
	Providers []string        `json:"providers,omitempty"`
	Roles     []string        `json:"roles,omitempty"`
	Chair     string          `json:"chair,omitempty"`
	Local     bool            `json:"local,omitempty"`
	Members   int             `json:"members,omitempty"`
	Access    provider.Access `json:"access,omitempty"`
	// Named holds the informal model names in "council with X and Y:". They override Providers.
	Named      []string `json:"named,omitempty"`
	HostModels []string `json:"host_models,omitempty"`
	// Standing are the choices above that came from settings, and not from the command.
	Standing StandingSeats `json:"-"`

	Files []string `json:"files,omitempty" flag:"file"`
	// Exclude holds patterns, as in .gitignore, of paths that are never sent.
	Exclude []string `json:"exclude,omitempty"`
	// Diff attaches changes: those of Range, or else everything uncommitted.
	Diff  bool   `json:"diff,omitempty"`
	Range string `json:"range,omitempty"`
	Stdin bool   `json:"stdin,omitempty"`
	// Input is the text that Stdin attaches.
	Input       []byte `json:"-"`
	Image       string `json:"image,omitempty"`
	AutoContext bool   `json:"auto_context,omitempty"`
	NoRedact    bool   `json:"no_redact,omitempty"`
	Follow      string `json:"follow,omitempty"`

	Verbosity Verbosity `json:"verbosity,omitempty"`
	Debate    bool      `json:"debate,omitempty"`
	Agents    bool      `json:"agents,omitempty"`
	Quorum    int       `json:"quorum,omitempty"`
	// FirstQuorum is the quorum with which the run began, if `next` has changed it since.
	FirstQuorum *int `json:"first_quorum,omitempty"`
	// Grace is nil for the default of ten seconds.
	Grace *time.Duration `json:"grace_ns,omitempty"`
	Seed  *uint64        `json:"-"`
	// Budget is in US dollars, and nil for none.
	Budget *float64 `json:"budget_usd,omitempty"`
	// BudgetUntrusted is set when the user gave no budget, and Budget is that of a file that may have come with the repository.
	BudgetUntrusted bool `json:"-"`
	NoCache         bool `json:"no_cache,omitempty"`

	Quiet  bool   `json:"quiet,omitempty"`
	Output string `json:"output,omitempty"`
	Format string `json:"-"`
	Async  bool   `json:"async,omitempty"`
	NoPane bool   `json:"no_pane,omitempty"`
	DryRun bool   `json:"-"`

	BrainstormOptions
	VoteOptions
	DecideOptions
	ReviewOptions
	PanelOptions

	// Routed is set when the request was parsed from free text, by `council run` or the MCP server.
	Routed bool `json:"routed,omitempty"`
	// HostReconciles is set when the host writes the synthesis, in place of a chair.
	HostReconciles bool `json:"host_reconciles,omitempty"`
	// Echo lists the flags found in the free text, so that the user can see a misreading.
	Echo []string `json:"echo,omitempty"`
	// Pull is the pull or merge request to review: its number or its address. A run has the address.
	Pull string `json:"pull,omitempty"`
	// Post publishes the review there.
	Post bool `json:"post,omitempty"`
	// Staged is the directory that the words were read from, if any. A review's --staged is Index.
	Staged string `json:"-" flag:"-"`
	// HostContext is what the host wrote down for the seats.
	HostContext []byte `json:"-"`
	// Warnings say which settings, flags or input were ignored. The run repeats them.
	Warnings []string `json:"-"`

	// given names the flags that were given, as opposed to settings.
	given []string
	// rosters are the lists of seats that the settings name.
	rosters config.Rosters
	// narrowing is what untrusted files say about the providers, or nil.
	narrowing *narrowing
	// built is nil unless Build made the request.
	built *buildArgs
}

// GracePeriod is how long a round stays open once it has its quorum.
func (r Request) GracePeriod() time.Duration { return *cmp.Or(r.Grace, new(10*time.Second)) }

// PlannedQuorum is the quorum with which the run began. Protocols plan their calls by it,
// so that finished rounds replay unchanged after `next --quorum`.
func (r Request) PlannedQuorum() int { return *cmp.Or(r.FirstQuorum, new(r.Quorum)) }

// HasChair reports whether the run is to have a chair.
func (r Request) HasChair() bool { return !strings.EqualFold(r.Chair, ChairNone) }

// HasAttachment reports whether the user chose any material.
func (r Request) HasAttachment() bool {
	return len(r.Files) > 0 || r.Diff || r.Stdin || r.Follow != ""
}
