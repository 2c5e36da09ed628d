package view

import (
	"claude-council/helper/internal/record"
)

// Rows is an outcome as flat tables, for an agent that pays by the token. The zero value
// shows each seat's status, every answer, and the run's result as it is stored.
type Rows struct {
	// Outcome, unless empty, replaces the headline. Programs read it, so it stays when the headline is reworded.
	Outcome string
	// Judges, unless nil, replaces the list of seats.
	Judges []JudgeRow
	// Verdicts gives the seats in that list their vote or stance, by seat.
	Verdicts map[string]string
	// Answers, unless nil, replaces the run's calls as the source of answers.
	Answers []record.Call
	// Warnings are added to the run's own.
	Warnings []string
	// Findings and Transcript take the place of the stored result.
	Findings   *Findings
	Transcript *Transcript
}

// JudgeRow is one seat's part in a run.
type JudgeRow struct {
	// Provider is the seat's id, which numbers a provider that sits twice.
	Provider string  `json:"provider"`
	Model    string  `json:"model"`
	Status   string  `json:"status"`
	Verdict  *string `json:"verdict"`
}

// Findings is a review's findings, and whether any blocks.
type Findings struct {
	Blocked bool `json:"blocked"`
	// New, StillOpen and Fixed hold ids.
	New           []string       `json:"new,omitempty"`
	StillOpen     []string       `json:"still_open,omitempty"`
	Fixed         []string       `json:"fixed,omitempty"`
	Dismissed     []DismissalRow `json:"dismissed,omitempty"`
	Rows          []FindingRow   `json:"findings"`
	OpenElsewhere []FindingRow   `json:"open_elsewhere,omitempty"`
}

// DismissalRow is why a finding was dismissed.
type DismissalRow struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// FindingRow is a finding without its claims and checks.
type FindingRow struct {
	Severity record.Severity `json:"severity"`
	Title    string          `json:"title"`
	Path     string          `json:"path"`
	Line     int             `json:"line"`
	Standing record.Standing `json:"standing"`
	Blocks   bool            `json:"blocks"`
	Seats    string          `json:"seats"`
	Code     string          `json:"code"`
	Fix      string          `json:"fix"`
	ID       string          `json:"id"`
	State    record.State    `json:"state"`
}

// Transcript is how a debate stands, and the turns worth reading.
type Transcript struct {
	Rounds    int  `json:"rounds"`
	Consensus bool `json:"consensus"`
	// Session is the run's id, while the debate waits for a turn.
	Session string    `json:"session,omitempty"`
	Turns   []TurnRow `json:"transcript"`
}

// TurnRow is one turn of a debate.
type TurnRow struct {
	Round   int           `json:"round"`
	Seat    string        `json:"seat"`
	Verdict record.Stance `json:"verdict"`
	Text    string        `json:"text"`
}

// OrNull makes an empty string null in JSON and TOON.
func OrNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
