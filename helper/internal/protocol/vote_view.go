package protocol

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

func voteView(run *record.Run) view.Outcome {
	vote := cmp.Or(run.Result.Vote, new(record.Vote))
	outcome := view.Outcome{Notices: uncounted(vote), Rows: view.Rows{Verdicts: map[string]string{}}}
	stances := map[string]string{}
	for _, voter := range vote.Voters {
		if voter.Choice != "" {
			outcome.Rows.Verdicts[voter.Seat], stances[voter.Call] = voter.Choice, "chose "+voter.Choice
		}
	}
	outcome.Mark = func(call record.Call) view.Mark { return view.Mark{Stance: stances[call.ID]} }
	if len(vote.Winners) > 0 {
		outcome.Headline, outcome.Rows.Outcome = optionsInShort(vote, vote.Winners...)+" wins", vote.Winners[0]+" wins"
		outcome.Card = view.Card{Statement: nameWinners(vote), Body: describeCount(vote), AsideTitle: "The chair's reading", Aside: run.Result.Synthesis}
	}
	if len(vote.Winners) > 1 {
		outcome.Headline, outcome.Tone = "a tie between "+optionsInShort(vote, vote.Winners...), view.Warn
		outcome.Rows.Outcome = "tie of " + strings.Join(vote.Winners, ", ")
	}
	if vote.Lean != "" {
		outcome.Headline += ", leaning to " + optionsInShort(vote, vote.Lean)
		outcome.Rows.Outcome += ", leaning " + vote.Lean
	}
	if len(vote.Votes) > 0 {
		outcome.Sections = []view.Section{{Write: func(p *view.Page) { writeVotes(p, vote) }, Figure: view.VoteChart{Vote: vote}, Leads: true}}
	}
	outcome.Sections = append(outcome.Sections,
		view.Text(func(p *view.Page) { p.List("Not counted", outcome.Notices) }),
		view.Synthesis(),
		view.Appendix(func(p *view.Page) {
			p.Detail(run.Request.Quiet && len(vote.Winners) > 0, func() { p.Replies("Reasons", reasonsOf(run, stances)) })
		}),
	)
	return outcome
}

var bareChoice = text.Pattern("(?i)^[\\s*_`]*CHOICE[*_]*:[\\s*_`]*[A-Z][\\s*_`.)]*$")

// reasonsOf returns the voters' replies. One that has a stance loses its last line, if that only repeats the table of votes.
func reasonsOf(run *record.Run, stances map[string]string) []record.Call {
	return slice.Map(run.CallsIn(record.VoteRound), func(call record.Call) record.Call {
		reply := strings.TrimSpace(call.Text)
		if last := strings.LastIndexByte(reply, '\n') + 1; stances[call.ID] != "" && bareChoice().MatchString(reply[last:]) {
			call.Text = strings.TrimSpace(reply[:last])
		}
		return call
	})
}

func writeVotes(p *view.Page, vote *record.Vote) {
	p.Heading("Votes")
	if len(vote.Winners) > 0 {
		p.Paragraph("**%s** %s", view.Plain(nameWinners(vote)), describeCount(vote))
	}
	var rows [][]string
	for _, option := range vote.Options {
		voters, weight := vote.Votes[option.Letter], ""
		if vote.Weighted() {
			weight = strconv.FormatFloat(option.Weight, 'f', -1, 64)
		}
		rows = append(rows, []string{
			view.Plain(option.Letter), view.Plain(text.Clip(option.Text, 120)), strconv.Itoa(len(voters)), weight, view.Plain(text.Clip(strings.Join(voters, ", "), 200)),
		})
	}
	p.Table([]string{"Letter", "Option", "Votes", "Weight", "Seats"}, rows)
}

// optionsInShort gives options by their own words, for a headline.
func optionsInShort(vote *record.Vote, letters ...string) string {
	options := slice.Filter(vote.Options, func(option record.VoteOption) bool { return slices.Contains(letters, option.Letter) })
	return text.Clip(strings.Join(slice.Map(options, func(option record.VoteOption) string {
		return "“" + cmp.Or(text.Clip(text.Line(strings.TrimSuffix(option.Text, ".")), 50), option.Letter) + "”"
	}), " and "), 200)
}

// nameWinners gives the winning option, or the tied ones, as plain text.
func nameWinners(vote *record.Vote) string {
	winners := slice.Filter(vote.Options, func(option record.VoteOption) bool { return slices.Contains(vote.Winners, option.Letter) })
	names := slice.Map(winners, func(option record.VoteOption) string {
		return strings.TrimSpace(option.Letter + ") " + text.Clip(option.Text, 120))
	})
	if len(names) == 1 {
		return "Winner: " + strings.TrimSuffix(names[0], ".") + "."
	}
	return "No winner: a tie between " + text.Clip(strings.Join(names, " and "), 600) + "."
}

// describeCount says how many seats voted for the winner, failed, or were not asked.
func describeCount(vote *record.Vote) string {
	count := vote.Agreement
	line := fmt.Sprintf("It has %d of %s cast", count.For, text.Count(count.For+count.Against, "vote"))
	if len(vote.Winners) > 1 {
		line = text.Count(count.For+count.Against, "vote") + " did not settle it"
	}
	if vote.Weighted() {
		line += ", counted by weight"
	}
	if count.Lost > 0 {
		line += "; " + text.Count(count.Lost, "seat") + " gave no vote"
		if len(vote.Winners) == 1 && lostVotesMatter(vote) {
			line += ", which could have changed the result"
		}
	}
	if count.Unasked > 0 {
		line += "; " + text.Count(count.Unasked, "seat") + " could not have changed that and went unasked (`--all` asks everyone)"
	}
	if vote.Lean != "" {
		line += fmt.Sprintf(". It leans to %s, which %s chose: no seat in the tie ranks higher", view.Plain(vote.Lean), view.Plain(vote.StrongestForWinners().Seat))
	}
	return line + "."
}

// lostVotesMatter reports whether the runner-up would have caught up with the winner, had the lost seats chosen it.
func lostVotesMatter(vote *record.Vote) bool {
	var winner, runnerUp float64
	for _, option := range vote.Options {
		if option.Letter == vote.Winners[0] {
			winner = option.Weight
		} else {
			runnerUp = max(runnerUp, option.Weight)
		}
	}
	for _, voter := range vote.Voters {
		if voter.Call != "" && voter.Choice == "" {
			runnerUp += voter.Weight
		}
	}
	return runnerUp >= winner
}

// uncounted says, in Markdown, which answers gave no readable choice.
func uncounted(vote *record.Vote) (lines []string) {
	for _, ballot := range vote.Voters {
		if reason, _, _ := strings.Cut(ballot.Unreadable, "; "); reason != "" {
			lines = append(lines, fmt.Sprintf("The answer of **%s** is unreadable: %s.", view.Plain(ballot.Seat), view.Plain(reason)))
		}
	}
	return lines
}
