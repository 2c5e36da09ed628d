package report

import (
	"cmp"
	"fmt"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// roundTasks say what a seat is asked to do in a round, where that is more than to answer.
var roundTasks = map[string]string{
	record.ReviewRound: "review", record.CheckRound: "check the findings", record.VoteRound: "vote", record.TurnRound: "take its turn",
	record.RebuttalRound: "reply to the others", record.SynthesisRound: "sum up", record.AnalysisRound: "analyse the answers",
	record.ImproveRound: "improve the ideas", record.ScoreRound: "score the proposals", record.RescoreRound: "score them again",
	record.ArgueRound: "argue its case", record.VerdictRound: "give the verdict", record.RulingRound: "give the ruling",
}

func taskOf(call record.Call) string { return cmp.Or(roundTasks[call.Round], "answer") }

// shortfall says what a call did not do and why, as in "could not vote, because it hit a rate limit". It holds no vendor's words.
func shortfall(call record.Call) string {
	switch {
	case call.Error != nil && call.Error.Kind.Words() != "":
		return "could not " + taskOf(call) + ", because " + call.Error.Kind.Words()
	case call.Error != nil:
		return "could not " + taskOf(call)
	case call.Status == record.Late:
		return "was too late to " + taskOf(call)
	default:
		return "stopped early when asked to " + taskOf(call)
	}
}

// problems lists every call that did not end well.
func (p *page) problems() []string {
	var lines []string
	for _, call := range p.Run.Calls {
		line := fmt.Sprintf("**%s** %s", view.Plain(call.Seat), shortfall(call))
		switch {
		case p.Run.Divided(call):
		case call.Error != nil:
			if line += ": " + text.Code(text.Clip(call.Error.Message, 400)); call.Error.Help != "" {
				line += ". Fix: " + text.Line(call.Error.Help)
			}
			lines = append(lines, line)
		case call.Status == record.Cut:
			lines = append(lines, line+": "+view.Plain(text.Clip(call.Cut, 400)))
		case call.Status == record.Late:
			lines = append(lines, line+": enough of the others had replied.")
		}
	}
	return lines
}
