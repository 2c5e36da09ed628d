// Package memory carries a branch's findings from one review to the next. Recall holds a memory against the new code,
// a Ledger follows its findings through the review, and Next makes the memory that the review leaves. Nothing here reads
// a file or a clock.
package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Digest identifies some texts, in their order.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, s := range texts {
		fmt.Fprintf(hash, "%d:%s", len(s), s)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// lineSum is the digest of one line.
type lineSum uint32

func sumOf(s string) lineSum {
	sum := sha256.Sum256([]byte(s))
	return lineSum(binary.BigEndian.Uint32(sum[:]))
}

func pack(sums []lineSum) (digests record.Digests) {
	for _, sum := range sums {
		digests = binary.BigEndian.AppendUint32(digests, uint32(sum))
	}
	return digests
}

func unpack(digests record.Digests) (sums []lineSum) {
	for ; len(digests) >= 4; digests = digests[4:] {
		sums = append(sums, lineSum(binary.BigEndian.Uint32(digests)))
	}
	return sums
}

// squeeze removes what a formatter may change in a line without changing its code.
func squeeze(s string) string {
	return strings.Join(strings.Fields(strings.TrimSuffix(s, "<CR>")), "")
}

// side is one version of a file, or as much of it as a diff shows, without its blank lines. A line
// with the number and the sum zero stands at each end, and wherever lines are missing.
type side struct {
	lines []material.Line
	sums  []lineSum
}

// sideOf lists an item as the change leaves it or, with old set, as it was.
func sideOf(item material.Item, old bool) (s side) {
	s.add(material.Line{})
	for _, line := range material.List(item).Lines {
		if line.Removed() && !old || line.Sign == "+" && old {
			continue
		}
		s.add(line)
	}
	s.add(material.Line{})
	return s
}

func (s *side) add(line material.Line) {
	switch code := squeeze(line.Text); {
	case line.Number > 0 && code != "":
		s.lines, s.sums = append(s.lines, line), append(s.sums, sumOf(code))
	case line.Number == 0 && (len(s.lines) == 0 || s.lines[len(s.lines)-1].Number > 0):
		s.lines, s.sums = append(s.lines, material.Line{}), append(s.sums, 0)
	}
}

// span finds the lines of a place, of which it takes at most mostLines.
func (s side) span(place record.Place) (from, to int, found bool) {
	covers := func(l material.Line) bool {
		return l.Number > 0 && l.Removed() == place.Removed && l.Number >= place.Line && l.Number <= max(place.Line, place.EndLine)
	}
	if from = slices.IndexFunc(s.lines, covers); from < 0 {
		return 0, 0, false
	}
	for to = from; to-from < mostLines && covers(s.lines[to]); {
		to++
	}
	return from, to, true
}

// around returns the sums on each side of some lines, nearest first.
func (s side) around(from, to int) (before, after []lineSum) {
	for i := from - 1; i >= 0 && len(before) < neighbours && s.sums[i] != 0; i-- {
		before = append(before, s.sums[i])
	}
	for i := to; i < len(s.sums) && len(after) < neighbours && s.sums[i] != 0; i++ {
		after = append(after, s.sums[i])
	}
	return before, after
}

// lead returns the sums of the lines that open the blocks around a line, going by indentation, and of
// at most so many lines above it in its own block. The top level of a file counts as a block.
func (s side) lead(at, most int) (sums []lineSum) {
	const reach = 300
	indent := func(i int) int { return indentOf(s.lines[i]) }
	depth := indent(at)
	for i := at - 1; i >= max(at-reach, 0) && (depth > 0 || most > 0) && s.sums[i] != 0; i-- {
		switch {
		case indent(i) < depth && word().MatchString(s.lines[i].Text): // a lone brace names nothing
			sums, depth, most = append(sums, s.sums[i]), indent(i), 0
		case most > 0:
			sums, most = append(sums, s.sums[i]), most-1
		}
	}
	return sums
}

func indentOf(line material.Line) int {
	return len(line.Text) - len(strings.TrimLeft(line.Text, " \t"))
}

// hasAll reports whether sums holds each of some digests.
func hasAll(sums []lineSum, digests record.Digests) bool {
	return !slices.ContainsFunc(unpack(digests), func(sum lineSum) bool { return !slices.Contains(sums, sum) })
}

// excerpt is the code around a line, with its numbers.
func (s side) excerpt(at int) string {
	const margin = 7
	lines := slices.Clone(s.lines[max(at-margin, 1):min(at+margin+1, len(s.lines)-1)])
	for i := range lines {
		lines[i].Text = text.Clip(lines[i].Text, codeWidth)
	}
	return material.Numbered(lines)
}

// hasRun reports whether sums holds run, which is not empty, in one piece.
func hasRun(sums, run []lineSum) bool {
	for i := 0; len(run) > 0 && i+len(run) <= len(sums); i++ {
		if slices.Equal(sums[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
