package memory

import (
	"cmp"
	"slices"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
)

// The similarities of wording at which a judge is taken to raise a remembered finding again. Sharing its line lowers
// neither, since judges are asked for other faults there. A miss only leaves it to a checker to call the two the same.
const (
	leastNearby    = 0.34
	leastElsewhere = 0.6
)

// The distances in lines that count as nearby. While a finding's lines are intact, a like fault further off is another one.
const (
	nearIntact = 3
	nearEdited = 15
)

// repeat is a new finding that may be a carried one.
type repeat struct {
	found, carried int
	similarity     float64
	onItsLine      bool
}

// Match gives each of the judges' findings that repeats a carried one its id. It reads only what the material
// shows, so it comes before findings.Evidence.Verify.
func (l *Ledger) Match(found []record.Finding) {
	var repeats []repeat
	for i, f := range found {
		for j, c := range l.recall.Carried {
			if f.Path != c.Path && f.Path != "" && c.Path != "" {
				continue
			}
			r := repeat{i, j, findings.Similarity(f, c.Finding), f.Line > 0 && f.Removed == c.Removed && c.Line > 0 && findings.Distance(f.Place, c.Place) == 0}
			isLike, isDismissed := isRepeat(f, c, r), c.State == record.StateDismissed
			if isLike && (!isDismissed || c.AddedAbove && f.Severity.IsBlocker() || f.Severity == record.SeverityLow || hasWordsOf(f, c.Finding)) {
				repeats = append(repeats, r)
			} else if isDismissed && (isLike || f.Line > 0 && findings.Distance(f.Place, c.Place) <= nearIntact) {
				l.besideDismissed = append(l.besideDismissed, f.Title)
			}
		}
	}
	rank := func(r repeat) float64 {
		if r.onItsLine {
			return r.similarity + leastNearby
		}
		return r.similarity
	}
	slices.SortStableFunc(repeats, func(a, b repeat) int { return cmp.Compare(rank(b), rank(a)) })
	for _, r := range repeats {
		c := l.carried[l.recall.Carried[r.carried].ID]
		if found[r.found].ID == "" && (!l.raised[c.ID] || c.State == record.StateDismissed) {
			found[r.found].ID, l.raised[c.ID] = c.ID, true
			if c.AddedAbove && found[r.found].Severity.IsBlocker() {
				c.EndDismissal("a line was added just above it, and a judge then raised it again")
				c.Due = true
				l.carried[c.ID] = c
			}
		}
	}
}

// isRepeat decides whether f is c again. It asks most for a dismissed one, which would otherwise hide another fault.
func isRepeat(f record.Finding, c record.Carried, r repeat) bool {
	isLow, wasLow := f.Severity == record.SeverityLow, c.Severity == record.SeverityLow
	distance := findings.Distance(f.Place, c.Place)
	switch {
	case isLive(c.Remembered) && wasLow && !isLow:
		return false
	case c.Blocks && c.Due && !f.Severity.IsBlocker():
		return false // it may be what a fix has left, which must not keep the blocker from being refuted
	case r.onItsLine:
		return r.similarity >= leastNearby
	case c.State == record.StateDismissed:
		return r.similarity >= leastElsewhere && (f.Line == 0 || c.Line == 0)
	case f.Line == 0 || c.Line == 0:
		return r.similarity >= leastNearby
	case c.Intact:
		return r.similarity >= leastNearby && distance <= nearIntact
	default:
		return r.similarity >= leastElsewhere || r.similarity >= leastNearby && distance <= nearEdited
	}
}
