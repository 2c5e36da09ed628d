package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/toon"
	"claude-council/helper/internal/view"
)

// WriteTOON prints a value as TOON, with the members that it has as JSON.
func WriteTOON(w io.Writer, value any) error {
	document, err := toon.Marshal(value, toon.Options{Printable: true})
	if err == nil {
		_, err = io.WriteString(w, document+"\n")
	}
	return err
}

// WriteTOONError prints a failure under the names that a failed run has too.
func WriteTOONError(w io.Writer, f *fault.Error) error {
	return WriteTOON(w, struct {
		toonFailure
		Help []string `json:"help"`
	}{toonFailure{f.Code, f.Message}, []string{f.Help}})
}

type toonFailure struct {
	Error   fault.Code `json:"error,omitempty"`
	Message string     `json:"message,omitempty"`
}

// writeTOON is for an agent that pays by the token, so it gives what that needs
// to act, in flat rows. The whole record is in JSON.
func writeTOON(w io.Writer, subject Subject, reader view.Reader) error {
	switch s := subject.(type) {
	case RunSubject:
		return WriteTOON(w, toonRunOf(s, reader))
	case *Checkup:
		return WriteTOON(w, toonCheckupOf(s))
	case Findings:
		return WriteTOON(w, s.rows())
	case Listing:
		return WriteTOON(w, toonListingOf(s, reader))
	default:
		return WriteTOON(w, subject)
	}
}

type toonCheckup struct {
	Providers []toonProvider `json:"providers"`
	Roster    []string       `json:"roster"`
	Version   string         `json:"version"`
	Warnings  []string       `json:"warnings"`
	Help      []string       `json:"help"`
}

type toonProvider struct {
	Name          string `json:"name"`
	Authenticated bool   `json:"authenticated"`
	Detail        string `json:"detail"`
}

func toonCheckupOf(c *Checkup) toonCheckup {
	seats := slice.Map(c.Roster, func(seat record.Seat) string { return seat.ID })
	t := toonCheckup{Providers: []toonProvider{}, Roster: seats, Version: c.Version, Warnings: c.Warnings, Help: []string{}}
	for _, s := range c.Providers {
		t.Providers = append(t.Providers, toonProvider{s.Name, s.Authenticated, strings.TrimSuffix(string(s.State)+": "+s.Detail, ": ")})
		// How to add a provider is worth its tokens only while there is no council.
		if s.Fix != "" && (s.Seated || len(c.Seated()) < 2) {
			t.Help = append(t.Help, s.Name+": "+s.Fix)
		}
	}
	return t
}

type toonListing struct {
	Runs []toonListed `json:"runs"`
	Help []string     `json:"help"`
}

type toonListed struct {
	ID       string        `json:"id"`
	Status   record.Status `json:"status"`
	Protocol string        `json:"protocol"`
	Question string        `json:"question"`
	Match    string        `json:"match,omitempty"`
}

func toonListingOf(l Listing, reader view.Reader) toonListing {
	t := toonListing{[]toonListed{}, []string{"To show one: " + reader.Command("result", "RUN", "--format", "toon")}}
	for _, run := range l.Runs {
		t.Runs = append(t.Runs, toonListed{run.ID, run.Status, cmp.Or(string(run.Protocol), "unreadable"), run.Question, run.Match})
	}
	return t
}

// toonRun is a run in TOON. Its rows have every column, or they would make no table.
type toonRun struct {
	ID       string        `json:"id"`
	Protocol string        `json:"protocol"`
	Status   record.Status `json:"status"`
	toonFailure
	Independence record.Independence `json:"independence"`
	Judges       []view.JudgeRow     `json:"judges"`
	Outcome      string              `json:"outcome,omitempty"`
	*view.Findings
	*view.Transcript
	Answers []toonAnswer        `json:"answers,omitempty"`
	Result  record.Result       `json:"result,omitzero"`
	Omitted []material.Omission `json:"omitted,omitempty"`
	Saw     string              `json:"saw,omitempty"`
	// Context says what the seats saw besides the attachments.
	Context  []string      `json:"context,omitempty"`
	Tasks    []record.Task `json:"tasks,omitempty"`
	Warnings []string      `json:"warnings"`
	// Synthesis is a chair's words, or null.
	Synthesis *string  `json:"synthesis"`
	Report    string   `json:"report,omitempty"`
	Help      []string `json:"help"`
}

type toonAnswer struct {
	Seat  string `json:"seat"`
	Round string `json:"round"`
	Text  string `json:"text"`
}

