package review

import (
	"fmt"
	"slices"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
)

// reviewBrief is what the prompts of a review are filled in with.
type reviewBrief struct {
	Key            string
	Plan, OfChange bool
	NeedsPlace     bool
	Part, Parts    int
	Speaker        protocol.Speaker
	// NeedsConfidence is set when --min-confidence has a use for it.
	NeedsConfidence bool
	// Suggests is set for a pull request, where a corrected line can be offered as a suggestion.
	Suggests bool
	// Claims are the findings to check, and Others those that a claim may duplicate.
	Claims, Others []numberedClaim
	Earlier        earlierBrief
}

// HasEarlierClaim reports whether a claim to check comes from an earlier review.
func (b reviewBrief) HasEarlierClaim() bool {
	return slices.ContainsFunc(b.Claims, func(c numberedClaim) bool { return c.Earlier || c.Dispute != nil })
}

// HasHeldClaim reports whether a claim to check is one that the answer minor would not lift.
func (b reviewBrief) HasHeldClaim() bool { return slices.ContainsFunc(b.Claims, numberedClaim.IsHeld) }

// numberedClaim is a finding under the number by which a checker answers it.
type numberedClaim struct {
	Number int
	record.Finding
	// Earlier is set if it stood in an earlier review, and OldCode is its line then, if that has changed.
	Earlier bool
	OldCode string
}

// OtherWordings are the titles of the blockers and medium notes that were merged into the claim. A checker has to refute them too.
func (c numberedClaim) OtherWordings() (titles []string) {
	for _, claim := range c.Claims {
		if claim.Severity != record.SeverityLow && claim.Title != c.Title && !slices.Contains(titles, claim.Title) {
			titles = append(titles, claim.Title)
		}
	}
	return titles
}

// UnshownQuote is a quote that was found at the claim's place, where that is outside the material.
func (c numberedClaim) UnshownQuote() string {
	for _, claim := range c.Claims {
		if c.Excerpt == "" && c.Path != "" && claim.Place == c.Place && claim.Quote != "" {
			return claim.Quote
		}
	}
	return ""
}

// brief is the data for a seat's prompt on one part.
func (r *reviewState) brief(part int, seat record.Seat) reviewBrief {
	return reviewBrief{
		Key: r.Key, Plan: isPlan(r.Request), OfChange: r.materialFacts().OfChange, NeedsPlace: usesLenses(r.Request),
		Part: part, Parts: len(r.contexts), Speaker: r.SpeakerFor(seat), NeedsConfidence: r.Request.LeastConfidence() > 0,
		Earlier: r.earlierBrief(), Suggests: r.Request.Pull != "",
	}
}

// partTurn is a turn on one part of the material, counted from 1.
func (r *reviewState) partTurn(task string, part int, seat record.Seat, claims []numberedClaim, others ...numberedClaim) engine.Turn {
	brief := r.brief(part, seat)
	brief.Claims, brief.Others = claims, others
	turn := r.NewTurn(task, brief)
	r.SetContext(&turn, r.contexts[part-1])
	turn.Seat, turn.Image, turn.Step, turn.Part = seat, true, r.partStep(part), r.partInRound(part)
	if len(claims) > 0 {
		r.narrowToClaims(&turn, part, claims)
	}
	return turn
}

// partStep is the step in a call's id that names its part, or "" if there is only one.
func (r *reviewState) partStep(part int) string {
	if len(r.contexts) == 1 {
		return ""
	}
	return fmt.Sprintf("part%d", part)
}
