package decide

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// comparisonOutcome opens with the choice, the table of options against criteria, and what would change the choice.
func comparisonOutcome(run *record.Run, d *record.Decision) view.Outcome {
	c, decided, hasReport := d.Comparison, d.Judgement != nil, run.Dir != ""
	outcome := view.Outcome{
		Headline: choiceHeadline(d),
		Mark:     func(call record.Call) view.Mark { return markCall(run, d, call) },
		Rows:     view.Rows{Answers: []record.Call{}, Warnings: loneReviewer(run, d)},
		Notices:  slice.Map(loneReviewer(run, d), view.Plain),
		Card:     view.Card{Body: describeChoice(d, false)},
		NextStep: view.ForHost(presentStep(run)),
		Sections: []view.Section{
			{Leads: true, NotInHTML: true, Write: func(p *view.Page) { writeChoice(p, d) }},
			{Leads: true, Write: func(p *view.Page) { writeOptions(p, c) }},
			{Leads: true, NotInHTML: true, Write: func(p *view.Page) {
				p.List("What would change the choice", slice.Map(c.WouldChange, func(s string) string { return view.Inline(text.Clip(s, 600)) }))
			}},
			view.Text(func(p *view.Page) { writeDecision(p, d) }),
			{Write: func(p *view.Page) { p.Detail(decided && run.Request.Quiet, func() { writeCount(p, d) }) }},
			view.Replies("Cases", record.AdviseRound, hasReport),
			view.Appendix(func(p *view.Page) { p.Detail(hasReport, func() { writeDetails(p, d) }) }),
			view.Appendix(func(p *view.Page) { writePlan(p, d) }),
		},
	}
	if decided {
		outcome.Card = verdictCard(d.Judgement, run.Result.MinorityReport)
		outcome.Card.Body = text.Line(d.Judgement.Decision) + "\n\n" + describeChoice(d, false) + "\n\n" + outcome.Card.Body
	}
	outcome.Card.Title, outcome.Card.Statement, outcome.Card.Afterword = "Choice", "", view.Bullets("What would change the choice", c.WouldChange)
	if c.Margin != record.MarginClear {
		outcome.Tone = view.Warn
	}
	return outcome
}

func choiceHeadline(d *record.Decision) string {
	chosen, ok := chosenOption(d)
	name := optionTitle(chosen)
	switch margin := d.Comparison.Margin; {
	case !ok && d.Judgement == nil:
		return "a tie"
	case !ok:
		return "none of the options"
	case margin == record.MarginTie && chosen.Mean == d.Comparison.Options[0].Mean:
		return name + ", after a tie"
	case chosen.ID != d.FinalTally().Winner:
		return name + ", against the scores"
	case margin == record.MarginClose:
		return name + ", a close call"
	default:
		return name
	}
}

// optionTitle is an option's name, with what the reader must know about it.
func optionTitle(o record.Option) string {
	switch {
	case o.AddedBy != "":
		return o.Name() + " (added)"
	case o.Cases == 0:
		return o.Name() + " (not argued)"
	default:
		return o.Name()
	}
}

func writeChoice(p *view.Page, d *record.Decision) {
	p.Heading("Choice")
	headline := choiceHeadline(d)
	if _, ok := chosenOption(d); !ok {
		headline = "No choice: " + headline
	}
	p.Paragraph("**%s.** %s", view.Inline(headline), describeChoice(d, true))
}

// describeChoice says, in Markdown, how far apart the best options scored, and what the chosen one risks.
// If the choice was just named, it is not named again.
func describeChoice(d *record.Decision, justNamed bool) string {
	c := d.Comparison
	first, second := c.Options[0], c.Options[1]
	chosen, _ := chosenOption(d)
	subject := "“" + first.Name() + "”"
	if justNamed && chosen.ID == first.ID {
		subject = "It"
	}
	lead := fmt.Sprintf("%s scores %.2f of 5, %s ahead of “%s”. %s", subject, first.Mean, leadOf(d.FinalTally()), second.Name(), closeness(d))
	switch c.Margin {
	case record.MarginUnscored:
		lead = fmt.Sprintf("No reviewer gave scores that could be read. Their rankings put “%s” first.", first.Name())
	case record.MarginTie:
		tied := slice.Filter(c.Options, func(o record.Option) bool { return o.Mean == first.Mean })
		lead = fmt.Sprintf("“%s” tie at %.2f of 5.", strings.Join(slice.Map(tied, record.Option.Name), "” and “"), first.Mean)
	}
	if risk := mainRisk(d.Ballots, chosen.ID); risk != "" {
		return view.Inline(lead) + "\n\n**Main risk of the choice:** " + view.Inline(text.Clip(named(d, risk), 600))
	}
	return view.Inline(lead)
}

// writeOptions adds the table of options against criteria, and says where both came from.
func writeOptions(p *view.Page, c *record.Comparison) {
	rows := slice.Map(c.Options, func(o record.Option) []string {
		scores := slice.Map(o.Scores, func(score float64) string { return strings.TrimPrefix(fmt.Sprintf("%.1f", score), "0.0") })
		return slices.Concat([]string{view.Inline(optionTitle(o))}, scores, []string{scoreText(o.Mean)})
	})
	p.Table(slices.Concat([]string{"Option"}, slice.Map(c.Criteria, view.Inline), []string{"Mean"}), rows)
	source := "You named no criteria, so an advisor chose these; to set your own, add “Criteria: …” to the question"
	switch c.CriteriaBy {
	case record.CriteriaByUser:
		source = "The criteria are yours"
	case "":
		source = "The criteria are general ones; to set them, add “Criteria: …” to the question"
	}
	sentences := []string{"Blind scores from 1 to 5, where 5 is best, and each criterion counts the same.", source + "."}
	for _, o := range c.Options {
		if o.AddedBy != "" {
			sentences = append(sentences, fmt.Sprintf("“%s” was not among your options: an advisor added it.", o.Name()))
		}
	}
	p.Paragraph("%s", view.Inline(strings.Join(sentences, " ")))
}

// writeCount says how far the scores can be trusted.
func writeCount(p *view.Page, d *record.Decision) {
	p.Heading("Tally")
	p.List("", tallyLines(d))
	p.Detail(p.Run.Dir != "", func() {
		labels := slice.Map(d.Comparison.Options, func(o record.Option) string { return o.ID + " is " + named(d, o.ID) })
		p.Paragraph("In the seats' replies, %s.", view.Inline(strings.Join(labels, ", ")))
	})
	writeHearing(p, d)
}
