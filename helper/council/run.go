package council

import (
	"claude-council/helper/internal/app"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
)

// Run is the record of one council, as in run.json. Its method GateExit(GateFlags) gives a review's exit code.
//
// Its fields are Format, ID, Dir, Protocol, Status, Independence, Execution, Error, Question, StartedAt, Seconds,
// Seats, Material, Calls, Tasks, Result, Warnings, Pull, Reviewed, Follows, LookUps, Saw, Unfinished, Retries, Superseded, BudgetNeeded, Outputs, Unreported,
// Request, Chair, Seed, Key, Rounds, Revision, Version. See [record.Run].
type Run = record.Run

// Status is how far a run has come.
type Status = record.Status

// The statuses of a run.
const (
	Completed   = record.Completed
	Partial     = record.Partial
	Failed      = record.Failed
	Cancelled   = record.Cancelled
	Interrupted = record.Interrupted
	Waiting     = record.Waiting
	Running     = record.Running
)

// Seat is a provider, a model and perhaps a role.
//
// Its fields are ID, Provider, Display, Model, DefaultModel, Effort, Vendor, VendorFixed, Tier, Role, Billing,
// FallbackModels, ChairModels. See [record.Seat].
type Seat = record.Seat

// Call is one prompt to one seat, and what came of it.
//
// Its fields are ID, Number, Round, Seat, Step, Part, Provider, Vendor, Effort, Role, Chair, Status, Text, Model, Cut,
// Sources, Usage, WithoutImage, Fallback, Notes, Cached, Payer, Capped, Unconfirmed, ModelUnverified, Offset,
// CutAtTokens, Reserved, Seconds, Error, Attempts, Shown. See [record.Call].
type Call = record.Call

// The statuses of a call.
const (
	CallOK     = record.OK
	CallCut    = record.Cut
	CallFailed = record.CallFailed
	CallLate   = record.Late
)

// Task is a call that the host has to make.
//
// Its fields are ID, For, Seat, Model, Prompt, Reply, Attempts. See [record.Task].
type Task = record.Task

// Event is something that happened in a run.
//
// Its fields are Time, Type, Dir, Call, Round, Seat, Model, Chair, Status, Cached, Seconds, Detail, Shown. See
// [record.Event].
type Event = record.Event

// Error is a failure with a stable code and a next step.
//
// Its fields are Code, Message, Help. See [fault.Error].
type Error = fault.Error

// Preview is what a run would send, and to whom.
//
// Its fields are DryRun, Protocol, Question, Round, Seats, Chair, Prompts, Fallbacks, Material, Saw, LeastCalls, MostCalls, Estimate,
// Warnings, Post. See [report.Preview].
type Preview = report.Preview

// Destination is a seat, and where its prompts would go.
//
// Its fields are Seat, Provider, Model, Address, Fallback, ByHost, Problem. See [app.Destination].
type Destination = app.Destination

// Listing is the project's runs, newest first.
//
// Its fields are Search, Runs. See [report.Listing].
type Listing = report.Listing

// Stats is how each model has done in the project's runs.
//
// Its fields are Runs, Models, Pairs. See [report.Stats].
type Stats = report.Stats

// Checkup is the health of every provider.
//
// Its fields are Providers, Roster, Live, Host, ConfigFile, Version, CatalogDate, Warnings, GateOn. See [report.Checkup].
type Checkup = report.Checkup
