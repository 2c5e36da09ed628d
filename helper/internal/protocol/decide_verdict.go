package protocol

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/form"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/tally"
	"claude-council/helper/internal/text"
)

// mostUnreadableChairs bounds what is spent on chairs who answer, but not in the form.
const mostUnreadableChairs = 2

func (d *decision) verdict(ctx context.Context) error {
	if !d.Request.HasChair() {
		return nil
	}
	turn, f := d.verdictTurn(), d.form()
	f.Quotable = turn.Prompt.User()
	for range mostUnreadableChairs {
		call, ok, err := d.askChair(ctx, record.VerdictRound, turn)
		if !ok {
			return err
		}
		v, defect := f.ReadVerdict(call.Text, d.FinalTally().Winner)
		if defect != nil {
			repaired, err := d.repairVerdict(ctx, turn, call, defect)
			if err != nil {
				return err
			}
			if repaired.Answered() {
				v, defect = f.ReadVerdict(repaired.Text, d.FinalTally().Winner)
			}
		}
		if defect == nil {
			v.Chair = call.Seat
			d.Judgement, d.Result.Verdict, d.Result.MinorityReport = &v.Judgement, render("decide-verdict-text", v), v.MinorityReport
			return nil
		}
		d.failed[call.Seat] = true
		d.Warn(fmt.Sprintf("The verdict of %s is unreadable and was set aside: %v.", call.Seat, defect))
	}
	d.Warn("There is no verdict, because no chair gave one that could be read. The tally stands.")
	return nil
}

func (d *decision) repairVerdict(ctx context.Context, turn engine.Turn, unreadable record.Call, defect error) (record.Call, error) {
	if i := slices.IndexFunc(d.Seats, func(s record.Seat) bool { return s.ID == unreadable.Seat }); i >= 0 {
		turn.Seat = d.Seats[i]
	} else {
		turn.Seat = *d.Chair
	}
	turn.Seat.Role, turn.Chair = record.Role{}, true
	calls, err := d.Round(ctx, record.VerdictRound, []engine.Turn{repairTurn(turn, unreadable, defect)})
	if err != nil {
		return record.Call{}, err
	}
	return calls[0], nil
}

func (d *decision) verdictTurn() engine.Turn {
	final := d.FinalTally()
	turn := d.turn("decide-verdict", struct {
		Proposals           responses
		Tally, First        *tally.Tally
		Cautions, Findings  []string
		Hearing             *record.Hearing
		Reviewers           int
		OneVendor, Research bool
		Verbosity           request.Verbosity
	}{
		d.blinded, final, d.Tally, final.Cautions(), d.reviewersFindings(), d.Hearing, len(d.Ballots),
		oneVendor(d.advice), d.Request.Mode == request.ModeResearch, d.Request.Verbosity,
	})
	turn.Shown, turn.Schema, turn.Image = d.blinded.labels(), d.form().VerdictSchema(), true
	return turn
}

// reviewersFindings lists what reviewers noted, by proposal, each on a line and without the reviewer.
func (d *decision) reviewersFindings() []string {
	var lines []string
	for _, letter := range d.blinded.letters() {
		add := func(kind, point string) {
			if line := fmt.Sprintf("%s, %s: %s", letter, kind, text.Line(point)); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		for _, ballot := range d.Ballots {
			a := ballot.Assessments[letter]
			for _, point := range a.Errors {
				add("material error", point)
			}
			for _, point := range a.Unsupported {
				add("unsupported claim", point)
			}
			for _, risk := range a.Risks {
				add(strings.TrimSpace(string(risk.Severity)+" risk"), risk.Point)
			}
			for _, claim := range a.Assumptions {
				add("assumes", claim.Point)
			}
			for _, claim := range a.Disputes {
				add("disputes", claim.Point)
			}
			for _, dissent := range a.Dissent {
				add("objects", strings.TrimSpace(dissent.Point+" "+dissent.Evidence))
			}
		}
	}
	return lines
}
