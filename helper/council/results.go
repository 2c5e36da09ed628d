package council

import (
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/tally"
)

//revive:disable:exported Each alias is documented where its type is defined.

// The result of review and plan.
type (
	ReviewResult = record.Review
	Outcome      = record.Outcome
	Finding      = record.Finding
	Severity     = record.Severity
	Place        = record.Place
	Standing     = record.Standing
	Claim        = record.Claim
	Check        = record.Check
	CheckAnswer  = record.CheckAnswer
	Judge        = record.Judge
	JudgeStatus  = record.JudgeStatus
)

// The outcomes of a review, and the codes of Run.GateExit.
const (
	OutcomeEmpty        = record.OutcomeEmpty
	OutcomeBlock        = record.OutcomeBlock
	OutcomeInconclusive = record.OutcomeInconclusive
	OutcomePass         = record.OutcomePass
	ExitBlocked         = record.ExitBlocked
	ExitUnconfirmed     = record.ExitUnconfirmed
)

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
	Ungrounded       = record.Ungrounded
)

// The statuses of a judge.
const (
	JudgeOK      = record.JudgeOK
	JudgeUnknown = record.JudgeUnknown
	JudgeUnable  = record.JudgeUnable
	JudgeFailed  = record.JudgeFailed
	JudgeLate    = record.JudgeLate
)

// The results of vote and debate.
type (
	VoteResult   = record.Vote
	VoteCount    = record.VoteCount
	VoteOption   = record.VoteOption
	SeatVote     = record.SeatVote
	DebateResult = record.Debate
	Stance       = record.Stance
	DebateTurn   = record.DebateTurn
)

// The results of challenge and of ask --agents.
type (
	Deliberation = record.Deliberation
	Triage       = record.Triage
	Consensus    = record.Consensus
	Ruling       = record.Ruling
	Analysis     = record.Analysis
)

// The result of decide.
type (
	Decision         = record.Decision
	Proposal         = record.Proposal
	OwnVendorRating  = record.OwnVendorRating
	Hearing          = record.Hearing
	Concession       = record.Concession
	Judgement        = record.Judgement
	Ballot           = tally.Ballot
	Assessment       = tally.Assessment
	Risk             = tally.Risk
	RiskSeverity     = tally.Severity
	BallotClaim      = tally.Claim
	Dissent          = tally.Dissent
	Tally            = tally.Tally
	ProposalStanding = tally.Standing
	Dimension        = tally.Dimension
	Stability        = tally.Stability
	DisputedRisk     = tally.DisputedRisk
	Trigger          = tally.Trigger
	Doubt            = tally.Doubt
	Revision         = tally.Revision
)
