package report

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// These limits keep a summary far below 1 MiB, from which GitHub drops it.
const (
	mostSummaryItems = 100
	summaryItemBytes = 1500
)

// JobSummary is the Markdown for the page of a CI job: a heading, what went wrong, and the review's findings.
// Either of run and failure may be nil. Nothing in it can mention, link or show a picture.
func JobSummary(heading string, run *record.Run, failure *fault.Error) string {
	var page strings.Builder
	inert := func(s string) string { return markdown.InertLine(text.Clip(s, summaryItemBytes)) }
	list := func(title string, items []view.Annotation) {
		if len(items) > 0 {
			fmt.Fprintf(&page, "\n### %s\n\n", title)
		}
		for _, a := range items[:min(len(items), mostSummaryItems)] {
			lines := strings.Split(text.Clip(a.Message, summaryItemBytes), "\n")
			if a.Place.Path != "" {
				lines[0] = a.Place.Where() + ": " + lines[0]
			}
			bullet := "- "
			for _, line := range lines {
				page.WriteString(bullet + inert(line) + "\n")
				bullet = "  - "
			}
		}
		if more := len(items) - mostSummaryItems; more > 0 {
			fmt.Fprintf(&page, "- and %d more, which the run's report has\n", more)
		}
	}
	fmt.Fprintf(&page, "## %s\n", heading)
	if failure != nil {
		fmt.Fprintf(&page, "\n**Error:** %s\n\n**Help:** %s\n", inert(failure.Message), inert(failure.Help))
	}
	if run == nil {
		return page.String()
	}
	review, _, remarks := annotationsOf(run, RunSubject{Run: run}.outcome())
	fmt.Fprintf(&page, "\n%s\n", inert(strings.TrimPrefix(review.Summary.Message, heading+". ")))
	var blocking, others []view.Annotation
	for _, a := range review.Findings {
		if a.Finding.Blocks {
			blocking = append(blocking, a.Annotation)
		} else {
			others = append(others, a.Annotation)
		}
	}
	list("Blocking", blocking)
	list("Not blocking", others)
	list("Remarks", remarks)
	return page.String()
}
