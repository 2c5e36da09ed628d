package report

import (
	"fmt"
	"strconv"

	"claude-council/helper/internal/stats"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Stats is how each model has done in a project's runs.
type Stats struct{ stats.Stats }

// leastForRate is the number of cases below which one more would move a rate by over five points.
const leastForRate = 20

// ratio is "n of m", with a percentage once there are enough cases.
func ratio(n, of int) string {
	switch {
	case of == 0:
		return ""
	case of < leastForRate:
		return fmt.Sprintf("%d of %d", n, of)
	default:
		return fmt.Sprintf("%d of %d (%.0f%%)", n, of, 100*float64(n)/float64(of))
	}
}

// Document implements Subject.
func (s Stats) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council stats")
	if len(s.Models) == 0 {
		d.Paragraph("No model has been asked in this project's stored runs yet.")
		return d
	}
	d.Paragraph("From the %s stored in this project. Under %d cases, a figure is given as counts only, and says little.", text.Count(s.Runs, "run"), leastForRate)
	var calls, rankings, blockers, findings, pairs [][]string
	for _, m := range s.Models {
		name := text.Code(m.Model)
		row := []string{name, ratio(m.Failed, m.Calls), ratio(m.Cut, m.Calls), "", ""}
		if m.Timed > 0 {
			row[3] = fmt.Sprintf("%s over %s", duration(m.MedianSeconds), text.Count(m.Timed, "call"))
		}
		if m.Priced > 0 {
			row[4] = fmt.Sprintf("%s for %s", aboutDollars(m.USD, m.Estimated), text.Count(m.Priced, "call"))
		}
		calls = append(calls, row)
		if m.Blind.Entered > 0 {
			rankings = append(rankings, []string{name, ratio(m.Blind.Won, m.Blind.Entered), fmt.Sprintf("%.1f", m.Blind.ByChance)})
		}
		if f := m.Findings; f.Raised > 0 {
			findings = append(findings, []string{name, ratio(f.Fixed, f.Raised), ratio(f.Dismissed, f.Raised), ratio(f.Refuted, f.Raised)})
		}
		if b := m.Blockers; b != (stats.Blockers{}) {
			blockers = append(blockers, []string{name, strconv.Itoa(b.Corroborated), ratio(b.Confirmed, b.Confirmed+b.Refuted), strconv.Itoa(b.Unchecked), strconv.Itoa(b.Ungrounded)})
		}
	}
	for _, p := range s.Pairs {
		pairs = append(pairs, []string{text.Code(p.Models[0]) + " and " + text.Code(p.Models[1]), ratio(p.Agreed, p.Met)})
	}
	addTable(d, "Calls", "", calls, "Model", "Failed", "Stopped early", "Median time", "Known cost")
	addTable(d, "Blind rankings", "From decide and challenge. The judges are models too, and a seat's role affects its chances.", rankings, "Model", "Won", "Wins by lot")
	addTable(d, "Blockers", "From review and plan. A lone blocker is one that no other vendor raised.", blockers,
		"Model", "Raised by others too", "Lone ones upheld when checked", "Unchecked", "Ungrounded")
	addTable(d, "Findings", "Of every severity. Each counts once, however many reviews showed it. The rest are open, or were not reviewed again.", findings,
		"Model", "Fixed", "Dismissed", "Refuted")
	addTable(d, "Agreement", "The same letter in a vote, or the same verdict in a review. A pair that always agrees adds little; that does not make it right.", pairs, "Pair", "Agreed")
	return d
}

// addTable adds a section with a table and its caveat, unless there are no rows.
func addTable(d *view.Document, title, caveat string, rows [][]string, header ...string) {
	if len(rows) == 0 {
		return
	}
	d.Heading(title)
	d.Table(header, rows)
	if caveat != "" {
		d.Paragraph("%s", caveat)
	}
}
