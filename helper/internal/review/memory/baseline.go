package memory

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/record"
)

// describe takes the digests of a change. What a host wrote down beside it is left out, as it is worded anew each time.
func describe(m material.Material, terms string) record.Baseline {
	now := record.Baseline{Diffs: []record.SeenDiff{}}
	var sums, attached []string
	for _, item := range m.Items {
		switch {
		case item.Kind == material.KindDiff:
			seen := seenDiff(item)
			now.Diffs, sums = append(now.Diffs, seen), append(sums, seen.Sum)
		case item.Kind != material.KindNote || item.Path != record.ContextFile:
			attached, sums = append(attached, item.Path), append(sums, Digest(item.Path, item.Text))
		}
	}
	slices.Sort(sums)
	slices.Sort(attached)
	now.Terms, now.Change = Digest(append(attached, terms)...), Digest(sums...)
	return now
}

// seenDiff has a digest for each line of material.List.
func seenDiff(item material.Item) record.SeenDiff {
	texts := []string{item.Path, item.Note}
	var sums []lineSum
	for _, line := range material.List(item).Lines {
		if line.Number == 0 && strings.HasPrefix(line.Text, "@@ ") {
			_, line.Text, _ = strings.Cut(line.Text, " @@") // the numbers move with every edit above
		}
		texts, sums = append(texts, line.Sign+line.Text), append(sums, sumOf(line.Sign+line.Text))
	}
	return record.SeenDiff{Path: item.Path, Sum: Digest(texts...), Lines: pack(sums)}
}

// progress is how the diff of a file differs from the baseline's.
type progress struct {
	// known is unset if the baseline has no lines of the file, and same is set if the diff is as it was.
	known, same bool
	// lines are those that are new, and those that follow one that is gone. A removed line's number is negative.
	lines []int
	// adds is set if the file has text that it had not.
	adds bool
	// loses is set if, somewhere, more lines of the earlier diff are gone than took their place.
	loses bool
}

// progressOf compares the diff of a file with the one that was reviewed.
func progressOf(item material.Item, now, then record.SeenDiff) progress {
	if now.Sum == then.Sum {
		return progress{known: true, same: true}
	}
	if len(then.Lines) == 0 {
		return progress{adds: true}
	}
	p, lines := progress{known: true}, material.List(item).Lines
	edits, _ := patch.Lines(patch.Compare(asText(then.Lines), asText(now.Lines)))
	had := map[lineSum]bool{}
	for _, sum := range unpack(then.Lines) {
		had[sum] = true
	}
	last := len(lines) - 1
	for last >= 0 && lines[last].Number == 0 {
		last--
	}
	lost := 0
	for i, edit := range edits {
		switch edit.Sign {
		case '-':
			lost++
		case '+':
			lost--
		}
		if !edit.Changed() || i == len(edits)-1 {
			p.loses, lost = p.loses || lost > 0, 0
		}
		if !edit.Changed() || last < 0 {
			continue
		}
		at := min(edit.New-1, last)
		p.adds = p.adds || edit.Sign == '+' && lines[at].Sign == "+" && !had[sumOf("+"+lines[at].Text)]
		for lines[at].Number == 0 {
			at++
		}
		p.lines = append(p.lines, signedNumber(lines[at].Number, lines[at].Removed()))
	}
	slices.Sort(p.lines)
	p.lines = slices.Compact(p.lines)
	p.known = len(p.lines) > 0 // or else what differs is in no line, and the whole file counts as new
	return p
}

func asText(digests record.Digests) string {
	var out strings.Builder
	for _, sum := range unpack(digests) {
		fmt.Fprintf(&out, "%x\n", sum)
	}
	return out.String()
}

func signedNumber(number int, removed bool) int {
	if removed {
		return -number
	}
	return number
}

// isNew reports whether a place has a line that the baseline lacks. A file outside the change has none that it passed.
func isNew(recall *record.Recall, place record.Place) bool {
	lines, known := recall.NewLines[place.Path]
	return !known || slices.ContainsFunc(lines, func(n int) bool {
		n = signedNumber(n, place.Removed)
		return place.Line == 0 || n >= place.Line && n <= max(place.Line, place.EndLine)
	})
}
