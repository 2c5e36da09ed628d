package record

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/request"
)

// The names of a review's rounds. A chair, if there is one, follows them.
const (
	ReviewRound = "review"
	CheckRound  = "check"
)

// Review is the result of a review of a change or a plan.
type Review struct {
	Outcome Outcome `json:"outcome"`
	Blocked bool    `json:"blocked"`
	// Progress says what is new, still open, fixed and dismissed.
	Progress Progress `json:"progress,omitzero"`
	// Gaps say what keeps the review from being a pass, whatever the findings are.
	Gaps []string `json:"gaps,omitempty"`
	// Findings has those that block first, then the rest by severity. It includes those that are dismissed, and those that this change fixed.
	Findings []Finding `json:"findings"`
	// DoubtfulNotes are low notes that only one judge made, with a confidence below a given --min-confidence.
	// No report shows them.
	DoubtfulNotes []Finding `json:"doubtful_notes,omitempty"`

	Judges []Judge `json:"judges"`
	// UnknownJudges repeats the judges whose replies could not be read.
	UnknownJudges []Judge `json:"unknown_judges"`
	// DiagnosticBlocks are blockers found outside a readable footer. They do not block, but they rule out a pass.
	DiagnosticBlocks []Claim `json:"diagnostic_blocks"`
	// AvailableCount of the TotalCount judges gave a readable review.
	AvailableCount int `json:"available_count"`
	TotalCount     int `json:"total_count"`
	// Parts is the number of pieces in which the material was reviewed.
	Parts int `json:"parts"`

	// Since is the run that had reviewed all but what is new. Unchanged is set if nothing is: no judge was asked, and Judges are that run's.
	Since     string `json:"since,omitempty"`
	Unchanged bool   `json:"unchanged,omitempty"`
	// OpenElsewhere are the branch's open blockers in files that this review does not cover. They do not block it.
	OpenElsewhere []Finding `json:"open_elsewhere,omitempty"`
	// LateNotes are new notes about lines that an earlier review passed. No report shows them.
	LateNotes []Finding `json:"late_notes,omitempty"`
}

// LostJudges reports whether a review came to its result without all its judges.
func (r Result) LostJudges() bool { return r.Review != nil && r.AvailableCount < r.TotalCount }

// UnansweredNotes counts the medium notes that went to checkers, none of whom said whether they hold.
func (r *Review) UnansweredNotes() (count int) {
	answers := func(c Check) bool { return c.Answer != CheckMissing && c.Answer != CheckSame }
	for _, f := range r.Findings {
		if f.Severity == SeverityMedium && len(f.Checks) > 0 && !slices.ContainsFunc(f.Checks, answers) {
			count++
		}
	}
	return count
}

// Outcome is what a review comes to.
type Outcome string

// The outcomes, in order of precedence.
const (
	OutcomeEmpty        Outcome = "empty"
	OutcomeBlock        Outcome = "block"
	OutcomeInconclusive Outcome = "inconclusive"
	OutcomePass         Outcome = "pass"
)

// Judge is one seat's part in a review.
type Judge struct {
	Seat     string      `json:"seat"`
	Provider string      `json:"provider"`
	Vendor   string      `json:"vendor"`
	Model    string      `json:"model"`
	Status   JudgeStatus `json:"status"`
	// Verdict is the judge's own, before any check: block or pass. Only a readable judge has one.
	Verdict Outcome `json:"verdict,omitempty"`
	// Reason explains any status but JudgeOK.
	Reason string `json:"reason,omitempty"`
}

// JudgeStatus says whether a judge's review counts.
type JudgeStatus string

// The statuses of a judge. All but the first make it a missing judge.
const (
	JudgeOK JudgeStatus = "ok"
	// JudgeUnknown replied, but was cut off, gave no valid footer, or contradicted its footer.
	JudgeUnknown JudgeStatus = "unknown"
	// JudgeUnable said that it could not review.
	JudgeUnable JudgeStatus = "unable"
	JudgeFailed JudgeStatus = "failed"
	JudgeLate   JudgeStatus = "late"
)

