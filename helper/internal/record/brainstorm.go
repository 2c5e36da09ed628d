package record

import "strings"

// The rounds of a brainstorm and a challenge, besides the synthesis.
const (
	DraftRound   = "draft"
	ImproveRound = "improve"
	TriageRound  = "triage"
	AttackRound  = "attack"
	RulingRound  = "ruling"
)

// The rounds that ask --agents adds.
const (
	AnalysisRound = "analysis"
	FollowUpRound = "follow-up"
)

// Deliberation is the result of a challenge, besides its synthesis.
type Deliberation struct {
	// Triage is nil in a light challenge, and where the chair's could not be read.
	Triage *Triage `json:"triage,omitempty"`
	// Ruling is what became of the leader or, in a light challenge, of the obvious answer.
	Ruling Ruling `json:"ruling,omitempty"`
}

// Triage is the chair's first reading of a challenge's drafts.
type Triage struct {
	Consensus Consensus `json:"consensus"`
	// Leader is the letter of the strongest draft, and Seat its author.
	Leader string `json:"leader"`
	Seat   string `json:"seat"`
}

// Consensus is how far a challenge's drafts agree.
type Consensus string

// The values of a triage's CONSENSUS line.
const (
	FullConsensus    Consensus = "full"
	PartialConsensus Consensus = "partial"
	NoConsensus      Consensus = "none"
)

// Ruling is how a challenge ended.
type Ruling string

// The values of the RULING line.
const (
	Survived   Ruling = "SURVIVED"
	Modified   Ruling = "MODIFIED"
	Overturned Ruling = "OVERTURNED"
)

const analystPrefix = "analyst-"

// Analyst is the subagent that judges the answer with a blind label. A task's
// paths hold its seat's id, so that must not give the author away.
func Analyst(label string) Seat {
	return Seat{ID: analystPrefix + strings.ToLower(label), Provider: HostProvider, Billing: InTheHost}
}

// Analysis is a host subagent's judgement of one seat's answer.
type Analysis struct {
	Seat string `json:"seat"`
	// Quality is good, fair or poor.
	Quality string `json:"quality"`
	// Retried is set when the seat answered a further question.
	Retried bool `json:"retried"`
	// Confidence is high, medium or low.
	Confidence         string   `json:"confidence"`
	KeyRecommendations []string `json:"key_recommendations"`
	UniquePerspective  string   `json:"unique_perspective"`
	BlindSpots         string   `json:"blind_spots"`
	// FollowUp is the further question that the subagent had for the seat, if any.
	FollowUp string `json:"follow_up,omitempty"`
}
