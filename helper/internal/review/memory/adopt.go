package memory

import (
	"slices"

	"claude-council/helper/internal/record"
)

// leastSameWords is the share of its words that an edited line keeps, if it is to count as the same work.
const leastSameWords = 0.7

// adopt adds to the memory the open blockers of other branches whose code this change has, as after `git switch -c` or
// during a rebase. What the newest memory says of a finding counts, and the branch's own comes before all.
func (r *recaller) adopt() {
	seen := map[string]bool{}
	for _, f := range r.Memory.Findings {
		seen[f.ID] = true
	}
	r.Memory.Findings = slices.Clone(r.Memory.Findings)
	for _, other := range slices.Backward(r.Others) {
		for _, f := range other.Findings {
			if !seen[f.ID] && f.Blocks && r.holds(f) {
				r.Memory.Findings = append(r.Memory.Findings, f)
			}
			seen[f.ID] = true
		}
	}
}

// holds reports whether the change has the very edit that a finding is about.
func (r *recaller) holds(f record.Remembered) bool {
	if f.AsOf == r.Now.Change || r.inChange(f.Path) && f.Anchor.Diff == r.sums[f.Path] {
		return true
	}
	shown := newInDiff
	if f.Removed {
		shown = oldInDiff
	}
	s, ok := r.side(f.Path, shown)
	if !ok || len(f.Anchor.Lines) == 0 {
		return false
	}
	at := locate(f, s)
	isSame := at.isInItsBlock() || at.fit == reworded && overlap(wordsIn(f.Code), wordsIn(at.line().Text)) >= leastSameWords
	return isSame && (at.line().Sign == "+" || at.line().Removed())
}
