package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// muchWeaker is the gap in tiers from which a seat does a council more harm than good.
const muchWeaker = 2

// ByStrength orders seats from the strongest. A seat of unknown strength keeps its place, but comes before any small model.
func ByStrength(seats []record.Seat) []record.Seat {
	isSmall := func(s record.Seat) bool { return s.Tier == catalog.SmallTier }
	ordered := slices.DeleteFunc(slices.Clone(seats), isSmall)
	ranked := slice.Filter(ordered, func(s record.Seat) bool { return s.Tier != 0 })
	slices.SortStableFunc(ranked, func(a, b record.Seat) int { return cmp.Compare(a.Tier, b.Tier) })
	for i := range ordered {
		if ordered[i].Tier != 0 {
			ordered[i], ranked = ranked[0], ranked[1:]
		}
	}
	return append(ordered, slice.Filter(seats, isSmall)...)
}

// passOverWeak unseats the models that were only found, and are much weaker than the strongest. A ranked one stays
// where the protocol would be short of seats without it, and a small one only where the user's quorum would be.
// A model of unknown strength stays, and unseats nobody.
func passOverWeak(candidates []*Candidate, least, quorum int) {
	strongest, seated := record.Seat{Tier: catalog.SmallTier}, 0
	for _, c := range candidates {
		seated += len(c.Seats)
		for _, seat := range c.Seats {
			if seat.Tier != 0 && seat.Tier < strongest.Tier {
				strongest = seat
			}
		}
	}
	for tier, keep := catalog.SmallTier, quorum; tier >= strongest.Tier+muchWeaker; tier, keep = tier-1, max(least, quorum) {
		for _, c := range slices.Backward(candidates) {
			for i, seat := range slices.Backward(c.Seats) {
				if seat.Tier == tier && c.Seat.DefaultModel && seated > keep {
					c.Seats, c.passedOver = slices.Delete(c.Seats, i, i+1), slices.Insert(c.passedOver, 0, seat)
					seated--
				}
			}
			if len(c.Seats) == 0 {
				c.LeftOut = "much weaker than " + strongest.Provider
			}
		}
	}
}

// passedOverNote says which models were too weak for a seat, and how to seat them.
func passedOverNote(seats, passedOver []record.Seat) string {
	specs := slice.Map(passedOver, Spec)
	return fmt.Sprintf("Passed over as much weaker than the other seats: %s. To seat everyone, use %s.",
		text.Code(strings.Join(specs, ", ")), text.Code("--providers "+strings.Join(append(slice.Map(seats, Spec), specs...), ",")))
}
