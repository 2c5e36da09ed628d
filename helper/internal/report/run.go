package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// page is a run's Markdown report while it is being written for one reader.
type page struct {
	*view.Page
	reader       view.Reader
	repliedTasks []string
}

func (s RunSubject) newPage(reader view.Reader) *page {
	return &page{view.NewPage(s.Run), reader, s.RepliedTasks}
}

// Document opens with the answer, and goes on with the disagreement, what went wrong, and what a person can do next.
// The seats' own words and the accounting follow. A host's next step comes last, where it is not missed.
func (s RunSubject) Document(reader view.Reader) *view.Document {
	if s = s.withNames(); reader.Shared {
		s, reader = s.withoutPaths(), view.Anyone
	}
	p, outcome := s.newPage(reader), s.outcome()
	write := func(leads, appendix bool) {
		for _, section := range outcome.Sections {
			if section.Leads == leads && section.Appendix == appendix {
				section.Write(p.Page)
			}
		}
	}
	p.Paragraph("# Council %s: %s", view.Plain(string(s.Protocol)), view.Inline(headline(s.Run, outcome)))
	p.Paragraph("%s", warningLine(s.Run, outcome))
	p.Lead(func() { write(true, false) })
	write(false, false)
	seen, omitted := shownLines(s.Run)
	p.List("What went wrong", p.problems())
	p.List("Left out", omitted)
	p.List("Notes", p.notes())
	if p.Next = p.nextStepOrFollowUp(outcome); p.Next != "" && reader.IsPerson() && s.Status.Final() {
		p.Heading("Next step")
		p.Paragraph("%s", p.Next)
		p.Next = ""
	}
	if s.Question != "" {
		p.Detail(true, func() { p.CodeBlock("## Question", "text", s.Question) })
	}
	write(false, true)
	p.Detail(s.Request.Quiet, func() { p.List("Material", seen) })
	p.Heading("About this run")
	p.Paragraph("- %s", strings.Join(p.accounting(), "\n- "))
	p.writeSeats()
	return p.Document
}

// accounting lists who answered, what they saw, where the report is, and the cost.
func (p *page) accounting() (lines []string) {
	run := p.Run
	if len(run.Seats) > 0 {
		lines = append(lines, Participation(run)+" Independence: "+Independence(run))
	}
	if run.Follows != nil {
		lines = append(lines, "Follows: "+text.Code(run.Follows.ID))
	}
	if run.Saw != "" {
		lines = append(lines, "Seats saw: "+run.Saw)
	}
	if key := p.blindKey(); key != "" {
		lines = append(lines, key)
	}
	if len(run.Request.Echo) > 0 {
		lines = append(lines, "Flags read from the words: "+text.Code(text.Clip(strings.Join(run.Request.Echo, " "), 500)))
	}
	lines = append(lines, fmt.Sprintf("Run: %s, %s, %s, %s%s",
		text.Code(run.ID), view.Plain(string(run.Status)), run.StartedAt.Format("2006-01-02 15:04 UTC"), duration(run.Seconds), totalCost(run)))
	if p.reader.Shared {
		return lines
	}
	if run.Status != record.Running && run.Dir != "" && !run.Unreported {
		lines = append(lines, "Report: "+text.Code(filepath.Join(run.Dir, record.ReportFile)))
	}
	for _, path := range run.Outputs {
		lines = append(lines, "Also written: "+text.Code(path))
	}
	return lines
}

// blindKey says that the answers were judged blind, with the key to any letter that a model has left standing alone.
func (p *page) blindKey() string {
	var entries []string
	for seat, label := range p.Labels() {
		if seat != "" {
			entries = append(entries, view.Plain(label)+" is "+view.SeatName(seat))
		}
	}
	if slices.Sort(entries); len(entries) == 0 {
		return ""
	}
	return "Judged blind: the models knew each other only by letter (" + text.Clip(strings.Join(entries, ", "), 1000) + ")."
}

// InBackground says how to get at a run that has just been detached.
func InBackground(run *record.Run, reader view.Reader) string {
	return "running in the background; to wait for its result: " + reader.Command("result", "--wait", reader.RunID(run.ID))
}

