package review

import (
	"context"
	"fmt"
	"slices"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// mostOthers bounds the findings that a checker is shown only so that it can name a duplicate.
const mostOthers = 30

// checkList is what one checker is shown, as indexes of findings. It answers on the first asked of them.
type checkList struct {
	shown []int
	asked int
}

// seatOnPart tells the calls of a check round apart.
type seatOnPart struct {
	seat string
	part int
}

// crossCheck puts each lone blocker, each medium note and each earlier finding that is due to its checkers, showing them the part in which it was raised.
// Every checker gets an entry in each of its findings, even if it gave no answer.
func (r *reviewState) crossCheck(ctx context.Context, found []record.Finding) error {
	checkers := r.checkers()
	for _, parts := range r.batches() {
		var turns []engine.Turn
		lists := map[seatOnPart]checkList{}
		for _, part := range parts {
			for _, checker := range checkers {
				list := r.listFor(checker, checkers, found, part)
				lists[seatOnPart{checker.ID, r.partInRound(part)}] = list
				if r.Failed[checker.ID] {
					r.addChecks(found, list, record.Check{Seat: checker.ID, Vendor: checker.Vendor, Reason: "it had failed in an earlier part"}, nil)
				} else if list.asked > 0 {
					turns = append(turns, r.checkTurn(part, checker, found, list))
				}
			}
		}
		if len(turns) == 0 {
			continue
		}
		parse := func(call record.Call) ([]findings.Answer, error) {
			if call.Status == record.Cut {
				return nil, nil // it may have been about to take an answer back
			}
			list := lists[seatOnPart{call.Seat, call.Part}]
			return findings.ParseChecks(call.Text, r.Key, list.asked, len(list.shown))
		}
		readings, err := protocol.ParseRound(ctx, r.Session, record.CheckRound, turns, parse)
		if err != nil {
			return err
		}
		for _, reply := range readings {
			if reply.Repair.Answered() {
				first, _ := parse(reply.Call)
				reply.Value = withEarlier(reply.Value, first)
			}
			r.readChecks(found, lists[seatOnPart{reply.Seat, reply.Part}], reply)
		}
	}
	return nil
}

// withEarlier fills the gaps in a repair's answers from what could be read of the first reply.
func withEarlier(repaired, first []findings.Answer) []findings.Answer {
	for i, answer := range repaired[:min(len(repaired), len(first))] {
		if answer.Answer != "" {
			first[i] = answer
		}
	}
	if len(first) == 0 {
		return repaired
	}
	return first
}

// readChecks adds a checker's answers to its findings, and rules out a pass if it may have confirmed a note in other words.
func (r *reviewState) readChecks(found []record.Finding, list checkList, reply protocol.Parsed[[]findings.Answer]) {
	reply.Value = findings.KeepConfirmations(reply.Value, reply.Earlier, r.Key, list.asked, len(list.shown))
	if len(reply.Value) == 0 {
		r.Warn(fmt.Sprintf("%s gave no readable check of the findings.", reply.Seat))
	}
	findings.DoubtDismissals(reply.Value, reply.AllText())
	r.addChecks(found, list, record.Check{Seat: reply.Seat, Vendor: reply.Vendor, Reason: whyNoCheck(reply)}, reply.Value)
	for i, seems := range findings.SeemsToConfirm(reply.Value, list.asked, reply.AllText()) {
		if seems && !found[list.shown[i]].Severity.IsBlocker() && !slices.Contains(r.coverage.Confirming, reply.Seat) {
			r.coverage.Confirming = append(r.coverage.Confirming, reply.Seat)
		}
	}
	r.salvageFromCheck(found, list, reply)
}

// salvageFromCheck keeps any blocker of a checker's own, which rules out a pass as a judge's would.
func (r *reviewState) salvageFromCheck(found []record.Finding, list checkList, reply protocol.Parsed[[]findings.Answer]) {
	var confirmed []record.Claim
	for i, a := range reply.Value {
		if a.Answer == record.CheckConfirmed {
			confirmed = append(confirmed, found[list.shown[i]].Claims...)
		}
	}
	salvaged := r.evidence.SalvageFromCheck(slices.Concat(reply.Earlier, []string{reply.Text, reply.Repair.Text}), r.Key, confirmed)
	judge, part := record.Judge{Seat: reply.Seat, Vendor: reply.Vendor}, found[list.shown[0]].Claims[0].Part
	r.review.DiagnosticBlocks = append(r.review.DiagnosticBlocks, r.locateClaims(salvaged, judge, part)...)
}

// listFor lists a part's findings for a checker: the blockers to check, the notes to check, and the others that are not low.
func (r *reviewState) listFor(checker record.Seat, checkers []record.Seat, found []record.Finding, part int) checkList {
	var blockers, notes, others []int
	for i, f := range found {
		switch asked := r.ledger.NeedsCheck(f, !r.Request.NoCrossCheck) && isCheckerOf(f, checker, checkers); {
		case f.Claims[0].Part != part || f.Severity == record.SeverityLow && !asked || f.State == record.StateFixed:
		case asked && f.Severity.IsBlocker():
			blockers = append(blockers, i)
		case asked:
			notes = append(notes, i)
		case len(others) < mostOthers:
			others = append(others, i)
		}
	}
	return checkList{slices.Concat(blockers, notes, others), len(blockers) + len(notes)}
}

// isCheckerOf reports whether a finding goes to a checker. It goes to every vendor that did not raise it. If there is
// none, it goes to the first checker, in a call that does not hold that seat's own review.
func isCheckerOf(f record.Finding, checker record.Seat, checkers []record.Seat) bool {
	independent := func(seat record.Seat) bool {
		return !slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Vendor == seat.Vendor || c.Seat == seat.ID })
	}
	return independent(checker) || checker.ID == checkers[0].ID && !slices.ContainsFunc(checkers, independent)
}

