package council

import "claude-council/helper/internal/record"

// Result is a protocol's outcome. Its pointers are nil for other protocols, and for a run that stopped early.
// Review is a [ReviewResult], Vote a [VoteResult] and Debate a [DebateResult].
//
// Its fields are Synthesis, Verdict, MinorityReport, Analyses, Deliberation, Review, Decision, Vote, Debate. See
// [record.Result].
type Result = record.Result

// ReviewResult is the result of review and plan.
//
// Its fields are Outcome, Blocked, Progress, Gaps, Findings, DoubtfulNotes, Judges, UnknownJudges, DiagnosticBlocks,
// AvailableCount, TotalCount, Parts, Since, Unchanged, OpenElsewhere, LateNotes. See [record.Review].
type ReviewResult = record.Review

// Outcome is what a review comes to.
type Outcome = record.Outcome

// The outcomes of a review, and the codes of Run.GateExit.
const (
	OutcomeEmpty        = record.OutcomeEmpty
	OutcomeBlock        = record.OutcomeBlock
	OutcomeInconclusive = record.OutcomeInconclusive
	OutcomePass         = record.OutcomePass
	ExitBlocked         = record.ExitBlocked
	ExitUnconfirmed     = record.ExitUnconfirmed
)

// Finding is one problem, merged from the judges' reports of it. Its method Where() gives "path:line".
//
// Its fields are ID, State, New, Back, Dismissal, Dispute, DismissalEnded, Title, Severity, Path, Line, EndLine, Removed, Standing, Blocks, Seats, Excerpt, Code, Fix,
// Replacement, Claims, Checks. See [record.Finding].
type Finding = record.Finding

// The severities and standings of a finding.
const (
	SeverityCritical = record.SeverityCritical
	SeverityHigh     = record.SeverityHigh
	SeverityMedium   = record.SeverityMedium
	SeverityLow      = record.SeverityLow
	Corroborated     = record.Corroborated
	Confirmed        = record.Confirmed
	Unchecked        = record.Unchecked
	Refuted          = record.Refuted
	Minor            = record.Minor
	Ungrounded       = record.Ungrounded
)

// Judge is one seat's part in a review.
//
// Its fields are Seat, Provider, Vendor, Model, Status, Verdict, Reason. See [record.Judge].
type Judge = record.Judge

// JudgeStatus says whether a judge's review counts.
type JudgeStatus = record.JudgeStatus

// The statuses of a judge.
const (
	JudgeOK      = record.JudgeOK
	JudgeUnknown = record.JudgeUnknown
	JudgeUnable  = record.JudgeUnable
	JudgeFailed  = record.JudgeFailed
	JudgeLate    = record.JudgeLate
)

// Deliberation is the result of challenge.
//
// Its fields are Triage, Ruling, Claim. See [record.Deliberation].
type Deliberation = record.Deliberation

// VoteResult is the result of vote.
//
// Its fields are Winners, Lean, Votes, Agreement, Options, Voters. See [record.Vote].
type VoteResult = record.Vote

// DebateResult is the result of debate.
//
// Its fields are Consensus, Rounds, Verdicts, Dissent, Openings, Turns, Stopped. See [record.Debate].
type DebateResult = record.Debate

// Decision is the result of decide.
//
// Its fields are Comparison, Plan, Proposals, Ballots, Unreadable, Tally, OwnVendor, Hearing, Judgement. See [record.Decision].
type Decision = record.Decision
