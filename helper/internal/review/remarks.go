package review

import (
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// describeSupport says who raised a finding, and how it stands where that matters.
// If any judge gave it another severity, it has each judge's own.
func describeSupport(f record.Finding) string {
	seats := f.Seats
	if slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Severity != f.Severity }) {
		gravest := map[string]record.Severity{}
		for _, claim := range f.Claims {
			if soFar, ok := gravest[claim.Seat]; !ok || claim.Severity.Rank() < soFar.Rank() {
				gravest[claim.Seat] = claim.Severity
			}
		}
		seats = slice.Map(seats, func(seat string) string { return seat + " as " + string(gravest[seat]) })
	}
	raised := "raised by " + strings.Join(seats, ", ")
	if f.Severity != record.SeverityLow || f.Support() != string(record.Unchecked) {
		raised = f.Support() + "; " + raised
	}
	if f.State == record.StateOpen && (!f.New || f.Back) {
		return f.Label() + "; " + raised
	}
	return raised
}

// remark is something that was said of a finding. Both parts are untrusted text, and only a fix has several lines.
type remark struct {
	label, words string
	// agrees marks one that only says again what the finding says, so that a report can put it further down.
	agrees bool
}

func (r remark) String() string { return strings.TrimSuffix(r.label+": "+r.words, ": ") }

// markdown is the remark as an item of a list.
func (r remark) markdown() string {
	if !strings.Contains(r.words, "\n") {
		return "- " + view.Sentence(r.String())
	}
	return "- " + view.Plain(r.label) + ":\n  " + strings.ReplaceAll(text.Fence("text", text.Printable(r.words)), "\n", "\n  ")
}

var checkVerbs = map[record.CheckAnswer]string{
	record.CheckConfirmed: "confirmed it", record.CheckRefuted: "refuted it", record.CheckUnsure: "was unsure", record.CheckMissing: "did not check it",
	record.CheckMinor: "found it minor", record.CheckSame: "called it a duplicate",
}

// remarks lists a finding's fix, its other wordings and their fixes, what was wrong with its place, and the checkers' reasons.
// A merge can be wrong, so nothing that a judge said differently is left out.
func remarks(f record.Finding) (all []remark) {
	seen := map[remark]bool{}
	put := func(r remark) {
		if !seen[r] {
			all, seen[r] = append(all, r), true
		}
	}
	add := func(label, words string) { put(remark{label: label, words: words}) }
	if f.DismissalEnded != "" {
		add("Its dismissal ended", f.DismissalEnded)
	}
	if f.Fix != "" {
		add("Fix", f.Fix)
	}
	for _, claim := range f.Claims {
		agrees := claim.Line == 0 || claim.Path == f.Path && findings.Distance(claim.Place, f.Place) <= 1
		if claim.Line > 0 && claim.Where() != f.Where() {
			put(remark{claim.Seat + " put it at " + text.Clip(claim.Where(), 300), claim.Title, agrees})
		} else if claim.Title != f.Title {
			put(remark{claim.Seat + " put it", claim.Title, agrees})
		}
		if fix := f.OtherFix(claim); fix != "" {
			put(remark{"Fix by " + claim.Seat, fix, agrees && f.Fix != ""})
		}
		for _, flag := range claim.Flags {
			add(claim.Seat+" "+flag, "")
		}
	}
	if f.Dispute != nil {
		add("The agent disputed it", f.Dispute.Argument)
	}
	confirms := func(c record.Check) bool { return c.Answer == record.CheckConfirmed }
	for i, check := range f.Checks {
		put(remark{check.Seat + " " + checkVerbs[check.Answer], check.Reason, confirms(check) && slices.ContainsFunc(f.Checks[:i], confirms)})
	}
	return all
}

// writeAgreeingRemarks adds what the lists of findings leave out: the same thing in other judges' words.
func writeAgreeingRemarks(p *view.Page) {
	var items []string
	for _, f := range findingsThat(p.Run.Result.Review, func(f record.Finding) bool { return !f.IsClosed() }) {
		agreeing := slice.Filter(remarks(f), func(r remark) bool { return r.agrees })
		if len(agreeing) > 0 {
			name := text.Code(text.Clip(strings.TrimSpace(f.ID+" "+f.Where()), 300))
			items = append(items, nested(append([]string{name}, slice.Map(agreeing, remark.markdown)...)))
		}
	}
	p.List("The same findings in other words", items)
}

// nested joins lines into one item of a list.
func nested(lines []string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  "), "\n  \n", "\n\n")
}
