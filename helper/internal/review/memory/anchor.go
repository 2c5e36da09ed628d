package memory

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/text"
)

const (
	// mostLines bounds the lines of an anchor, and neighbours those on each side of it.
	mostLines  = 16
	neighbours = 3
	// codeWidth is that of a finding's code.
	codeWidth = 200
	// distinctBytes is the length from which a line that a file has once needs no neighbour to be recognised.
	distinctBytes = 12
)

// anchorIn takes the anchor of a place from the first item that shows it.
func anchorIn(items []material.Item, place record.Place) (anchor record.Anchor, found bool) {
	for _, item := range items {
		if item.Path != place.Path || place.Line == 0 {
			continue
		}
		s := sideOf(item, place.Removed)
		if from, to, ok := s.span(place); ok {
			before, after := s.around(from, to)
			return record.Anchor{
				Lines: pack(s.sums[from:to]), Before: pack(before), After: pack(after),
				Lead: pack(s.lead(from, neighbours)), Headings: pack(s.lead(from, 0)), Was: pack(textBefore(item, s.lines[from])),
			}, true
		}
	}
	return anchor, false
}

// anchorInFile takes an anchor from a finding's file, unless that has been edited there since. Without one, the finding is known by its code alone.
func anchorInFile(f record.Finding, find findings.FileFinder) (anchor record.Anchor) {
	if find == nil || f.Removed {
		return anchor
	}
	file, _ := find(f.Path)
	s := sideOf(file, false)
	if from, _, ok := s.span(f.Place); ok && strings.Contains(squeeze(s.lines[from].Text), quoteOf(f)) {
		anchor, _ = anchorIn([]material.Item{file}, f.Place)
	}
	return anchor
}

// quoteOf is what a finding's line holds, which may be only a part of it.
func quoteOf(f record.Finding) string { return squeeze(strings.TrimSuffix(f.Code, "…")) }

// textBefore returns the old text of the edit that is nearest to a line of a diff, with the lines around it.
func textBefore(item material.Item, line material.Line) []lineSum {
	if item.Kind != material.KindDiff {
		return nil
	}
	lines := material.List(item).Lines
	isEdit := func(i int) bool { return i >= 0 && i < len(lines) && (lines[i].Sign == "+" || lines[i].Removed()) }
	at := slices.Index(lines, line)
	for _, step := range []int{0, -1, 1, -2, 2, -3, 3} {
		if !isEdit(at + step) {
			continue
		}
		from, to := at+step, at+step
		for isEdit(from - 1) {
			from--
		}
		for isEdit(to) {
			to++
		}
		var old side
		for i := from - neighbours; i < to+neighbours; i++ {
			if i < 0 || i >= len(lines) {
				old.add(material.Line{})
			} else if lines[i].Sign != "+" {
				old.add(lines[i])
			}
		}
		if len(old.sums) > 1 && len(old.sums) <= 2*mostLines {
			return old.sums
		}
		break
	}
	return nil
}

// fit is how well a place matches an anchor.
type fit int

const (
	// nowhere means that nothing resembles the lines.
	nowhere fit = iota
	// resembles is a guess from some of the neighbours, and the words of the line.
	resembles
	// reworded lines have other text between the same neighbours.
	reworded
	intact
)

// site is where a finding's lines are now.
type site struct {
	fit      fit
	side     side
	from, to int
	score    float64
	// sameLead is set if intact lines still have all of their anchor's lead.
	sameLead bool
}

func (s site) line() material.Line { return s.side.lines[s.from] }

// isInItsBlock reports whether intact lines still have their lead, or are at the top level, of which a file has only one.
func (s site) isInItsBlock() bool { return s.sameLead || s.fit == intact && indentOf(s.line()) == 0 }

// locate finds a finding's lines in one version of a file.
func locate(f record.Remembered, s side) site {
	want, before, after := unpack(f.Anchor.Lines), unpack(f.Anchor.Before), unpack(f.Anchor.After)
	quote, words := quoteOf(f.Finding), wordsIn(f.Code)
	best, copies := map[fit]site{}, 0
	for from, line := range s.lines {
		if line.Number == 0 || line.Removed() != f.Removed {
			continue
		}
		here := site{fit: resembles, side: s, from: from, to: min(from+max(len(want), 1), len(s.sums)-1)}
		above, below := s.around(here.from, here.to)
		here.score = agreement(before, above) + agreement(after, below)
		switch {
		case len(want) > 0 && slices.Equal(s.sums[from:here.to], want), len(want) == 0 && quote != "" && strings.Contains(squeeze(line.Text), quote):
			here.fit, here.sameLead = intact, hasAll(s.lead(from, len(s.lines)), f.Anchor.Lead)
			copies++
		case here.score >= 4 && startAlike(before, above) && startAlike(after, below):
			here.fit = reworded
		default:
			here.score += 8 * overlap(words, wordsIn(line.Text))
		}
		distance := func(s site) int { return max(s.line().Number-f.Line, f.Line-s.line().Number) }
		other, ok := best[here.fit]
		isCloser := ok && cmp.Or(cmp.Compare(here.score, other.score), cmp.Compare(distance(other), distance(here))) > 0
		if !ok || here.sameLead && !other.sameLead || here.sameLead == other.sameLead && isCloser {
			best[here.fit] = here
		}
	}
	same, edited := best[intact], best[reworded]
	recognised := same.score >= 2 || len(want) == 0 || copies == 1 && (len(want) > 1 || len(quote) >= distinctBytes || same.isInItsBlock())
	isPushedDown := false // by a new line, which has taken its place
	if same.sameLead && len(f.Anchor.Lead) > 0 && same.from > edited.from {
		_, below := s.around(same.from, same.to)
		isPushedDown = startAlike(after, below)
	}
	switch {
	case edited.score > same.score+2 && !isPushedDown: // a copy of the line elsewhere is not the line
		return edited
	case copies > 0 && recognised:
		return same
	case edited.fit == reworded:
		return edited
	case best[resembles].score >= 5:
		return best[resembles]
	default:
		return site{}
	}
}

// agreement counts each neighbour that is still near, and twice if it is in its old position.
func agreement(then, now []lineSum) (score float64) {
	for i, sum := range then {
		if i < len(now) && now[i] == sum {
			score += 2
		} else if slices.Contains(now, sum) {
			score++
		}
	}
	return score
}

func startAlike(then, now []lineSum) bool {
	return len(then) == 0 || len(now) > 0 && then[0] == now[0]
}

var word = text.Pattern(`[\pL\pN_]+`)

func wordsIn(code string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word().FindAllString(text.Head(code, codeWidth), -1))))
}

// overlap is the share of their words that two lines have in common.
func overlap(a, b []string) float64 {
	shared := 0
	for _, w := range a {
		if slices.Contains(b, w) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
