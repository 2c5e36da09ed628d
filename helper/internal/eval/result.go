package eval

import (
	"slices"

	"claude-council/helper/internal/history"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Result is an eval, or the plan of one.
type Result struct {
	DryRun bool `json:"dry_run,omitempty"`
	// Scores is nil until some case has been scored.
	*Scores
	// Setting is the line for the settings that seats the recommended roster.
	Setting string `json:"setting,omitempty"`
	// Seats and Grader are written as --providers takes them.
	Seats  []string `json:"seats"`
	Grader string   `json:"grader"`
	Cases  []Case   `json:"cases"`
	// ReviewsLeft and LikelyUSD are what was still to do when the command started. SpentUSD is the cost of all the
	// answers that the project's evals have stored, whatever their seats and cases.
	ReviewsLeft int     `json:"reviews_left"`
	LikelyUSD   float64 `json:"likely_usd"`
	SpentUSD    float64 `json:"spent_usd"`
	// Stopped says why the eval ended before its last case.
	Stopped  string   `json:"stopped,omitempty"`
	Warnings []string `json:"warnings"`
}

// Case is a change, and what the seats made of it.
type Case struct {
	history.Case
	// Reviews holds, by seat, those that are finished and graded.
	Reviews map[string]Review `json:"reviews,omitempty"`
	// Problems say why a seat has none.
	Problems []string `json:"problems,omitempty"`
}

// Review is a seat's answer, with the directories of the runs behind it.
type Review struct {
	Answer
	Run      string `json:"run"`
	GradeRun string `json:"grade_run,omitempty"`
	// Blockers are what the seat said, and Grading the grader's reasons.
	Blockers []Blocker `json:"blockers,omitempty"`
	Grading  string    `json:"grading,omitempty"`
}

// Blocker is a finding that blocks. Same is set if the grader took it for the fault that the fix repaired.
type Blocker struct {
	Title string `json:"title"`
	Where string `json:"where,omitempty"`
	Same  bool   `json:"same"`
}

// NoteGrades records what a finished run of Grade made of the blockers.
func (r *Review) NoteGrades(grading *record.Run) error {
	same, err := Grades(grading, len(r.Blockers))
	if err != nil {
		return err
	}
	for i := range same {
		r.Blockers[i].Same = same[i]
	}
	reasons := gradeLine().ReplaceAllString(grading.Calls[len(grading.Calls)-1].Text, "")
	r.Caught, r.GradeRun, r.Grading = slices.Contains(same, true), grading.Dir, text.Clip(text.Line(reasons), 600)
	return nil
}

var gradeLine = text.Pattern(`(?im)^\W*GRADE \d+\W*(?:SAME|DIFFERENT)\W*$`)

// Scored lists the cases that all of these seats have answered. Only they can be compared.
func (r *Result) Scored(seats []string) []Case {
	return slice.Filter(r.Cases, func(c Case) bool {
		return len(seats) > 0 && len(slice.Filter(seats, func(seat string) bool { return c.Reviews[seat].Run == "" })) == 0
	})
}

// Answered counts the cases that a seat has answered.
func (r *Result) Answered(seat string) int { return len(r.Scored([]string{seat})) }

// Score fills in the scores of some of the seats. A change with several fixes counts once, and is caught if any of its faults is.
func (r *Result) Score(seats []string) {
	var trials []Trial
	ofChange := map[string]Trial{}
	for _, c := range r.Scored(seats) {
		answers := slice.Map(seats, func(seat string) Answer { return c.Reviews[seat].Answer })
		if _, seen := ofChange[c.Change]; !seen {
			ofChange[c.Change] = Trial{c.Fix == nil, answers}
			trials = append(trials, ofChange[c.Change])
		}
		for i, a := range answers {
			ofChange[c.Change].Answers[i].Caught = ofChange[c.Change].Answers[i].Caught || a.Caught
		}
	}
	if len(trials) == 0 {
		return
	}
	r.Scores = new(Score(seats, trials))
	if r.Recommended != nil {
		r.Setting = "providers: " + r.Recommended.Name()
	}
}

// Outcome says in a word or two what a seat made of the case, or is "" if it has no answer.
func (c Case) Outcome(seat string) string {
	switch r, answered := c.Reviews[seat]; {
	case !answered:
		return ""
	case c.Fix == nil && r.Blocked:
		return "alarm"
	case c.Fix == nil:
		return "no alarm"
	case r.Caught:
		return "caught"
	case r.Blocked:
		return "missed, but blocked"
	default:
		return "missed"
	}
}