// checkTurn asks a checker, without its lens, about the findings on its list.
func (r *reviewState) checkTurn(part int, checker record.Seat, found []record.Finding, list checkList) engine.Turn {
	numbered := make([]numberedClaim, len(list.shown))
	for i, index := range list.shown {
		numbered[i] = r.numbered(i+1, found[index])
	}
	checker.Role = record.Role{}
	return r.partTurn("review-check", part, checker, numbered[:list.asked], numbered[list.asked:]...)
}

// addChecks gives each finding that a checker was asked about its answer, and notes the duplicates that it named.
// missing has the checker, and the reason to record where it gave no answer.
func (r *reviewState) addChecks(found []record.Finding, list checkList, missing record.Check, answers []findings.Answer) {
	missing.Answer = record.CheckMissing
	for i, index := range list.shown[:list.asked] {
		check := missing
		if i < len(answers) && answers[i].Answer != "" {
			check.Answer, check.Reason = answers[i].Answer, answers[i].Reason
			if same := answers[i].Same; same > 0 {
				other := list.shown[same-1]
				check.SameAs, r.duplicates = found[other].Title, append(r.duplicates, findings.Duplicate{index, other})
			}
		}
		if check.Answer == record.CheckMinor && found[index].IsHeld() {
			r.Warn(fmt.Sprintf("%s blocked before, so that a checker now finds it minor does not lift it.", text.Code(found[index].Title)))
		}
		found[index].Checks = append(found[index].Checks, check)
	}
}

// whyNoCheck says why a checker's reply has no answer on a claim.
func whyNoCheck(reply protocol.Parsed[[]findings.Answer]) string {
	switch {
	case reply.Status == record.Late:
		return "it was late"
	case !reply.Answered():
		return "its call failed"
	case reply.Unreadable != nil:
		return "its reply could not be read"
	case len(reply.Value) == 0:
		return "its reply was cut off"
	default:
		return "it left this claim out"
	}
}

// checkers picks one seat for each vendor that answered: its strongest, preferring one whose review was readable.
func (r *reviewState) checkers() (checkers []record.Seat) {
	for _, readableOnly := range []bool{true, false} {
		for _, seat := range roster.ByStrength(r.ActiveSeats(r.Seats)) {
			judge, _ := slice.Find(r.review.Judges, func(j record.Judge) bool { return j.Seat == seat.ID })
			seat.Vendor = judge.Vendor
			hasChecker := slices.ContainsFunc(checkers, func(c record.Seat) bool { return c.Vendor == seat.Vendor })
			if !hasChecker && (judge.Status == record.JudgeOK || !readableOnly) {
				checkers = append(checkers, seat)
			}
		}
	}
	return checkers
}
