package protocol

import (
	"cmp"
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// challengeView is a brainstorm's view, with the ruling as its headline.
func challengeView(run *record.Run) view.Outcome {
	outcome, c := brainstormView(run), challengeOf(run)
	if c.Ruling == "" {
		return outcome
	}
	answer := cmp.Or(withoutRulingLines(run.Result.Synthesis), run.Result.Synthesis)
	outcome.Headline, outcome.Rows.Outcome = challengeHeadline(c), string(c.Ruling)
	outcome.Card = view.Card{Title: "Ruling", Body: answer}
	outcome.Sections[0].Write = func(p *view.Page) {
		p.Conclusion("## Synthesis", answer)
		if chair, ok := slice.Find(run.Calls, func(c record.Call) bool { return c.Chair && c.Text == run.Result.Synthesis }); ok {
			p.Paragraph("Summed up by %s.", p.Byline(chair))
		}
	}
	return outcome
}

// challengeHeadline says what became of the asker's claim or, without one, of the answer that was tested.
// The ruling alone would mislead: an answer that rejects a claim survives, too.
func challengeHeadline(c record.Deliberation) string {
	if c.Claim != "" {
		return "the claim " + map[record.ClaimRuling]string{
			record.ClaimHolds: "holds", record.ClaimHoldsInPart: "holds only in part", record.ClaimFails: "does not hold",
		}[c.Claim]
	}
	subject := "the council's first answer "
	if c.Triage == nil {
		subject = "the obvious answer "
	}
	return subject + map[record.Ruling]string{record.Survived: "stands", record.Modified: "was amended", record.Overturned: "was wrong"}[c.Ruling]
}

var rulingLine = text.Pattern(`(?i)^[\W_]*(?:CLAIM|RULING)[*_ ]*:[\W_]*(?:HOLDS|PARTLY|FAILS|NONE|SURVIVED|MODIFIED|OVERTURNED)[*_.\x60 \r]*$`)

// withoutRulingLines drops the last lines of a chair's reply that were meant for the program.
func withoutRulingLines(reply string) string {
	for {
		reply = strings.TrimRight(reply, " \r\n")
		last := strings.LastIndexByte(reply, '\n') + 1
		if !rulingLine().MatchString(reply[last:]) {
			return reply
		}
		reply = reply[:last]
	}
}

// challengeOf is a run's triage and ruling, which are empty in a brainstorm.
func challengeOf(run *record.Run) record.Deliberation {
	return *cmp.Or(run.Result.Deliberation, new(record.Deliberation))
}

// describeChallenge gives the triage in sentences that each start with a space, or "".
func describeChallenge(run *record.Run) string {
	t := challengeOf(run).Triage
	if t == nil {
		return ""
	}
	agreement := map[record.Consensus]string{
		record.FullConsensus:    "the drafts in full agreement, so there was no attack round",
		record.PartialConsensus: "the drafts in partial agreement, so the attack kept to the contested points",
		record.NoConsensus:      "the drafts in disagreement",
	}[t.Consensus]
	return fmt.Sprintf(" The chair found %s. The leader was the draft from %s.", agreement, view.Plain(t.Seat))
}
