package record

// The rounds of a brainstorm and a challenge, besides the synthesis.
const (
	DraftRound   = "draft"
	ImproveRound = "improve"
	TriageRound  = "triage"
	AttackRound  = "attack"
	RulingRound  = "ruling"
)

// Deliberation is the result of a challenge, besides its synthesis.
type Deliberation struct {
	// Triage is nil in a light challenge, and if the chair's reply could not be read.
	Triage *Triage `json:"triage,omitempty"`
	// Ruling says whether the leading draft (in a light challenge, the obvious answer) survived the attacks.
	Ruling Ruling `json:"ruling,omitempty"`
	// Claim says whether the asker's own claim or plan held. It is empty if they only asked a question, or the chair did not say.
	Claim ClaimRuling `json:"claim,omitempty"`
}

// ClaimRuling is what a challenge made of the asker's claim.
type ClaimRuling string

// The values of the CLAIM line.
const (
	ClaimHolds       ClaimRuling = "HOLDS"
	ClaimHoldsInPart ClaimRuling = "PARTLY"
	ClaimFails       ClaimRuling = "FAILS"
)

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
