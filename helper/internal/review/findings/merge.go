package findings

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// leastSimilarity is the similarity at which two claims say the same thing. A wrong merge passes
	// one judge's blocker off as two, whereas a missed one only costs a check, so it errs high.
	leastSimilarity = 0.3
	// leastWhenPlaced is that for two claims that both give a line. They share the name of what is there, whatever they say of it.
	leastWhenPlaced = 0.34
	// leastWhenApart is that for two claims about the same names at distant lines of a file, such as a cause and its effect.
	leastWhenApart = 0.6
	// nearLines is how far apart two judges may put one problem.
	nearLines = 15
	// neighbours is how many claims on each side of it a claim is compared with. Among so many, every pair is.
	neighbours = 100
)

// mergeItem is a claim while it is being merged with others.
type mergeItem struct {
	record.Claim
	words wording
	// names are the identifiers in its title.
	names []string
	// index is its place among all the claims, and group that of its group's first member.
	index, group int
}

// Merge makes one finding of the claims that say the same thing about the same place.
// It joins the most similar first, and never two claims that one judge made apart.
func (e Evidence) Merge(claims []record.Claim) []record.Finding {
	type identity struct {
		seat, title string
		place       record.Place
		severity    record.Severity
	}
	seen := map[identity]bool{}
	var members []*mergeItem
	for _, claim := range claims {
		// The parts of a large change share their context, so a judge may repeat itself.
		if id := (identity{claim.Seat, claim.Title, claim.Place, claim.Severity}); !seen[id] {
			seen[id] = true
			members = append(members, &mergeItem{claim, e.wordingOf(claim), namesIn(claim.Title), len(members), len(members)})
		}
	}
	groups := make([][]*mergeItem, len(members))
	for i, m := range members {
		groups[i] = []*mergeItem{m}
	}
	for _, pair := range similarPairs(members) {
		a, b := min(pair.a.group, pair.b.group), max(pair.a.group, pair.b.group)
		if a != b && canJoin(groups[a], groups[b]) {
			for _, m := range groups[b] {
				m.group = a
			}
			groups[a], groups[b] = append(groups[a], groups[b]...), nil
		}
	}
	var findings []record.Finding
	for _, group := range groups {
		if len(group) > 0 {
			findings = append(findings, e.findingFrom(group))
		}
	}
	return findings
}

// wordingOf weighs the words of a claim's title, counting less those that its code has too.
func (e Evidence) wordingOf(claim record.Claim) wording {
	code := []string{claim.Path}
	for _, line := range e.linesAround(claim.Place, 0) {
		code = append(code, line.Text)
	}
	return wordsOf(claim.Title).discount(wordsOf(strings.Join(code, " ")))
}

// Similarity is that of the two claims of two findings that are worded most alike, from 0 to 1.
func Similarity(a, b record.Finding) (most float64) {
	weigh := func(f record.Finding) []wording {
		code := wordsOf(f.Path + " " + f.Code)
		return slice.Map(f.Claims, func(c record.Claim) wording { return wordsOf(c.Title).discount(code) })
	}
	others := weigh(b)
	for _, words := range weigh(a) {
		for _, other := range others {
			most = max(most, words.similarity(other))
		}
	}
	return most
}

// pair is two claims that may state the same problem.
type pair struct {
	a, b       *mergeItem
	similarity float64
	distance   int
}

// newPair puts the earlier claim first.
func newPair(a, b *mergeItem, similarity float64) pair {
	if a.index > b.index {
		a, b = b, a
	}
	return pair{a, b, similarity, Distance(a.Place, b.Place)}
}

// similarPairs lists the most similar first. So that the work is linear, it compares only neighbours in two
// orders: by place, and by title with the blockers first, which no flood of notes can then keep apart.
func similarPairs(members []*mergeItem) (pairs []pair) {
	byPlace := slices.SortedStableFunc(slices.Values(members), func(a, b *mergeItem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
	})
	// Both of a blocker's severities rank alike, since judges differ on them.
	rank := func(m *mergeItem) int { return max(m.Severity.Rank(), record.SeverityHigh.Rank()) }
	byTitle := slices.SortedStableFunc(slices.Values(byPlace), func(a, b *mergeItem) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Title, b.Title))
	})
	for _, order := range [][]*mergeItem{byPlace, byTitle} {
		for i, a := range order {
			for _, b := range order[i+1 : min(i+1+neighbours, len(order))] {
				if !compatible(a, b) {
					continue
				}
				placed := a.Line > 0 && b.Line > 0
				if similarity := a.words.similarity(b.words); similarity >= leastWhenPlaced || !placed && similarity >= leastSimilarity || sameMinorPoint(a, b) {
					pairs = append(pairs, newPair(a, b, similarity))
				}
			}
		}
	}
	slices.SortFunc(pairs, func(p, q pair) int {
		if p.similarity != q.similarity {
			return cmp.Compare(q.similarity, p.similarity)
		}
		return cmp.Or(cmp.Compare(p.distance, q.distance), cmp.Compare(p.a.index, q.a.index), cmp.Compare(p.b.index, q.b.index))
	})
	return pairs
}

