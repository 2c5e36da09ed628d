package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Listing is a project's runs, newest first.
type Listing struct {
	// Search holds the words that the runs were found by, if any.
	Search string   `json:"search,omitempty"`
	Runs   []Listed `json:"runs"`
}

// Listed is a run in a few words.
type Listed struct {
	ID        string           `json:"id"`
	Status    record.Status    `json:"status"`
	Protocol  request.Protocol `json:"protocol,omitempty"`
	StartedAt time.Time        `json:"started_at,omitzero"`
	Question  string           `json:"question"`
	Dir       string           `json:"dir"`
	// Topic is the question, or what was reviewed. Result says in a few words what came of a run whose protocol has such words.
	Topic  string `json:"topic,omitempty"`
	Result string `json:"result,omitempty"`
	// Follows is the id of the run that this one follows.
	Follows string `json:"follows,omitempty"`
	// Match is the line that has the most of the words that were searched for.
	Match string `json:"match,omitempty"`
	// Error is set for a record that cannot be read.
	Error *fault.Error `json:"error,omitempty"`
}

// ListedRun describes a run for a listing.
func ListedRun(run *record.Run) Listed {
	listed := Listed{
		ID: run.ID, Dir: run.Dir, Status: run.Status, Protocol: run.Protocol, StartedAt: run.StartedAt,
		Question: text.Clip(text.Line(text.Head(run.Question, 400)), 80), Topic: run.Topic(80),
	}
	if run.Status.Final() {
		listed.Result = text.Clip(RunSubject{Run: run}.outcome().Headline, 40)
	}
	if run.Follows != nil {
		listed.Follows = run.Follows.ID
	}
	return listed
}

// mostListed keeps the table within what a host reads whole.
const mostListed = 50

// Document implements Subject.
func (l Listing) Document(reader view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council runs")
	if len(l.Runs) == 0 {
		d.Paragraph("This project has no runs yet.")
		return d
	}
	var rows [][]string
	header, most := []string{"Run", "Date", "Status", "Result", "Question"}, mostListed
	if l.Search != "" {
		header, most = append(header, "Matching line"), mostListed/2
	}
	for _, run := range l.Runs[:min(len(l.Runs), most)] {
		date, status, topic := run.StartedAt.Format(time.DateOnly), view.Plain(string(run.Status)), view.Plain(run.Topic)
		if run.Follows != "" {
			topic += " (follows " + text.Code(reader.RunID(run.Follows)) + ")"
		}
		if run.Error != nil {
			date, status, topic = "", "unreadable", view.Plain(text.Clip(run.Error.Message, 160))
		}
		row := []string{text.Code(reader.RunID(run.ID)), date, status, view.Plain(run.Result), topic}
		if l.Search != "" {
			// The result gives its room to the line, unless that is only the question again.
			row = []string{row[0], date, status, "", topic, ""}
			if !strings.HasPrefix(run.Match, strings.TrimSuffix(run.Question, "…")) || run.Question == "" {
				row[5] = view.Plain(run.Match)
			}
		}
		rows = append(rows, row)
	}
	d.Table(header, rows)
	if more := len(l.Runs) - len(rows); more > 0 {
		d.Paragraph("And %d older ones; `--format json` lists all.", more)
	}
	d.Paragraph("`council result RUN` shows one, and `council next RUN` continues one that is waiting or interrupted.")
	return d
}

// ModelList is the models that the user can seat.
type ModelList struct {
	Models      []roster.Offer `json:"models"`
	CatalogDate string         `json:"catalog_date"`
	Warnings    []string       `json:"warnings"`
}

// Document has a row for each model.
func (l *ModelList) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Models")
	var rows [][]string
	for _, m := range l.Models {
		seat, window, price := view.Plain(m.Seat), "unknown", string(m.Billing)
		if m.Default {
			seat += " (default)"
		}
		if m.Window != nil {
			window = strconv.Itoa(*m.Window)
		}
		if m.Input != nil {
			price = fmt.Sprintf("$%g / $%g", *m.Input, *m.Output)
		} else if m.Billing == roster.ByTheToken {
			price = "unknown"
		}
		rows = append(rows, []string{seat, view.Plain(m.Vendor), window, price})
	}
	if len(rows) == 0 {
		d.Paragraph("No provider is set up yet. `council status` shows how to add one.")
	} else {
		d.Table([]string{"Seat", "Vendor", "Window", "Price"}, rows)
		d.Paragraph("`--providers` takes these seats. Windows are in tokens. Prices are for a million input / output tokens, as of %s.", l.CatalogDate)
	}
	d.Warnings(l.Warnings)
	return d
}
