package protocol

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

func debateHeadline(run *record.Run) string {
	_, callersTurn := run.CallersTurn()
	switch debate := run.Result.Debate; {
	case callersTurn && debate != nil && len(debate.Turns) > 0:
		return "your turn; " + describeDissent(debate, run.Seats)
	case callersTurn:
		return "your turn"
	case debate == nil || !run.Status.Final() || run.Error != nil:
		return ""
	case debate.Stopped:
		return "stopped"
	case !debate.Consensus:
		return "no consensus"
	case run.Independence == record.MultiVendor:
		return "consensus"
	default:
		return "no objection left"
	}
}

// describeDissent says whether any seat but the caller, who is yet to speak, still objects.
func describeDissent(debate *record.Debate, seats []record.Seat) string {
	objecting := slice.Filter(seats, func(seat record.Seat) bool {
		return seat.Provider != record.CallerProvider && slices.Contains(debate.Dissent, seat.ID)
	})
	if len(objecting) == 0 {
		return "no judge objects"
	}
	return text.Count(len(objecting), "judge") + " not convinced"
}

func debateView(run *record.Run) view.Outcome {
	debate := cmp.Or(run.Result.Debate, new(record.Debate))
	outcome := view.Outcome{Headline: debateHeadline(run), Mark: func(call record.Call) view.Mark { return markTurn(debate, call) }}
	if run.Result.Debate != nil {
		outcome.Rows = debateRows(run)
	}
	if len(debate.Turns) > 0 {
		outcome.Card = view.Card{Body: cmp.Or(run.Result.Synthesis, view.Openings(run)), AsideTitle: "How it ended", Aside: debateSummary(run)}
		outcome.Tone = view.Warn
	}
	if debate.Consensus {
		outcome.Tone = view.Good
	}
	// The stored result of a running debate is older than its calls.
	if len(debate.Turns) == 0 || run.Status == record.Running {
		outcome.Sections = []view.Section{view.Replies("Turns", record.TurnRound, false)}
		return outcome
	}
	outcome.Sections = []view.Section{
		view.Answer(),
		{Write: writePositions, Figure: view.PositionList{Debate: debate}},
		view.Appendix(writeTranscript),
	}
	if task, callersTurn := run.CallersTurn(); callersTurn {
		outcome.NextStep = func(reader view.Reader) string { return turnStep(reader, reader.RunID(run.ID), task) }
	}
	return outcome
}

// markTurn files a call under the debate's round, which opens its step, and gives its verdict.
func markTurn(debate *record.Debate, call record.Call) (mark view.Mark) {
	if call.Round != record.TurnRound {
		return mark
	}
	number, _, isRepair := strings.Cut(call.Step, "-")
	mark.Group = "Round " + number
	if isRepair {
		mark.Step = call.Step
	}
	if i := slices.IndexFunc(debate.Turns, func(t record.DebateTurn) bool { return t.Call == call.ID }); i >= 0 {
		mark.Stance = debate.Turns[i].Side()
	}
	return mark
}

// debateRows has the turns that the caller has not seen or, once the debate is over, each seat's last.
func debateRows(run *record.Run) view.Rows {
	debate := run.Result.Debate
	transcript := &view.Transcript{Rounds: debate.Rounds, Consensus: debate.Consensus, Turns: []view.TurnRow{}}
	turns := debate.LastTurns()
	if run.Status == record.Waiting {
		transcript.Session, turns = run.ID, unseen(debate.Turns)
	}
	if run.Request.Transcript {
		turns = debate.Turns
	}
	for _, turn := range turns {
		call, _ := run.Call(turn.Call)
		transcript.Turns = append(transcript.Turns, view.TurnRow{Round: turn.Round, Seat: turn.Seat, Verdict: turn.Verdict, Text: call.Text})
	}
	rows := view.Rows{Transcript: transcript, Answers: []record.Call{}, Verdicts: map[string]string{}}
	for seat, stance := range debate.Verdicts {
		rows.Verdicts[seat] = string(stance)
	}
	return rows
}

// writeTranscript shows the turns that the reader needs now, and leaves the rest to the whole report.
func writeTranscript(p *view.Page) {
	debate := p.Run.Result.Debate
	_, callersTurn := p.Run.CallersTurn()
	title, shown := "Last turns", debate.LastTurns()
	switch {
	case p.Run.Request.Transcript:
		title, shown = "Transcript", debate.Turns
	case callersTurn:
		title, shown = "Turns that you have not seen", unseen(debate.Turns)
	case p.Run.Request.Quiet || p.Run.Status == record.Waiting:
		shown = nil
	}
	writeTurns(p, title, shown)
	p.Detail(true, func() {
		writeTurns(p, "Earlier turns", slices.DeleteFunc(slices.Clone(debate.Turns), func(t record.DebateTurn) bool { return slices.Contains(shown, t) }))
		p.Replies("Other replies", slices.DeleteFunc(p.Run.CallsIn(record.TurnRound), func(c record.Call) bool {
			return slices.ContainsFunc(debate.Turns, func(t record.DebateTurn) bool { return t.Call == c.ID })
		}))
	})
}