func toonRunOf(s RunSubject, reader view.Reader) toonRun {
	run, outcome := s.Run, s.outcome()
	rows := outcome.Rows
	t := toonRun{
		ID: run.ID, Protocol: string(run.Protocol), Status: run.Status, Independence: run.Independence,
		Judges: slice.Map(toonJudges(run, rows), withTOONStatus), Outcome: cmp.Or(rows.Outcome, outcome.Headline), Findings: rows.Findings, Transcript: rows.Transcript,
		Answers: toonAnswers(run, rows), Result: run.Result, Omitted: run.Material.Omitted, Saw: run.Saw, Tasks: run.Tasks,
		Warnings: append(toonWarnings(run), rows.Warnings...), Synthesis: view.OrNull(cmp.Or(run.Result.Synthesis, run.Result.Verdict)), Help: toonHelp(s, reader, s.newPage(reader).nextStep(outcome)),
	}
	if line := backgroundLine(run.Material.Background); line != "" {
		t.Context = []string{line}
	}
	t.Context = append(t.Context, lookUpLines(run)...)
	// These are shown above in a flatter form.
	t.Result.Synthesis, t.Result.Verdict, t.Result.Review, t.Result.Debate = "", "", nil, nil
	if run.Error != nil {
		t.toonFailure = toonFailure{run.Error.Code, run.Error.Message}
	}
	if run.Status != record.Running && run.Dir != "" && !run.Unreported {
		t.Report = filepath.Join(run.Dir, record.ReportFile)
	}
	return t
}

// toonJudges is the protocol's own list of judges, or else each seat with the status of its last call.
func toonJudges(run *record.Run, rows view.Rows) []view.JudgeRow {
	if rows.Judges != nil {
		return rows.Judges
	}
	judges := []view.JudgeRow{}
	for _, seat := range run.Seats {
		judge := view.JudgeRow{Provider: seat.ID, Model: seat.Model, Status: "unasked", Verdict: view.OrNull(rows.Verdicts[seat.ID])}
		for _, call := range run.Calls {
			if call.Seat == seat.ID && !call.Chair {
				judge.Model, judge.Status = call.Model, string(call.Status)
			}
		}
		if slices.ContainsFunc(run.Tasks, func(t record.Task) bool { return t.Seat == seat.ID }) {
			judge.Status = string(record.Waiting)
		}
		judges = append(judges, judge)
	}
	return judges
}

// withTOONStatus spells a whole answer as readers of council-axi's TOON expect it.
func withTOONStatus(judge view.JudgeRow) view.JudgeRow {
	if judge.Status == string(record.OK) {
		judge.Status = "success"
	}
	return judge
}

// toonAnswers leaves out the drafts of a waiting run: its host must not see them.
func toonAnswers(run *record.Run, rows view.Rows) []toonAnswer {
	if run.Request.Quiet || run.Status == record.Waiting {
		return nil
	}
	calls := run.Replies()
	if rows.Answers != nil {
		calls = rows.Answers
	}
	var answers []toonAnswer
	for _, call := range calls {
		if call.Answered() && !call.Chair && call.Text != "" {
			answers = append(answers, toonAnswer{call.Seat, call.Round, call.Text})
		}
	}
	return answers
}

// toonWarnings lists the run's warnings, and every call that failed or differed from what was asked for.
func toonWarnings(run *record.Run) []string {
	warnings := append([]string{}, run.Warnings...)
	for _, call := range run.Calls {
		if call.Error != nil && !run.Divided(call) {
			warnings = append(warnings, fmt.Sprintf("%s failed in round %s: %s", call.Seat, call.Round, call.Error))
		}
		if call.Status == record.Cut {
			warnings = append(warnings, fmt.Sprintf("%s stopped early in round %s: %s", call.Seat, call.Round, call.Cut))
		}
		if call.Fallback != nil {
			warnings = append(warnings, fmt.Sprintf("%s fell back from %s to %s: %s", call.Seat, call.Fallback.From, call.Model, call.Fallback.Reason))
		}
		if call.WithoutImage && call.Answered() {
			warnings = append(warnings, call.Seat+" answered without the image")
		}
		for _, note := range call.Notes {
			warnings = append(warnings, call.Seat+": "+note)
		}
	}
	return warnings
}

// toonHelp lists the fixes for failures, the next step, and the command that prints the whole report.
func toonHelp(run RunSubject, reader view.Reader, nextStep string) []string {
	help := []string{}
	add := func(line string) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "- ")
		if line != "" && !strings.HasPrefix(line, "```") && !slices.Contains(help, line) {
			help = append(help, line)
		}
	}
	if run.Error != nil {
		add(run.Error.Help)
	}
	for _, call := range run.Calls {
		if call.Error != nil && call.Error.Help != "" && !run.Divided(call) {
			add(call.Seat + ": " + call.Error.Help)
		}
	}
	for line := range strings.Lines(nextStep) {
		add(line)
	}
	if run.Dir != "" {
		add("For the whole report: " + reader.Command("result", run.ID, "--format", "markdown"))
	}
	return help
}
