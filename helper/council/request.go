package council

import (
	"claude-council/helper/internal/app"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

// Request is what a council is asked. It has a field for each flag of the protocol commands.
//
// Its fields are Protocol, Question, Providers, Roles, Chair, Local, Members, Access, Named, HostModels, Standing,
// Files, Exclude, Diff, Range, Stdin, Input, Image, AutoContext, NoRedact, Follow, Verbosity, Debate, Agents, Quorum,
// FirstQuorum, Grace, Seed, Budget, BudgetUntrusted, NoCache, Quiet, Output, Format, Async, NoPane, DryRun,
// BrainstormOptions, VoteOptions, DecideOptions, ReviewOptions, PanelOptions, Routed, HostReconciles, Echo, Pull, Post,
// Staged, HostContext, Warnings. See [request.Request].
type Request = request.Request

// ReviewOptions is the part of a Request for review and plan.
//
// Its fields are Base, GateFlags, MinConfidence, NoCrossCheck, MaxParts, Fix, FixRound, AsPlan, Mentioned, Unrecorded,
// Private, Index. See [request.ReviewOptions].
type ReviewOptions = request.ReviewOptions

// GateFlags turn a review's outcome into an exit code, through Run.GateExit.
//
// Its fields are FailOnBlock, FailOnUnknown, Strict. See [request.GateFlags].
type GateFlags = request.GateFlags

// VoteOptions is the part of a Request for vote and debate.
//
// Its fields are Options, Weights, All, MaxRounds, NoParticipate, Transcript, OpensWithoutVerdict. See [request.VoteOptions].
type VoteOptions = request.VoteOptions

// DecideOptions is the part of a Request for decide.
//
// Its fields are Mode, Depth, DebateWhen, Artifacts, Context, Specialist, NamedOnly, FindsOptions. See [request.DecideOptions].
type DecideOptions = request.DecideOptions

// BrainstormOptions is the part of a Request for brainstorm and challenge.
//
// Its fields are Effort, Domain, Verbose, Raw. See [request.BrainstormOptions].
type BrainstormOptions = request.BrainstormOptions

// PanelOptions is the part of a Request for a panel.
//
// Its fields are PanelRoles, Writer, NoTools, Session, Composed. See [request.PanelOptions].
type PanelOptions = request.PanelOptions

// Protocol names a kind of council.
type Protocol = request.Protocol

// The protocols.
const (
	Ask        = request.Ask
	Vote       = request.Vote
	Brainstorm = request.Brainstorm
	Challenge  = request.Challenge
	Debate     = request.Debate
	Decide     = request.Decide
	Review     = request.Review
	Plan       = request.Plan
	Panel      = request.Panel
)

// Flag is a flag by its long name. A switch has the text "true".
//
// Its fields are Name, Text. See [flags.Value].
type Flag = flags.Value

// NextOptions change a run as it is continued.
//
// Its fields are Execution, Budget, Quorum, Again. See [app.NextOptions].
type NextOptions = app.NextOptions

// Submission is a host's reply to a task.
//
// Its fields are Text, Model, Failure, Files. See [record.Submission].
type Submission = record.Submission

// Probe is how hard Check tries the providers.
type Probe = app.Probe

// The probes: by the settings alone, by a request that costs nothing, and by one tiny paid call.
const (
	NoProbe   = app.NoProbe
	FreeProbe = app.FreeProbe
	LiveProbe = app.LiveProbe
)