// debateSummary says in Markdown how a debate stands.
func debateSummary(run *record.Run) string {
	debate := run.Result.Debate
	rounds := text.Count(debate.Rounds, "round")
	switch {
	case debate.Stopped && len(debate.Dissent) == 0:
		return fmt.Sprintf("You stopped the debate after %s, with no objection open.", rounds)
	case debate.Consensus && debate.Verdicts[record.CallerProvider] == record.Asks && run.Status.Final():
		return fmt.Sprintf("The judges that were left agreed after %s. Your last turn took no side.", rounds)
	case debate.Consensus && len(debate.Verdicts) < len(run.Seats):
		return fmt.Sprintf("%d of %d speakers agreed after %s. The rest dropped out, and their silence is not agreement.", len(debate.Verdicts), len(run.Seats), rounds)
	case debate.Consensus:
		return fmt.Sprintf("All %d speakers agreed after %s. Models drift toward the majority, so compare each opening with where it ended.", len(debate.Verdicts), rounds)
	case !run.Status.Final():
		return fmt.Sprintf("This is round %d of at most %d.", debate.Rounds, max(debate.Rounds, run.Request.MaxRounds))
	case run.Error != nil:
		return fmt.Sprintf("The debate was broken off in round %d.", debate.Rounds)
	case len(debate.Dissent) == 0:
		return fmt.Sprintf("The debate reached its limit of %s with no objection open, but your last turn had no verdict.", rounds)
	}
	var dissent []string
	ending := fmt.Sprintf("The debate ended after %s, because those who disagreed had dropped out.", rounds)
	for _, last := range debate.LastTurns() {
		if !slices.Contains(debate.Dissent, last.Seat) {
			continue
		}
		verdict := view.Plain(string(cmp.Or(lastSide(debate.Turns, last.Seat), last.Verdict)))
		if _, speaking := debate.Verdicts[last.Seat]; speaking {
			ending = fmt.Sprintf("The debate reached its limit of %s.", text.Count(min(debate.Rounds, run.Request.MaxRounds), "round"))
		} else {
			verdict += ", then failed"
		}
		dissent = append(dissent, fmt.Sprintf("**%s** (%s)", view.SeatName(last.Seat), verdict))
	}
	if debate.Stopped {
		ending = fmt.Sprintf("You stopped the debate after %s.", rounds)
	}
	return fmt.Sprintf("%s Dissent: %s.", ending, strings.Join(dissent, ", "))
}

func writePositions(p *view.Page) {
	debate := p.Run.Result.Debate
	p.Heading("Positions")
	p.Paragraph("%s", debateSummary(p.Run))
	var rows [][]string
	for _, last := range debate.LastTurns() {
		own := slice.Filter(debate.Turns, func(turn record.DebateTurn) bool { return turn.Seat == last.Seat })
		verdicts := slice.Map(own, record.DebateTurn.Side)
		if _, speaking := debate.Verdicts[last.Seat]; !speaking {
			verdicts = append(verdicts, "then failed")
		}
		latest := ""
		if last.Round > 1 {
			latest = last.Position
		}
		rows = append(rows, []string{
			view.SeatName(last.Seat), view.Plain(debate.Openings[last.Seat]), view.Plain(latest), view.Plain(strings.Join(verdicts, ", ")),
		})
	}
	p.Table([]string{"Seat", "Opening position", "Latest position", "Verdicts"}, rows)
}

// unseen are the turns since the caller's last.
func unseen(turns []record.DebateTurn) []record.DebateTurn {
	for i, turn := range slices.Backward(turns) {
		if turn.Seat == record.CallerProvider {
			return turns[i+1:]
		}
	}
	return turns
}

func writeTurns(p *view.Page, title string, turns []record.DebateTurn) {
	if len(turns) > 0 {
		p.Heading(title)
	}
	for _, turn := range turns {
		call, _ := p.Run.Call(turn.Call)
		call.Step = ""
		p.Quote(fmt.Sprintf("### Round %d · %s: %s", turn.Round, p.Byline(call), view.Plain(turn.Side())), call.Text)
		p.List("", view.SourceLines(call))
	}
}

// turnStep asks the caller for its turn. A host is told to use `next`, which its user has approved in advance.
func turnStep(reader view.Reader, runID string, task record.Task) string {
	const invitation = "It is your turn. If you have a real objection, make it and end with `VERDICT: DISAGREE`. " +
		"If you have none, end with `VERDICT: AGREE`. Or ask a question, which needs no verdict. The debate waits for 24 hours."
	byHand := view.Reader{Launcher: reader.Launcher}
	turn := byHand.Command("debate", "turn", runID)
	if reader.Host == config.Terminal {
		return fmt.Sprintf("%s\n\n- Speak: %s\n- Or pipe your turn into: %s\n- Add a file to it with: %s\n- Or stop, and have it summed up: %s\n- Or end the debate: %s",
			invitation, text.Code(turn+` "TEXT"`), text.Code(turn+" --stdin"), text.Code("--file PATH"),
			text.Code(byHand.Command("debate", "stop", runID)), text.Code(byHand.Command("debate", "abort", runID)))
	}
	return fmt.Sprintf("%s Speak for yourself, from what you know of the project. If a turn was shortened here, %s has them all.\n\n"+
		"A line `FILE: PATH` in your turn shows the judges a file of the project. If the user wants to stop, a last line `STOP` has the debate summed up.\n\n"+
		"Write your turn to %s. Then run: %s\n\nThe user can take the turn instead, with %s.",
		invitation, text.Code(task.Prompt), text.Code(task.Reply), reader.Call("next", runID), text.Code(turn+` "TEXT"`))
}
