package review

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// mostNamed keeps the opening of a report short. The findings themselves follow it.
const mostNamed = 8

// progressLines says what is new, still open, fixed and dismissed. code and plain make untrusted text safe for the format.
func progressLines(review *record.Review, code, plain func(string) string) (lines []string) {
	const elsewhere = "Open elsewhere"
	for _, label := range []string{"New", "Came back", "Still open", elsewhere, "Fixed", "Dismissed"} {
		found := findingsThat(review, func(f record.Finding) bool { return strings.EqualFold(f.Label(), label) })
		if label == elsewhere {
			found = review.OpenElsewhere
		}
		if len(found) == 0 {
			continue
		}
		named := slice.Map(found[:min(len(found), mostNamed)], func(f record.Finding) string {
			about := plain(string(f.Severity))
			if f.Path != "" {
				about += ", " + code(text.Clip(f.Where(), 80))
			}
			if f.Dismissal != nil {
				about += ": " + plain(text.Clip(f.Dismissal.Reason, 160))
			}
			if f.DismissalEnded != "" {
				about += "; its dismissal ended because " + plain(f.DismissalEnded)
			}
			return fmt.Sprintf("%s (%s)", code(f.ID), about)
		})
		if more := len(found) - len(named); more > 0 {
			named = append(named, fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, label+": "+strings.Join(named, ", ")+".")
	}
	return lines
}

// writeClosed adds the findings that are fixed or dismissed, and the blockers that are open outside this review.
func writeClosed(p *view.Page) {
	review := p.Run.Result.Review
	list := func(title string, found []record.Finding, why func(record.Finding) string) {
		p.List(title, slice.Map(found, func(f record.Finding) string { return view.FindingLine(f) + "\n  - " + view.Sentence(why(f)) }))
	}
	list("Fixed", findingsThat(review, func(f record.Finding) bool { return f.State == record.StateFixed }), whyFixed)
	list("Dismissed", findingsThat(review, func(f record.Finding) bool { return f.Dismissal != nil }), func(f record.Finding) string { return f.Dismissal.String() })
	p.List("Open on this branch, in files that were not reviewed", slice.Map(review.OpenElsewhere, view.FindingLine))
}

func whyFixed(f record.Finding) string {
	check, refuted := slice.Find(f.Checks, func(c record.Check) bool { return c.Answer == record.CheckRefuted })
	if !refuted {
		return "Its code is gone."
	}
	return check.Seat + " found that it no longer holds: " + check.Reason
}
