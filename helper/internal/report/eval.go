package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/history"
	"claude-council/helper/internal/report/web"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Eval is the result of `council eval`, or of its dry run.
type Eval struct{ *eval.Result }

// Document opens with the answer. The cases of a finished eval are only in the whole report.
func (e Eval) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council eval: %s", view.Plain(e.headline()))
	e.writeAnswer(d)
	e.writeDetails(d)
	return d
}

func (e Eval) writeHTML(w io.Writer) error {
	var answer, details view.Document
	e.writeAnswer(&answer)
	e.writeDetails(&details)
	return web.WriteEval(w, web.Eval{Headline: e.headline(), Answer: answer.Markdown(), Details: details.Markdown(), Scores: e.Scores})
}

func (e Eval) headline() string {
	switch {
	case e.DryRun:
		return "dry run, " + text.Count(len(e.Cases), "case")
	case e.Scores == nil:
		return "no result"
	case e.Recommended != nil && len(e.Rosters) == 1:
		return fmt.Sprintf("%s caught %d of %d", e.Best.Name(), e.Best.Catches.Count, e.Best.Catches.Of)
	case e.Recommended != nil:
		return "use " + strings.Join(e.Recommended.Seats, " and ")
	case e.Best != nil || e.Rosters[0].Catches.Of < eval.LeastRegressions:
		return "too few cases to tell"
	case len(e.indiscriminateSeats()) > 0:
		return "no seat can be recommended"
	default:
		return "no seat caught anything"
	}
}

func (e Eval) writeAnswer(d *view.Document) {
	switch {
	case e.DryRun && len(e.Seats) > 0:
		d.Paragraph("Nobody was called. It would take %s by %s, and likely cost about **%s** if the changes are of ordinary size.",
			text.Count(e.ReviewsLeft, "review"), strings.Join(slice.Map(e.Seats, text.Code), ", "), Dollars(e.LikelyUSD))
	case e.DryRun:
		d.Paragraph("Nobody was called.")
	case e.Scores == nil:
	case e.Recommended != nil && len(e.Rosters) == 1:
		d.Paragraph("%s. To compare it with another seat, add that to `--providers`: only the new seat is asked to review.", summaryOf(*e.Best))
	case e.Recommended != nil:
		d.Paragraph("%s. It is the cheapest roster that is not clearly worse than the best. For your settings:", summaryOf(*e.Recommended))
		d.CodeBlock("", "yaml", e.Setting)
		if e.Recommended != e.Best {
			d.Paragraph("The best did this: %s. The cheaper roster may in truth be up to %.0f percentage points behind; more cases narrow that.", summaryOf(*e.Best), 100*e.Shortfall)
		}
	case e.Best != nil:
		d.Paragraph("No roster is recommended, since these cases could hide a large difference. It takes at least %d regressions, often 40, and enough quiet changes to show that a roster blocks those less often: raise `--cases` if the history has more. So far, %s.",
			eval.LeastRegressions, summaryOf(*e.Best))
	case len(e.indiscriminateSeats()) == 0:
		d.Paragraph("Nothing was caught in %s, so no roster is recommended.", text.Count(e.Rosters[0].Catches.Of, "regression"))
	}
	for _, r := range e.indiscriminateSeats() {
		d.Paragraph("**%s is not recommended, alone or in a roster:** it blocked %d of %s and %d of %s, so it stops good changes about as often as bad ones, as far as these cases show.",
			codeList(r.Seats), r.Alarms.Count, text.Count(r.Alarms.Of, "quiet change"), r.Stops.Count, text.Count(r.Stops.Of, "regression"))
	}
	if e.Scores != nil && e.Recommended != nil && e.Recommended.Alarms.Value >= manyAlarms {
		d.Paragraph("**%s blocked %.0f%% of the quiet changes.** Read those alarms before you let it stop a merge.",
			codeList(e.Recommended.Seats), 100*e.Recommended.Alarms.Value)
	}
	if e.Stopped != "" {
		d.Paragraph("**It stopped early:** %s.", view.Plain(e.Stopped))
	}
}

// manyAlarms is the rate from which even a recommended roster comes with a warning.
const manyAlarms = 0.25

func (e Eval) indiscriminateSeats() []eval.Roster {
	if e.Scores == nil {
		return nil
	}
	return slice.Filter(e.Rosters, func(r eval.Roster) bool { return r.Indiscriminate && len(r.Seats) == 1 })
}

func summaryOf(r eval.Roster) string {
	return fmt.Sprintf("%s caught %d of %s and blocked %d of %s, at %s a review", codeList(r.Seats),
		r.Catches.Count, text.Count(r.Catches.Of, "regression"), r.Alarms.Count, text.Count(r.Alarms.Of, "quiet change"), Dollars(r.USD.Value))
}

func codeList(seats []string) string { return strings.Join(slice.Map(seats, text.Code), " + ") }

