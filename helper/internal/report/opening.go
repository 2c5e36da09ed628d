package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// headline says what happened, in plain text: what the protocol says, or else how far the run came.
func headline(run *record.Run, outcome view.Outcome) string {
	const longestQuestion = 44 // with the rest, one line of a terminal
	switch {
	case outcome.Headline != "":
		return outcome.Headline
	case run.Status != record.Completed && run.Status != record.Partial:
		return string(run.Status)
	}
	question := strings.TrimSpace(text.Line(text.Head(run.Question, 400)))
	return fmt.Sprintf("%s to “%s”", text.Count(run.Participation().Answered, "answer"), text.ClipWords(question, longestQuestion))
}

// warningLine is the one line of Markdown above the answer: why the run stopped, and who is missing. It is "" if all went well.
func warningLine(run *record.Run, outcome view.Outcome) string {
	const mostNamed = 3
	var sentences []string
	if e := run.Error; e != nil {
		sentences = append(sentences, fmt.Sprintf("**%s**: %s.", view.Plain(string(e.Code)), view.Plain(e.Message)))
	} else if !run.Status.Final() && outcome.Headline != "" && len(run.Tasks) == 0 {
		sentences = append(sentences, "The run is "+string(run.Status)+", so this may change.")
	}
	if missing := slice.Map(missingSeats(run), view.Plain); len(missing) > 0 {
		if more := len(missing) - mostNamed; more > 0 {
			missing = append(missing[:mostNamed], fmt.Sprintf("and %d more", more))
		}
		p := run.Participation()
		sentences = append(sentences, fmt.Sprintf("**%d of %s answered:** %s.", p.Answered, text.Count(p.Seats, "seat"), strings.Join(missing, ", ")))
	}
	for _, call := range slice.Filter(run.Calls, run.FellShort) {
		if call.Chair {
			sentences = append(sentences, fmt.Sprintf("**The chair, %s,** %s.", view.Plain(call.Seat), shortfall(call)))
		}
	}
	return strings.Join(slice.Unique(sentences), " ")
}

// missingSeats says in a few words, for each seat whose part is missing from the result, what became of it.
func missingSeats(run *record.Run) (missing []string) {
	var named []string
	add := func(seat, what string) {
		if !slices.Contains(named, seat) {
			named, missing = append(named, seat), append(missing, seat+" "+what)
		}
	}
	for _, call := range slice.Filter(run.Calls, run.FellShort) {
		if call.Chair {
			continue
		}
		who, when := call.Seat, ""
		if slices.ContainsFunc(run.Replies(), func(c record.Call) bool { return c.Seat == call.Seat && c.Number < call.Number && c.Answered() }) {
			when = " later"
		}
		switch {
		case call.Error != nil:
			add(who, fmt.Sprintf("failed%s (%s)", when, call.Error.Kind))
		case call.Status == record.Late:
			add(who, "was late")
		default:
			add(who, "stopped early")
		}
	}
	for _, seat := range run.Seats {
		switch {
		case run.Result.Unusable(seat.ID):
			add(seat.ID, "gave no usable reply")
		case slices.ContainsFunc(run.Calls, func(c record.Call) bool { return c.Seat == seat.ID && run.OnlyLooked(c) }) && run.Status.Final():
			add(seat.ID, "only looked at the code")
		}
	}
	return missing
}
