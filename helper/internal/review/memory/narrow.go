package memory

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// margin is how many lines of a diff are sent on each side of one that is new, or has a finding to check.
const margin = 12

// itemsToSend marks what is new in each diff. With narrow set, it leaves out what is neither new nor needed for a check.
func (r *recaller) itemsToSend(narrow bool) (items []material.Item) {
	due := slice.Filter(r.Carried, func(c record.Carried) bool { return c.Due })
	for _, item := range r.material.Items {
		p := r.progress[item.Path]
		if item.Kind != material.KindDiff || !p.known {
			items = append(items, item)
			continue
		}
		wanted, whole := slices.Clone(p.lines), !narrow || p.loses
		for _, c := range due {
			isOwnFile := c.Path == item.Path
			// A finding outside the change was caused by some line of it, and nothing says which.
			whole = whole || isOwnFile && c.Line == 0 || !r.inChange(c.Path) && slices.Contains(c.Causes, item.Path)
			if isOwnFile {
				wanted = append(wanted, signedNumber(c.Line, c.Removed))
			}
		}
		note := "An earlier review covered this diff, and nothing in it is new."
		if !p.same {
			note = "An earlier review covered this diff. Since then it was edited at " + listLines(p.lines) + "."
		}
		if p.loses {
			note += " Some of its lines were taken out there or above, and cannot be shown. What passed may have relied on them, as on a guard, so judge all of this diff again."
		}
		if !whole {
			narrowed, found := around(item.Text, wanted)
			if !found {
				continue
			}
			if len(narrowed) < len(item.Text) {
				item.Text, note = narrowed, note+" Only some of it is shown."
			}
		}
		item.Note = strings.TrimSpace(item.Note + " " + note)
		items = append(items, item)
	}
	return items
}

// around keeps the lines of a diff that are within the margin of a wanted one. It reports false if there are none.
func around(diff string, wanted []int) (string, bool) {
	header, hunks := patch.Cut(diff)
	lines, plain := patch.Lines(hunks)
	if !plain {
		return diff, len(wanted) > 0
	}
	slices.Sort(wanted)
	keep := make([]bool, len(lines))
	for i, line := range lines {
		number := line.New
		if line.Sign == '-' {
			number = -line.Old
		}
		if _, isWanted := slices.BinarySearch(wanted, number); isWanted {
			for near := max(i-margin, 0); near <= min(i+margin, len(lines)-1); near++ {
				keep[near] = true
			}
		}
	}
	// Written anew, hunks lose their headings and the mark of a missing line end.
	if !slices.Contains(keep, false) || keep[len(keep)-1] && strings.Contains(hunks, "\n\\") {
		return diff, true
	}
	var kept []patch.Line
	for i, line := range lines {
		if keep[i] {
			kept = append(kept, line)
		}
	}
	return header + patch.Join(kept), len(kept) > 0
}

// listLines writes sorted, signed line numbers as ranges.
func listLines(numbers []int) string {
	const mostRanges = 20
	var ranges []string
	for len(numbers) > 0 && len(ranges) < mostRanges {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		first, last, kind := numbers[0], numbers[n-1], "line"
		if first < 0 {
			first, last, kind = -last, -first, "removed line"
		}
		if numbers = numbers[n:]; n == 1 {
			ranges = append(ranges, fmt.Sprintf("%s %d", kind, first))
		} else {
			ranges = append(ranges, fmt.Sprintf("%ss %d-%d", kind, first, last))
		}
	}
	if len(numbers) > 0 {
		ranges = append(ranges, "and further down")
	}
	return strings.Join(ranges, ", ")
}
