// Package view is the one model of what a run came to. A protocol describes its result as an Outcome,
// and package report writes that in each format.
package view

import (
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
)

// Outcome is a protocol's view of a run. The run may be unfinished, or have failed before its first call.
// Every field is optional.
type Outcome struct {
	// Headline is the result in a few words of plain text, such as "blocked" or "a close call". It is empty while there is none.
	Headline string
	Tone     Tone
	// Sections are the body of the report, in order.
	Sections []Section
	// Card opens the HTML page. If it is empty, the page shows the headline and the synthesis.
	Card Card
	// Notices are lines of Markdown to add to the warnings at the top of the HTML page.
	Notices []string
	// NextStep tells the reader what to do now. If it is nil or returns "", the run's status decides.
	NextStep func(Reader) string
	// Mark says what a call was read as, for the HTML page's list of calls.
	Mark func(record.Call) Mark
	// Rows are what TOON shows.
	Rows Rows
	// Review is what the SARIF and GitHub formats show. Without it they say that there are no findings to show.
	Review *Annotations
	// SecondRound names the round that the rounds format prints as round2.
	SecondRound string
}

// Tone colours a headline or a tag. The zero tone is neutral.
type Tone string

// The tones, which are also classes of the HTML page's style sheet.
const (
	Good Tone = "good"
	Warn Tone = "warn"
	Bad  Tone = "bad"
)

// Section is a part of a report's body.
type Section struct {
	// Write adds the section's text. The HTML page shows the same text, unless one of the other fields is set.
	Write func(*Page)
	// Figure is what the HTML page draws in place of the text.
	Figure Figure
	// NotInHTML is for text that the HTML page has elsewhere, such as the seats' replies and the synthesis.
	NotInHTML bool
	// Leads marks the answer. It stands right under the headline, and the first such section loses its heading.
	Leads bool
	// Appendix marks the seats' own words, which come after what a person is to do next.
	Appendix bool
}

// Text is a section that the HTML page leaves out, since its card and its list of calls already show the same.
func Text(write func(*Page)) Section { return Section{Write: write, NotInHTML: true} }

// Appendix is Text for the seats' own words.
func Appendix(write func(*Page)) Section {
	return Section{Write: write, NotInHTML: true, Appendix: true}
}

// Synthesis is the section with the chair's synthesis, if there is one.
func Synthesis() Section { return Text((*Page).Synthesis) }

// Replies is a section with the replies of a round. If reportOnly is set, the brief and the terminal leave it out.
func Replies(title, round string, reportOnly bool) Section {
	return Appendix(func(p *Page) { p.Detail(reportOnly, func() { p.Replies(title, p.Run.CallsIn(round)) }) })
}

// Card is the box that opens the HTML page, and a second one beside it. Body, Aside and Afterword are Markdown.
type Card struct {
	// Title is "Verdict" if empty. Statement is shown in place of the headline, if set.
	Title, Statement, Body       string
	AsideTitle, Aside, Afterword string
}

// Mark is what a protocol knows about one call.
type Mark struct {
	// Group replaces the round's name as the call's heading. The call's step is then shown only as Step.
	Group, Step string
	// Stance is the call's vote or verdict, in a word or two.
	Stance string
	// Ballot is set on a reply that scored proposals.
	Ballot *tally.Ballot
	// NoLetter is set if the seat's blind letter does not stand for this call's words.
	NoLetter bool
	// InCard is set if the Card already shows the reply.
	InCard bool
}

// ForHost is a NextStep for a host's model. A person at a terminal is not shown it.
func ForHost(step string) func(Reader) string {
	return func(reader Reader) string {
		if reader.Host == config.Terminal {
			return ""
		}
		return step
	}
}

// Figure is one of the types below. report/web/page.html draws each with the template of the same name.
type Figure any

// VoteChart is a bar for each option of a vote.
type VoteChart struct{ *record.Vote }

// PositionList is each speaker's positions and verdicts in a debate.
type PositionList struct{ *record.Debate }

// FindingList is a card for each finding of a review.
type FindingList struct{ *record.Review }

// ScoreChart is a decision's final tally.
type ScoreChart struct{ *record.Decision }

// DoubtList is the doubts about a tally, and what a debate made of them.
type DoubtList struct{ *record.Hearing }