func (e Eval) writeDetails(d *view.Document) {
	if e.Scores != nil {
		d.Heading("Seats and rosters")
		d.Table([]string{"Roster", "Catches", "Alarms", "Cost of a review", "Seconds", "Against the best"}, slice.Map(e.Rosters, e.rosterRow))
		d.Paragraph("Brackets hold 95%% intervals. A roster blocks what any of its seats blocked alone. An alarm is a blocked quiet change, and may be a real fault that nobody has fixed.")
	}
	d.Warnings(e.notes())
	d.Detail(!e.DryRun && e.Scores != nil, func() {
		d.Heading("Cases")
		d.Table(slices.Concat([]string{"Change", "Fix", "Found as", "Subject"}, slice.Map(e.Seats, text.Code), []string{"Why an answer is missing"}), slice.Map(e.Cases, e.caseRow))
		d.List("What the seats blocked", slice.NonEmpty(slice.Map(e.Cases, e.blockersIn)...))
	})
}

// blockersIn is a list item with what each seat said of a case and how it was graded, or "" if none blocked it.
func (e Eval) blockersIn(c eval.Case) string {
	const mostShown = 5
	var lines []string
	for _, seat := range e.Seats {
		review := c.Reviews[seat]
		if len(review.Blockers) > 0 {
			lines = append(lines, fmt.Sprintf("  - %s: %s", text.Code(seat), c.Outcome(seat)))
		}
		for i, b := range review.Blockers {
			line := view.Plain(text.Clip(b.Title, 300))
			if b.Where != "" {
				line = text.Code(text.Clip(b.Where, 100)) + " " + line
			}
			if b.Same {
				lines = append(lines, "    - **The fault:** "+line)
			} else if i < mostShown {
				lines = append(lines, "    - Blocker: "+line)
			}
		}
		if review.Grading != "" {
			lines = append(lines, "    - The grader: "+view.Plain(review.Grading))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return fmt.Sprintf("`%.10s` %s\n%s", c.Change, view.Plain(text.Clip(c.Subject, 70)), strings.Join(lines, "\n"))
}

func (e Eval) rosterRow(r eval.Roster) []string {
	share := func(s eval.Share) string {
		if s.Of == 0 {
			return ""
		}
		return fmt.Sprintf("%d of %d (%.0f–%.0f%%)", s.Count, s.Of, 100*s.Low, 100*s.High)
	}
	var standing string
	switch {
	case r.Indiscriminate:
		standing = "ruled out by its alarms"
	case e.Best == nil || len(e.Rosters) == 1:
	case r.Name() == e.Best.Name():
		standing = "the best"
	case r.FewerCatches:
		standing = "clearly fewer catches"
	case r.MoreAlarms:
		standing = "clearly more alarms"
	default:
		standing = "not clearly worse"
	}
	return []string{
		codeList(r.Seats), share(r.Catches), share(r.Alarms),
		withBounds(r.USD, Dollars), withBounds(r.Seconds, func(seconds float64) string { return fmt.Sprintf("%.0f", seconds) }), standing,
	}
}

// withBounds leaves out bounds that say nothing, as those from one review do.
func withBounds(i eval.Interval, format func(float64) string) string {
	if format(i.Low) == format(i.High) {
		return format(i.Value)
	}
	return fmt.Sprintf("%s (%s–%s)", format(i.Value), format(i.Low), format(i.High))
}

func (e Eval) caseRow(c eval.Case) []string {
	fix, kind := "", string(c.Kind)
	if c.Fix != nil {
		if fix = fmt.Sprintf("`%.10s`", *c.Fix); !c.Certain {
			kind += " (weaker)"
		}
	}
	return slices.Concat([]string{fmt.Sprintf("`%.10s`", c.Change), fix, kind, view.Plain(text.Clip(c.Subject, 70))},
		slice.Map(e.Seats, c.Outcome), []string{view.Plain(strings.Join(c.Problems, "; "))})
}

func (e Eval) notes() []string {
	count := func(matches func(eval.Case) bool) int { return len(slice.Filter(e.Cases, matches)) }
	certain, quiet := count(func(c eval.Case) bool { return c.Certain }), count(func(c eval.Case) bool { return c.Kind == history.Quiet })
	notes := []string{
		"If this repository is public, a model may have seen it and its fixes in training, and so do better here than on new code.",
		fmt.Sprintf("The cases: %d certain, %d weaker and %d quiet.", certain, len(e.Cases)-certain-quiet, quiet),
	}
	if certain+quiet < len(e.Cases) {
		notes[1] += " A weaker one was found by blame or was reverted without a reason, so it may hold no fault to catch."
	}
	if failed := slice.Filter(e.Cases, func(c eval.Case) bool { return len(c.Problems) > 0 }); len(failed) > 0 {
		notes = append(notes, fmt.Sprintf("An answer is missing in %s, first this: %s. The same command asks a seat or a grader that failed again.",
			text.Count(len(failed), "case"), text.Code(failed[0].Problems[0])))
	}
	if e.Scores != nil {
		for _, r := range e.Rosters {
			if len(r.Behind) > 0 {
				notes = append(notes, fmt.Sprintf("%s clearly catches less than %s.", codeList(r.Seats), strings.Join(slice.Map(r.Behind, text.Code), " and ")))
			}
		}
	}
	if e.Grader != "" {
		notes = append(notes, fmt.Sprintf("The grader is %s, which sees the fixes and is not told whose findings it grades. All evals of this project have cost %s so far, with grading.", text.Code(e.Grader), Dollars(e.SpentUSD)))
	}
	return append(notes, e.Warnings...)
}