// Severity is how much a finding matters.
type Severity string

// The severities. The first two are those of blockers, the others those of notes.
const (
	SeverityCritical Severity = "critical"
	SeverityHigh     Severity = "high"
	SeverityMedium   Severity = "medium"
	SeverityLow      Severity = "low"
)

// IsBlocker tells blockers from notes.
func (s Severity) IsBlocker() bool { return s == SeverityCritical || s == SeverityHigh }

// Rank orders severities: 0 is the most severe.
func (s Severity) Rank() int {
	return slices.Index([]Severity{SeverityCritical, SeverityHigh, SeverityMedium, SeverityLow}, s)
}

// Place is where a finding is. Path is empty and Line zero where the judge gave none.
type Place struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line,omitempty"`
	// Removed is set when the lines are ones that the change deletes, numbered as in the old file.
	Removed bool `json:"removed,omitempty"`
}

// Where writes the place as path:line-line, or as much of that as is known.
func (p Place) Where() string {
	switch {
	case p.Path == "" || p.Line == 0:
		return p.Path
	case p.EndLine > p.Line:
		return fmt.Sprintf("%s:%d-%d", p.Path, p.Line, p.EndLine)
	default:
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
}

// Claim is one judge's own statement of a problem.
type Claim struct {
	Seat     string   `json:"seat"`
	Vendor   string   `json:"vendor"`
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	Place
	// Quote is kept only if the material or the cited file has it.
	Quote string `json:"quote,omitempty"`
	// Fix is the change that the judge proposes, in words.
	Fix string `json:"fix,omitempty"`
	// Replacement is the quoted line as it should read, without its indentation. Only the review of a pull request asks for it.
	Replacement string `json:"replacement,omitempty"`
	// Confidence is the judge's own figure, from 0 to 100. Only --min-confidence asks for it.
	Confidence *int `json:"confidence,omitempty"`
	// Ungrounded is set when the place is in neither the material nor the repository.
	Ungrounded bool `json:"ungrounded,omitempty"`
	// Flags say what was wrong with the place or the quote.
	Flags []string `json:"flags,omitempty"`
	// Part counts from 1.
	Part int `json:"part,omitempty"`
}

// Finding is one problem, merged from the claims that state it.
type Finding struct {
	// ID stays the same from one review of a branch to the next. Runs of earlier versions have none.
	ID    string `json:"id,omitempty"`
	State State  `json:"state,omitempty"`
	// New is set for a finding that was not open before this review: it is raised for the first time, or has come back.
	New bool `json:"new,omitempty"`
	// Back is set if it is new and had been fixed.
	Back      bool       `json:"back,omitempty"`
	Dismissal *Dismissal `json:"dismissal,omitempty"`
	Dispute   *Dispute   `json:"dispute,omitempty"`
	// DismissalEnded says why a finding that was dismissed is open again, as in "its code was edited".
	DismissalEnded string `json:"dismissal_ended,omitempty"`

	Title string `json:"title"`
	// Severity is the gravest claim's, but a confirmed note is high, and a blocker that was found minor is medium.
	Severity Severity `json:"severity"`
	Place
	Standing Standing `json:"standing"`
	Blocks   bool     `json:"blocks"`
	Seats    []string `json:"seats"`
	// Excerpt is the code at the place with its line numbers, taken from the material and not from a judge.
	Excerpt string `json:"excerpt,omitempty"`
	// Code is the one line that the finding is about: a judge's quote that was found, or else the material's line.
	Code string `json:"code,omitempty"`
	// Fix is that of the first claim, or else of one at the same line. It may have several lines.
	Fix string `json:"fix,omitempty"`
	// Replacement is Code as it should read, if changing that one line is the whole fix.
	Replacement string `json:"replacement,omitempty"`
	// Claims starts with the one that gave the title and the place.
	Claims []Claim `json:"claims"`
	Checks []Check `json:"checks,omitempty"`
}

// OtherFix is the fix of one of the finding's claims, unless it is the finding's own.
func (f Finding) OtherFix(claim Claim) string {
	if claim.Fix == f.Fix {
		return ""
	}
	return claim.Fix
}

// Support is the finding's standing for a reader, to whom one that checkers were unsure of is not unchecked.
func (f Finding) Support() string {
	if f.Standing == Unchecked && slices.ContainsFunc(f.Checks, func(c Check) bool { return c.Answer == CheckUnsure || c.Answer == CheckMinor }) {
		return "checked, but unsettled"
	}
	return string(f.Standing)
}

// Standing is how well a finding is supported.
type Standing string

// The standings. A blocker blocks unless it is refuted or minor, and a medium note if it is confirmed.
const (
	Corroborated Standing = "corroborated"
	Confirmed    Standing = "confirmed"
	Unchecked    Standing = "unchecked"
	Refuted      Standing = "refuted"
	// Minor is true, but not grave enough to block.
	Minor Standing = "minor"
	// Ungrounded is found only in runs of earlier versions, where a blocker whose place was not found did not block.
	Ungrounded Standing = "ungrounded"
)

// Check is a second opinion on a lone blocker or a medium note.
type Check struct {
	Seat   string      `json:"seat"`
	Vendor string      `json:"vendor"`
	Answer CheckAnswer `json:"answer"`
	Reason string      `json:"reason"`
	// SameAs is the title of another finding that the checker takes for the same problem.
	SameAs string `json:"same_as,omitempty"`
}

// CheckAnswer is what a checker made of a finding.
type CheckAnswer string

// The answers of a checker.
const (
	CheckConfirmed CheckAnswer = "confirmed"
	CheckMinor     CheckAnswer = "minor"
	CheckRefuted   CheckAnswer = "refuted"
	CheckUnsure    CheckAnswer = "unsure"
	// CheckSame stands for a checker that only named another finding as the same, and did not say whether it holds.
	CheckSame CheckAnswer = "same"
	// CheckMissing stands for a checker that failed, was late or cut off, or gave no readable answer.
	CheckMissing CheckAnswer = "missing"
)

// Dismisses reports whether the answer is that a finding should not block.
func (a CheckAnswer) Dismisses() bool { return a == CheckRefuted || a == CheckMinor }

// The exit codes of a review that gates something.
const (
	ExitBlocked     = 3
	ExitUnconfirmed = 4
)

// PieceStep plus a number is the step of a call that shows a judge one piece of a change that is too large for its
// context window.
const PieceStep = "piece"

// Divided reports whether a call was too large for its seat, which was then asked piece by piece.
func (r *Run) Divided(call Call) bool {
	return call.Error != nil && call.Error.FitBytes > 0 && slices.ContainsFunc(r.Calls, func(c Call) bool {
		return c.Seat == call.Seat && c.Round == call.Round && c.Part == call.Part && c.Number > call.Number && strings.Contains(c.Step, PieceStep)
	})
}

// GateExit is the exit code that a review earns under the gate flags, or 0 if they let it through.
func (r *Run) GateExit(flags request.GateFlags) int {
	review := r.Result.Review
	switch {
	case flags == (request.GateFlags{}) || r.Protocol != request.Review && r.Protocol != request.Plan:
		return 0
	case review == nil || !r.Status.Final():
		return ExitUnconfirmed
	case review.Blocked && (flags.FailOnBlock || flags.Strict):
		return ExitBlocked
	case r.Status == Failed || r.Status == Cancelled || review.Outcome == OutcomeInconclusive,
		flags.FailOnUnknown && len(review.UnknownJudges) > 0,
		(flags.FailOnUnknown || flags.Strict) && review.UnansweredNotes() > 0,
		flags.Strict && r.Result.LostJudges():
		return ExitUnconfirmed
	default:
		return 0
	}
}
