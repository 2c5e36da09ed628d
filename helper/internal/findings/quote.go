package findings

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
)

var (
	// gutter is the number and sign that a judge may copy along with a line.
	gutter   = lazy(`^(?:\d+[:|]? +)?[-+]?`)
	ellipsis = lazy(`\.\.\.|…|\\n`)
)

// findQuote returns the places of a quote. It tries the quote as given, and then without what a judge may have added.
func findQuote(listings []material.Listing, quote string) []record.Place {
	plain := gutter().ReplaceAllString(strings.Trim(quote, "\"'“”"), "")
	longest := slices.MaxFunc(ellipsis().Split(plain, -1), func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	var places []record.Place
	for _, form := range slices.Compact([]string{squeeze(quote), squeeze(plain), squeeze(longest)}) {
		// A line that the change keeps or adds comes before its removed twin.
		for _, removed := range []bool{false, true} {
			for _, listing := range listings {
				places = append(places, search(listing, form, removed)...)
			}
		}
		if len(places) > 0 {
			break
		}
	}
	return places
}

// squeeze removes all space, so that indentation and line breaks do not matter.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// search looks in the file as the change leaves it or, for quotes that touch a removed line, as it was.
func search(listing material.Listing, quote string, removed bool) (places []record.Place) {
	if quote == "" {
		return nil
	}
	var joined strings.Builder
	var lines []material.Line
	var ends []int
	for _, line := range listing.Lines {
		if line.Number > 0 && (line.Removed() == removed || line.Sign == " ") {
			joined.WriteString(squeeze(line.Text))
			lines, ends = append(lines, line), append(ends, joined.Len())
		}
	}
	for all, from := joined.String(), 0; ; {
		at := strings.Index(all[from:], quote)
		if at < 0 {
			return places
		}
		first, _ := slices.BinarySearch(ends, from+at+1)
		last, _ := slices.BinarySearch(ends, from+at+len(quote))
		from = ends[first]
		touched := slices.DeleteFunc(slices.Clone(lines[first:last+1]), func(l material.Line) bool { return l.Removed() != removed })
		if len(touched) > 0 {
			place := record.Place{Path: listing.Path, Line: touched[0].Number, Removed: removed}
			if len(touched) > 1 {
				place.EndLine = touched[len(touched)-1].Number
			}
			places = append(places, place)
		}
	}
}
