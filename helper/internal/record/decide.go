package record

import (
	"slices"

	"claude-council/helper/internal/decide/tally"
)

// The names of decide's rounds.
const (
	// SpecialistRound has the chair name a deep council's specialist, if nobody else did.
	SpecialistRound = "specialist"
	AdviseRound     = "advise"
	ScoreRound      = "score"
	ArgueRound      = "argue"
	RescoreRound    = "rescore"
	VerdictRound    = "verdict"
)

// RetryStep is the suffix of the step of a call that repeats a failed one.
const RetryStep = "retry"

// PageFile is the HTML report that --artifacts asks for.
const PageFile = "report.html"

// Decision is the result of decide. A run that stopped early has only its first parts.
type Decision struct {
	// Comparison takes the place of Proposals if the user gave options.
	Comparison *Comparison `json:"comparison,omitempty"`
	// Plan is what was announced before the first call.
	Plan      string         `json:"plan,omitempty"`
	Proposals []Proposal     `json:"proposals,omitempty"`
	Ballots   []tally.Ballot `json:"reviews,omitempty"`
	// Unreadable lists the seats whose cases, ballot or verdict could not be read.
	Unreadable []string `json:"unreadable_seats,omitempty"`
	// Tally is the reviewers' count, which a debate never changes.
	Tally *tally.Tally `json:"tally,omitempty"`
	// OwnVendor shows how reviewers scored proposals from their own maker's models.
	OwnVendor []OwnVendorRating `json:"own_vendor,omitempty"`
	Hearing   *Hearing          `json:"debate,omitempty"`
	// Judgement holds the parts of Result.Verdict.
	Judgement *Judgement `json:"judgement,omitempty"`
}

// Proposal ties a blind letter to the advisor behind it.
type Proposal struct {
	ID   string `json:"id"`
	Seat string `json:"seat"`
	Lens string `json:"lens"`
	// Call is the id of the call that holds its text.
	Call string `json:"call"`
	// Position is its opening line.
	Position string `json:"position"`
}

// OwnVendorRating compares how a reviewer scored its own vendor's proposals with how other vendors' reviewers did.
type OwnVendorRating struct {
	Reviewer string `json:"reviewer"`
	Vendor   string `json:"vendor"`
	// Own is the reviewer's score, and Peers that of other vendors' reviewers, if there were any.
	Own   float64 `json:"own"`
	Peers float64 `json:"peers,omitempty"`
}

// Hearing is the debate that a doubtful tally triggers. If none was held, it only lists the triggers.
type Hearing struct {
	Triggers []tally.Trigger `json:"triggers"`
	Doubts   []tally.Doubt   `json:"doubts,omitempty"`
	Held     bool            `json:"held"`

	Concessions []Concession     `json:"concessions,omitempty"`
	Unresolved  []string         `json:"unresolved,omitempty"`
	Revisions   []tally.Revision `json:"revisions,omitempty"`
	// Tally is the count with the revisions, if there are any.
	Tally *tally.Tally `json:"tally,omitempty"`
}

// Concession is a point about a proposal that one side of a debate gave up.
type Concession struct {
	Proposal string `json:"proposal"`
	Point    string `json:"point"`
}

// Judgement is the chair's verdict on a decision.
type Judgement struct {
	Chair string `json:"chair"`
	// Choice is the proposal that the decision follows, or "" if it follows none.
	Choice      string   `json:"choice"`
	Decision    string   `json:"decision"`
	Reasons     []string `json:"reasons"`
	FirstAction string   `json:"first_action"`
	WouldChange []string `json:"would_change"`
	// Premise is what the decision rests on that nobody could test.
	Premise string `json:"premise,omitempty"`
	// OverrideReason is given exactly when the choice is not the tally's winner.
	OverrideReason string `json:"override_reason,omitempty"`
	// Agreeing lists the proposals that, by the chair's reading, recommend the same course as the decision.
	Agreeing []string `json:"agreeing,omitempty"`
}

// FinalTally is the count that the chair saw: the debate's, or else the reviewers'. It may be nil.
func (d *Decision) FinalTally() *tally.Tally {
	if d.Hearing != nil && d.Hearing.Tally != nil {
		return d.Hearing.Tally
	}
	return d.Tally
}

// Proposal finds a proposal by its letter.
func (d *Decision) Proposal(id string) Proposal {
	if i := slices.IndexFunc(d.Proposals, func(p Proposal) bool { return p.ID == id }); i >= 0 {
		return d.Proposals[i]
	}
	return Proposal{ID: id}
}
