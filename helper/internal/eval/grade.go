// Package eval scores reviews of past changes: a grader says which findings report the fault that was later
// repaired, and statistics say which rosters can be told apart.
package eval

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/protocol/verdictline"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

//go:embed prompts/*.md
var promptFiles embed.FS

const (
	gradeRound = "grade"
	// fixBytes is the most that a grader is shown.
	fixBytes     = 60000
	messageBytes = 6000
	// mostFindings of one review are graded, the gravest first.
	mostFindings = 12
)

// Grade has one seat compare findings with a fix. It has no command of its own.
var Grade = protocol.Protocol{
	Name:     "grade",
	Revision: 1,
	Prepare:  protocol.RequireQuestion,
	Need:     func(request.Request) roster.Need { return roster.Need{Least: 1, Most: 1} },
	Attach:   func(_ request.Request, attach *material.Request) { attach.Budget, attach.MayCut = fixBytes, true },
	// The message of a fix whose files are all withheld is not sent either.
	Idle:    func(_ request.Request, in record.Input) bool { return !slices.ContainsFunc(in.Material.Items, isDiff) },
	Calls:   func(*record.Run) (least, most int) { return 1, 1 },
	Prompts: protocol.LoadPrompts(promptFiles),
	Play:    playGrade,
	View: func(*record.Run) view.Outcome {
		return view.Outcome{Sections: []view.Section{view.Replies("Grades", gradeRound, false)}}
	},
}

func isDiff(item material.Item) bool { return item.Kind == material.KindDiff }

// GradeRequest turns a request for a review of a fix into one to grade findings by it. Nothing in it says who wrote them.
func GradeRequest(ofFix request.Request, message string, findings []record.Finding) request.Request {
	var lines strings.Builder
	for i, f := range findings[:min(len(findings), mostFindings)] {
		line := fmt.Sprintf("Finding %d: %s", i+1, text.Clip(f.Title, 1000))
		if f.Path != "" {
			line += " | at " + text.Clip(f.Where(), 300)
		}
		if f.Code != "" {
			line += " | on the line: " + text.Clip(strings.TrimSpace(f.Code), 300)
		}
		lines.WriteString(text.Line(line) + "\n")
	}
	req := ofFix
	req.Protocol, req.Question, req.NamedOnly = Grade.Name, "Which findings report the fault that this fix repaired?", true
	req.HostContext, req.Input = []byte("The message of the fix:\n\n"+text.Clip(message, messageBytes)), []byte(lines.String())
	return req
}

func playGrade(ctx context.Context, s *protocol.Session) error {
	if len(s.Seats) == 0 {
		return nil
	}
	list, _ := slice.Find(s.Material.Items, func(item material.Item) bool { return item.Path == material.Stdin && item.Kind == material.KindNote })
	var numbers []int
	for range strings.Lines(list.Text) {
		numbers = append(numbers, len(numbers)+1)
	}
	turn := s.NewTurn("grade", numbers)
	turn.Seat = s.Seats[0]
	replies, err := protocol.ParseRound(ctx, s, gradeRound, []engine.Turn{turn}, func(call record.Call) ([]bool, error) {
		return parseGrades(call.Text, len(numbers))
	})
	if err == nil && !replies[0].Answered() {
		return s.RequireQuorum(0)
	}
	return err
}

// ErrUnreadable is a reply without a grade for each finding.
var ErrUnreadable = errors.New("the grader's reply could not be read")

// Grades reads from a finished run of Grade whether each of so many findings reports the fault.
func Grades(run *record.Run, findings int) ([]bool, error) {
	if len(run.Calls) == 0 {
		return nil, errors.New("no file of the fix may be sent")
	}
	same, err := parseGrades(run.Calls[len(run.Calls)-1].Text, min(findings, mostFindings))
	if err != nil {
		return nil, ErrUnreadable
	}
	return same, nil
}

func parseGrades(reply string, findings int) (same []bool, err error) {
	for n := 1; n <= findings; n++ {
		grade, err := verdictline.Word(reply, fmt.Sprint("GRADE ", n), []string{"SAME", "DIFFERENT"})
		if err != nil {
			return nil, err
		}
		same = append(same, grade == "SAME")
	}
	return same, nil
}
