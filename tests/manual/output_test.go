package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// elision stands for lines that are left out, or at the end of a line for the rest of it.
const elision = "…"

// varying matches what differs from one run to the next: times, ports, and the padding that follows their width.
var varying = regexp.MustCompile(`\d{8}T\d+Z|\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?|\b\d\d:\d\d(?::\d\d)?\b|\b\d+(?:\.\d+)? ?m?s\b|seconds"?: [\d.e-]+|127\.0\.0\.1:\d+|\s+|─+`)

func sameLine(shown, printed string) bool {
	shown, printed = varying.ReplaceAllString(shown+" ", "\x00"), varying.ReplaceAllString(printed+" ", "\x00")
	start, cut := strings.CutSuffix(shown, elision+"\x00")
	return shown == printed || cut && strings.HasPrefix(printed, start)
}

// distance is 0 for the same line, and nearer to 1 the fewer words two lines share.
func distance(shown, printed string) float64 {
	if sameLine(shown, printed) {
		return 0
	}
	a, b := strings.Fields(shown), strings.Fields(printed)
	shared := len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
	return 0.9 - 0.8*float64(shared)/float64(max(len(a), len(b), 1))
}

// revise returns the lines that are nearest to those shown, keep their elisions, and are true of what was printed.
func revise(shown, printed []string) []string {
	type revision struct {
		cost  float64
		lines []string
	}
	extend := func(r revision, cost float64, lines ...string) revision {
		return revision{r.cost + cost, slices.Concat(r.lines, lines)}
	}
	// best[j] is the cheapest way to account for printed[:j] with the shown lines so far.
	best := make([]revision, len(printed)+1)
	for j := range best {
		best[j] = revision{0.5 * float64(j), printed[:j]}
	}
	for _, line := range shown {
		elides := strings.TrimSpace(line) == elision
		next := make([]revision, len(best))
		for j := range next {
			if next[j] = extend(best[j], 1); elides {
				next[j] = extend(best[j], 0, line)
			}
			if j == 0 {
				continue
			}
			ways := []revision{next[j], next[j-1]}
			if !elides {
				d, text := distance(line, printed[j-1]), printed[j-1]
				if d == 0 && strings.HasSuffix(line, elision) {
					text = line
				}
				ways = []revision{extend(best[j-1], d, text), next[j], extend(next[j-1], 0.5, printed[j-1])}
			}
			for i, way := range ways {
				if i == 0 || way.cost < next[j].cost {
					next[j] = way
				}
			}
		}
		best = next
	}
	// Mixing old lines with new would leave a table ragged, so it is all or none.
	if revised := best[len(printed)].lines; !slices.EqualFunc(shown, revised, sameLine) {
		return revised
	}
	return shown
}

func TestRevisingAnOutput(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ shown, printed, want string }{
		{"", "a|b", "a|b"},
		{"a|b", "a|c|b", "a|c|b"},
		{"a|b|c", "a|c", "a|c"},
		{"a|…", "a", "a|…"},
		{"a|…|d|…", "a|b|c|d|e", "a|…|d|…"},
		{"a|…|cost is $1|…", "a|b|cost is $2|e", "a|…|cost is $2|…"},
		{"a|…|d", "a|b|d|e", "a|…|d|e"},
		{"took 4.1 s|one tw…", "took 12.0 s|one two", "took 4.1 s|one tw…"},
		{"one tw…", "one three", "one three"},
		{"a  1|b  2", "a    1|bcd  2", "a    1|bcd  2"},
		{"3 seats", "2 seats", "2 seats"},
	} {
		split := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '|' }) }
		if got := strings.Join(revise(split(c.shown), split(c.printed)), "|"); got != c.want {
			t.Errorf("%q for %q became %q, want %q", c.shown, c.printed, got, c.want)
		}
	}
}
