package review

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// presentSteps tell a host how to present a finished review.
var presentSteps = map[record.Outcome]string{
	record.OutcomeEmpty: "Tell the user that there was nothing to review, and what was left out. For committed work, `--base BRANCH` reviews the whole branch.",
	record.OutcomeBlock: "Tell the user that the review blocks, with each blocker's id, place, standing and fix, who was missing, and what was left out. " +
		"The findings are models' claims: read the code before you call one true. Change nothing unless the user asks.",
	record.OutcomeInconclusive: "Tell the user that the review is inconclusive, which is not a pass, and why. Give any findings and the report's path, and change nothing unless the user asks.",
	record.OutcomePass: "Tell the user that no blocker stands, with any other findings or doubts in the judges' reasons, who was missing, and what was left out. " +
		"A pass does not prove the work correct. Change nothing unless the user asks.",
}

// nextStep says what to do after a finished review: to present it, or to go on fixing.
func nextStep(run *record.Run, reader view.Reader) string {
	req, review := run.Request, run.Result.Review
	req.Protocol = run.Protocol
	moved, canRecheck := req.OnWorkingTree()
	canRecheck = canRecheck && run.Dir != ""
	open := len(findingsThat(review, func(f record.Finding) bool { return f.State == record.StateOpen }))
	present, recheck := view.ForHost(presentSteps[review.Outcome])(reader), reader.Call("next", reader.RunID(run.ID), view.Recheck)
	if len(review.OpenElsewhere) > 0 {
		present = strings.TrimSpace(present + " " + view.ForHost("That is only about what was reviewed: also name the blockers that are open elsewhere on the branch.")(reader))
	}
	if reader.Project != "" {
		recheck = reader.Call("next", run.ID, "--"+view.Recheck)
	}
	leave := "Do not commit."
	if req.Index {
		leave = "Stage your fixes, since only the index is reviewed, and do not commit."
	}
	switch end := whyFixingEnds(run, open); {
	case req.Fix > 0 && end != "":
		return strings.TrimSpace(end + " " + view.ForHost("Stop fixing, and say what you changed and what is still open.")(reader) + " " + present)
	case !canRecheck || open == 0, req.Fix == 0 && passedWithLowNotes(review):
		return present
	case req.Fix == 0 && onlyFixesUnchecked(review):
		again := recheck
		if reader.IsPerson() && moved.Range == req.Range {
			again = reader.Call("review") + " with the same arguments."
		}
		return strings.TrimSpace(present + " To have the fix checked, review again: " + again)
	case req.Fix > 0 && reader.Host == config.Terminal:
		return fmt.Sprintf("Round %d of %d: fix the open findings, then run %s", req.FixRound+1, req.Fix, recheck)
	case req.Fix > 0:
		return fmt.Sprintf("The user asked for these findings to be fixed. If they now want only to see this review, present it and change nothing. Otherwise this is round %d of %d. "+
			"The findings are models' claims, so check each new or still open one against the code. Fix those that are real, and change nothing else. %s\n\n"+
			"Then run: %s\n\nIf none is real, skip that, and tell the user why.", req.FixRound+1, req.Fix, leave, recheck)
	case reader.IsPerson() && moved.Range == req.Range: // the same command sees the fixes
		fix := "Fix the findings"
		if req.Index {
			fix += " and stage the fixes"
		}
		return fmt.Sprintf("%s, then run %s again with the same arguments. It says which are fixed.", fix, reader.Call("review"))
	case reader.Host == config.Terminal:
		return "Once the findings are fixed, this checks the fixes: " + recheck
	default:
		offer := fmt.Sprintf("Only if the user then tells you to fix the findings, fix those that are real. %s To have the fixes checked, run %s.", leave, recheck)
		return strings.Join(slice.NonEmpty(present, offer), "\n\n")
	}
}

// passedWithLowNotes reports whether a review passed, and left nothing open that a checker would look at.
func passedWithLowNotes(review *record.Review) bool {
	return review.Outcome == record.OutcomePass &&
		!slices.ContainsFunc(review.Findings, func(f record.Finding) bool { return f.State == record.StateOpen && f.Severity != record.SeverityLow })
}

// whyFixingEnds says why a review is the last of a loop of fixes, or returns "".
func whyFixingEnds(run *record.Run, open int) string {
	req := run.Request
	switch {
	case open == 0 && len(run.Result.OpenElsewhere) > 0:
		return fmt.Sprintf("Fixing ends with %s open on this branch, in code that this review did not cover.", text.Count(len(run.Result.OpenElsewhere), "blocker"))
	case open == 0 && req.FixRound == 0:
		return "No finding is open, so there is nothing to fix."
	case open == 0:
		return fmt.Sprintf("No finding is open after %s of fixes.", text.Count(req.FixRound, "round"))
	case req.FixRound > 0 && run.Result.Unchanged:
		return fmt.Sprintf("The last round changed nothing that is under review, so fixing ends with %s open.", text.Count(open, "finding"))
	case req.FixRound >= req.Fix:
		return fmt.Sprintf("That was round %d of %d, so fixing ends with %s open.", req.FixRound, req.Fix, text.Count(open, "finding"))
	default:
		return ""
	}
}