// Participation says in a sentence who answered.
func Participation(run *record.Run) string {
	p := run.Participation()
	line := fmt.Sprintf("%d of %s answered", p.Answered, text.Count(p.Seats, "seat"))
	if p.Answered > 0 {
		line += ", from " + text.Count(len(p.Vendors), "vendor")
	}
	if cut := p.Answered - p.Whole; cut > 0 {
		line += fmt.Sprintf("; %d stopped early", cut)
	}
	return line + "."
}

// Independence says what the seats' agreement is worth.
func Independence(run *record.Run) string {
	meaning := map[record.Independence]string{
		record.MultiVendor:  "Agreement between models is evidence, not verification.",
		record.SingleVendor: "Models of one maker share their blind spots, so these are angles, not independent opinions.",
		record.SingleSeat:   "One opinion is no council.",
		record.Simulated:    "One context wrote every seat's reply, so there is none.",
	}[run.Independence]
	if run.Participation().Answered == 0 && run.Independence == record.SingleSeat {
		meaning = "There is no answer to weigh."
	}
	if run.Execution == record.Batched {
		meaning += " The host ran its seats in batches."
	}
	return view.Plain(string(run.Independence)) + ". " + meaning
}

func duration(s float64) string {
	if s < 60 {
		return fmt.Sprintf("%.1f s", s)
	}
	return fmt.Sprintf("%d min %d s", int(s)/60, int(s)%60)
}

// notes lists the warnings, and whatever made a call differ from what was asked for.
func (p *page) notes() []string {
	lines := slice.Map(p.Run.Warnings, text.Line)
	for _, call := range p.Run.Calls {
		who := "**" + view.Plain(call.Seat) + "**"
		if f := call.Fallback; f != nil {
			fallback := view.ModelName(call.Model, "")
			if f.Provider != "" {
				fallback = view.Plain(f.Provider) + " with " + fallback
			}
			lines = append(lines, fmt.Sprintf("%s fell back from %s to %s: %s", who, text.Code(f.From), fallback, text.Code(text.Clip(f.Reason, 300))))
		}
		if call.WithoutImage && call.Answered() {
			lines = append(lines, who+" answered without the image.")
		}
		for _, note := range call.Notes {
			lines = append(lines, who+": "+view.Plain(text.Clip(note, 400)))
		}
	}
	return slice.Unique(lines)
}

// materialLines lists in Markdown what the seats were shown, and what was left out.
func materialLines(m material.Manifest) (seen, omitted []string) {
	for _, f := range m.Files {
		line := fmt.Sprintf("%s: %s", text.Code(f.Path), byteSize(f.Bytes))
		if f.Kind == material.KindDiff {
			line += " of diff"
		}
		if f.Reason != "" {
			line += ", " + view.Plain(f.Reason)
		}
		if f.Redactions > 0 {
			line += ", " + text.Count(f.Redactions, "likely secret") + " redacted"
		}
		seen = append(seen, line)
	}
	if line := backgroundLine(m.Background); line != "" {
		seen = append(seen, line)
	}
	var harmless []string
	for _, o := range m.Omitted {
		line := fmt.Sprintf("%s: %s", text.Code(o.Path), view.Plain(o.Reason))
		if o.Unreviewed {
			omitted = append(omitted, line+" (not reviewed)")
		} else {
			harmless = append(harmless, line)
		}
	}
	return seen, append(omitted, harmless...)
}

func byteSize(bytes int) string {
	if bytes < 10<<10 {
		return text.Count(bytes, "byte")
	}
	return fmt.Sprintf("%d KB", bytes>>10)
}

// shownLines is materialLines for a run, with its image and its look-ups.
func shownLines(run *record.Run) (seen, omitted []string) {
	seen, omitted = materialLines(run.Material)
	if image := run.Request.Image; image != "" {
		seen = append(seen, text.Code(image)+": an image")
	}
	return append(seen, lookUpLines(run)...), omitted
}
