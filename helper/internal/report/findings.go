package report

import (
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Findings is what the reviews of a branch have found, as it stands now.
type Findings struct {
	Findings []record.Finding `json:"findings"`
	Pull     *PullReview      `json:"pull,omitempty"`
}

// PullReview is the last review of the branch's pull request, which keeps findings of its own.
type PullReview struct {
	URL string `json:"url"`
	Run string `json:"run"`
}

// Document implements Subject.
func (s Findings) Document(reader view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council findings")
	if s.Pull != nil {
		d.Paragraph("The findings of the pull request %s are kept apart from the branch's own. %s lists them.", text.Code(s.Pull.URL), text.Code(reader.Command("result", s.Pull.Run)))
	}
	if len(s.Findings) == 0 {
		d.Paragraph("This branch has none. `council review` reviews its changes.")
		return d
	}
	for _, section := range []struct {
		title string
		state record.State
	}{{"Open", record.StateOpen}, {"Dismissed", record.StateDismissed}, {"Refuted after a dispute", ""}, {"Fixed", record.StateFixed}} {
		d.List(section.title, slice.Map(slice.Filter(s.Findings, func(f record.Finding) bool { return f.State == section.state }), findingItem))
	}
	// Only a user dismisses, so an agent is not told how.
	if reader.Host == config.Terminal {
		d.Paragraph("Line numbers are as they were at the last review. %s dismisses a finding, and %s opens it again.",
			text.Code(reader.Command("dismiss", "ID", "REASON")), text.Code(reader.Command("dismiss", "--undo", "ID")))
	}
	return d
}

// findingItem is a finding with the reason for its dismissal, or with the agent's argument and what checkers made of it.
func findingItem(f record.Finding) string {
	lines := []string{view.FindingLine(f)}
	if f.Dismissal != nil {
		lines = append(lines, view.Sentence(f.Dismissal.String()))
	}
	if f.DismissalEnded != "" {
		lines = append(lines, "Its dismissal ended: "+view.Plain(f.DismissalEnded))
	}
	if f.Dispute != nil {
		lines = append(lines, view.Sentence("The agent disputed it: "+f.Dispute.Argument))
		if check, agreed := slice.Find(f.Checks, func(c record.Check) bool { return c.Answer.Dismisses() }); agreed && !f.Blocks && f.Dispute.Answered {
			lines = append(lines, view.Sentence(check.Seat+" agreed: "+check.Reason))
		}
	}
	return strings.Join(lines, "\n  - ")
}

// rows is the findings as one TOON table.
func (s Findings) rows() any {
	return struct {
		Findings []view.FindingRow   `json:"findings"`
		Reasons  []view.DismissalRow `json:"dismissed,omitempty"`
		Pull     *PullReview         `json:"pull,omitempty"`
	}{slice.Map(s.Findings, view.RowOf), view.DismissalRows(s.Findings), s.Pull}
}
