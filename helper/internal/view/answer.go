package view

import (
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Answer is the section that opens a report: the synthesis, or else the only reply, or else how each reply opens.
func Answer() Section { return Section{Write: (*Page).Answer, NotInHTML: true, Leads: true} }

// Answer adds what the section of that name has. A host that has tasks to do needs no answers yet.
func (p *Page) Answer() {
	switch answers := ownAnswers(p.Run); {
	case p.Run.Result.Synthesis != "":
		p.Synthesis()
	case len(answers) == 0 || p.Run.Status == record.Waiting:
	case len(answers) == 1:
		p.opened = answers[0].ID
		p.Conclusion("", answers[0].Text)
		p.Paragraph("From %s.", p.Byline(answers[0]))
		p.List("", SourceLines(answers[0]))
	default:
		p.Quote("", Openings(p.Run))
	}
}

// Openings is a Markdown list with the opening line of each seat's answer. It is models' text.
func Openings(run *record.Run) string {
	return strings.Join(slice.Map(ownAnswers(run), func(c record.Call) string { return "- **" + SeatName(c.Seat) + "**: " + opening(c.Text) }), "\n")
}

// ownAnswers has each seat's last answer in the first kind of round that seats played.
func ownAnswers(run *record.Run) (answers []record.Call) {
	first, _ := slice.Find(run.Calls, func(c record.Call) bool { return !c.Chair })
	for _, call := range run.CallsIn(first.Round) {
		if call.Chair || !call.Answered() || strings.HasSuffix(call.Step, record.RepairStep) {
			continue
		}
		if i := slices.IndexFunc(answers, func(c record.Call) bool { return c.Seat == call.Seat }); i >= 0 {
			answers[i] = call
		} else {
			answers = append(answers, call)
		}
	}
	return answers
}

// saysNothing matches a line that is blank, a rule, a fence, or a title of at most three words.
var saysNothing = text.Pattern("^(?:[-=*_ ]*|(?:```|~~~).*|#+(?: +\\S+){1,3}|\\*\\*\\S+(?: \\S+){0,2}(?::\\*\\*|\\*\\*:)|\\*\\*\\pL+\\*\\*)$")

// opening is the first line of a reply that says something, or else its first line.
func opening(reply string) string {
	const searched, longest = 4 << 10, 240
	lines := slice.Map(strings.Split(strings.TrimSpace(text.Head(reply, searched)), "\n"), strings.TrimSpace)
	line := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return !saysNothing().MatchString(line) }))]
	return text.Clip(text.Line(strings.TrimLeft(line, "# ")), longest)
}
