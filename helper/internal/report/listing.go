package report

import (
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// Listing is a project's runs, newest first.
type Listing struct {
	Runs []Listed `json:"runs"`
}

// Listed is a run in a few words.
type Listed struct {
	ID        string           `json:"id"`
	Status    record.Status    `json:"status"`
	Protocol  request.Protocol `json:"protocol,omitempty"`
	StartedAt time.Time        `json:"started_at,omitzero"`
	Question  string           `json:"question"`
	Dir       string           `json:"dir"`
	// Error is set for a record that cannot be read.
	Error *fault.Error `json:"error,omitempty"`
}

// mostListed keeps the table within what a host reads whole.
const mostListed = 50

// Document implements Subject.
func (l Listing) Document(Reader) *Document {
	d := new(Document)
	d.say("# Council runs")
	if len(l.Runs) == 0 {
		d.say("This project has no runs yet.")
		return d
	}
	var rows [][]string
	for _, run := range l.Runs[:min(len(l.Runs), mostListed)] {
		row := []string{text.Code(run.ID), plain(string(run.Status)), plain(run.Question)}
		if run.Error != nil {
			row[1], row[2] = "unreadable", plain(text.Clip(run.Error.Message, 160))
		}
		rows = append(rows, row)
	}
	d.table([]string{"Run", "Status", "Question"}, rows)
	if more := len(l.Runs) - len(rows); more > 0 {
		d.say("And %d older ones; `--format json` lists all.", more)
	}
	d.say("`council result RUN` shows one, and `council next RUN` continues one that is waiting or interrupted.")
	return d
}
