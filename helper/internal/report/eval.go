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
	return web.WriteEval(w, web.Eval{Headline: e.headline(), Answer: answer.Markdown(), Details: details.Markdown(), Scores: e.Scores, Dollars: Dollars})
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
	case e.Best == nil && e.Rosters[0].Catches.Of >= eval.LeastRegressions:
		return "no seat caught anything"
	default:
		return "too few cases to tell"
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
		d.Paragraph("No roster is recommended, since these cases could hide a large difference. It takes at least %d regressions, and often 40: raise `--cases` if the history has more. So far, %s.",
			eval.LeastRegressions, summaryOf(*e.Best))
	default:
		d.Paragraph("No seat caught any of %s, so no roster is recommended.", text.Count(e.Rosters[0].Catches.Of, "regression"))
	}
	if e.Stopped != "" {
		d.Paragraph("**It stopped early:** %s.", view.Plain(e.Stopped))
	}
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
		d.Table(slices.Concat([]string{"Change", "Fix", "Found as", "Subject"}, slice.Map(e.Seats, text.Code), []string{"Not scored because"}), slice.Map(e.Cases, e.caseRow))
	})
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
		fmt.Sprintf("%s (%s–%s)", Dollars(r.USD.Value), Dollars(r.USD.Low), Dollars(r.USD.High)),
		fmt.Sprintf("%.0f (%.0f–%.0f)", r.Seconds.Value, r.Seconds.Low, r.Seconds.High), standing,
	}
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
		fmt.Sprintf("Of the cases, %d are certain, %d weaker and %d quiet.", certain, len(e.Cases)-certain-quiet, quiet),
	}
	if certain+quiet < len(e.Cases) {
		notes[1] += " A weaker one was found by blame or was reverted without a reason, so it may hold no fault to catch."
	}
	if failed := count(func(c eval.Case) bool { return len(c.Problems) > 0 }); failed > 0 {
		notes = append(notes, fmt.Sprintf("An answer is missing in %s; `--format markdown` says why. The same command asks a seat that failed again.", text.Count(failed, "case")))
	}
	if e.Scores != nil {
		for _, r := range e.Rosters {
			if len(r.Behind) > 0 {
				notes = append(notes, fmt.Sprintf("%s clearly catches less than %s.", codeList(r.Seats), strings.Join(slice.Map(r.Behind, text.Code), " and ")))
			}
		}
	}
	if e.Grader != "" {
		notes = append(notes, fmt.Sprintf("The grader is %s, which sees the fixes and is not told whose findings it grades. Spent so far, with grading: %s.", text.Code(e.Grader), Dollars(e.SpentUSD)))
	}
	return append(notes, e.Warnings...)
}