// compatible reports whether two claims may be merged: they are from different judges, and could be about one piece of code.
func compatible(a, b *mergeItem) bool {
	return a.Seat != b.Seat && (samePlace(a.Place, b.Place) ||
		a.Path == b.Path && sameNames(a.names, b.names) && a.words.similarity(b.words) >= leastWhenApart)
}

// sameMinorPoint reports whether two claims are low notes on one line about the same names. One name is too few, since
// it is often just the function's. Neither claim can block, so a wrong merge costs little.
func sameMinorPoint(a, b *mergeItem) bool {
	return a.Severity == record.SeverityLow && b.Severity == record.SeverityLow && a.Line > 0 && a.Place == b.Place &&
		min(len(slice.Unique(a.names)), len(slice.Unique(b.names))) > 1 && sameNames(a.names, b.names)
}

// samePlace reports whether two places could be the same. A missing path or line fits any.
func samePlace(a, b record.Place) bool {
	return a.Path == "" || b.Path == "" || a.Path == b.Path && (a.Line == 0 || b.Line == 0 || Distance(a, b) <= nearLines)
}

// canJoin reports whether every claim of one group is compatible with every claim of the other.
func canJoin(these, those []*mergeItem) bool {
	return !slices.ContainsFunc(these, func(a *mergeItem) bool {
		return slices.ContainsFunc(those, func(b *mergeItem) bool { return !compatible(a, b) })
	})
}

// findingFrom makes a finding of a group. It takes the title of the most severe claim and, among equals,
// of the one with the best place, then the one most like the others, then the longest.
func (e Evidence) findingFrom(group []*mergeItem) record.Finding {
	slices.SortFunc(group, func(a, b *mergeItem) int { return cmp.Compare(a.index, b.index) })
	var f record.Finding
	typical := map[*mergeItem]float64{}
	for _, m := range group {
		f.Seats = append(f.Seats, m.Seat)
		for _, other := range group {
			if other != m {
				typical[m] += m.words.similarity(other.words)
			}
		}
	}
	slices.SortStableFunc(group, func(a, b *mergeItem) int {
		return cmp.Or(cmp.Compare(a.Severity.Rank(), b.Severity.Rank()), cmp.Compare(placeQuality(b.Claim), placeQuality(a.Claim)),
			cmp.Compare(typical[b], typical[a]), cmp.Compare(len(b.words), len(a.words)))
	})
	for _, m := range group {
		f.Claims = append(f.Claims, m.Claim)
	}
	f.Title, f.Severity = group[0].Title, group[0].Severity
	e.setPlace(&f)
	f.Fix, f.Replacement = fixOf(f), replacementOf(f)
	return f
}

// fixOf is the fix of the claim that gave a finding its title, or else of one at the same line. A fix for another place may be for another fault.
func fixOf(f record.Finding) string {
	for i, claim := range f.Claims {
		if claim.Fix != "" && (i == 0 || claim.Path == f.Path && claim.Line == f.Line) {
			return claim.Fix
		}
	}
	return ""
}

// replacementOf is the corrected line of a claim that quotes the finding's own line, and that gave the finding its fix.
func replacementOf(f record.Finding) string {
	for _, claim := range f.Claims {
		if claim.Replacement != "" && claim.Place == f.Place && claim.Quote == f.Code && claim.Fix == fixOf(f) {
			return claim.Replacement
		}
	}
	return ""
}

// setPlace puts a finding where the claim that gave its title is, and gives it the code there.
// If that claim has no true line, the most precise claim gives the place.
func (e Evidence) setPlace(f *record.Finding) {
	best := f.Claims[0]
	if best.Line == 0 || best.Ungrounded {
		best = slices.MaxFunc(f.Claims, func(a, b record.Claim) int { return cmp.Compare(placeQuality(a), placeQuality(b)) })
	}
	f.Place, f.Excerpt, f.Code = best.Place, e.Excerpt(best.Place), best.Quote
	if lines := e.linesAround(f.Place, 0); f.Code == "" && len(lines) > 0 {
		f.Code = lines[0].Text
	}
	f.Code = text.Clip(strings.TrimSpace(f.Code), excerptWidth)
}

// placeQuality ranks a claim's place, from an invented one to one that a quote confirms.
func placeQuality(c record.Claim) int {
	switch {
	case c.Ungrounded:
		return 0
	case c.Path == "":
		return 1
	case c.Line == 0:
		return 2
	case c.Quote == "":
		return 3
	default:
		return 4
	}
}
