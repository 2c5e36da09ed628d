package view

import (
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// Names undoes blinding for a reader: it turns "Response A" into the name of the seat. Stored replies and prompts never go through it.
type Names struct {
	// own has the run's labels, and earlier those of the run that it follows.
	own, earlier map[string]string
	// nouns can stand before a label in this protocol. In any other, "Speaker A" is from the user's own material.
	nouns []string
	// asked has what the question itself mentions, such as "member A".
	asked map[string]bool
}

// NamesOf returns the names behind a run's labels, and behind those of a call that it has not recorded yet.
func NamesOf(run *record.Run, more ...record.Label) Names {
	n := Names{own: map[string]string{}, earlier: map[string]string{}, nouns: []string{"response", "member"}, asked: map[string]bool{}}
	if run.Protocol == request.Debate || run.Follows != nil {
		n.nouns = append(n.nouns, "speaker")
	}
	if run.Protocol == request.Decide {
		n.nouns = append(n.nouns, "proposal", "option")
	}
	for _, parts := range mention().FindAllStringSubmatch(text.Head(run.Question, 16<<10), -1) {
		for _, label := range bareLabel().FindAllString(parts[3], -1) {
			n.asked[strings.ToLower(parts[2])+" "+label] = true
		}
	}
	add := func(to map[string]string, labels []record.Label) {
		for _, l := range labels {
			if l.Seat != "" {
				to[l.Label] = l.Seat
			}
		}
	}
	add(n.own, more)
	for _, call := range run.Calls {
		add(n.own, call.Shown)
	}
	if d := run.Result.Decision; d != nil {
		for _, proposal := range d.Proposals {
			n.own[proposal.ID] = proposal.Seat
		}
		if d.Comparison != nil {
			for _, option := range d.Comparison.Options {
				n.own[option.ID] = "“" + option.Name() + "”"
			}
		}
	}
	if run.Follows != nil {
		add(n.earlier, run.Follows.Labels)
	}
	return n
}

// NamesFor returns the names for a reply whose prompt had these labels. Without any, it can only speak of the run before.
func NamesFor(run *record.Run, shown []record.Label) Names {
	n := NamesOf(run, shown...)
	if len(shown) == 0 {
		n.own = n.earlier
	}
	return n
}

const labelPattern = `[A-Z]{1,2}\d{0,2}\b`

var (
	bareLabel = text.Pattern(`\b` + labelPattern)
	// mention matches "Response A", "speakers A and B", "earlier member C", and a numbered label alone.
	mention = text.Pattern(`\b(?i:(earlier )?(response|speaker|member|proposal|option)s?[  ])(\**` + labelPattern +
		`(?:\**(?:,? and |,? or |, | & |/)\**` + labelPattern + `)*)|\b[A-Z]{1,2}\d{1,2}\b`)
)

// In names the seats that a model's words mention. A letter alone stays, since it may be a word, an option or a language.
func (n Names) In(words string) string {
	if len(n.own)+len(n.earlier) == 0 {
		return words
	}
	return mention().ReplaceAllStringFunc(words, func(match string) string {
		parts, names := mention().FindStringSubmatch(match), n.own
		noun, labels := strings.ToLower(parts[2]), parts[3]
		if noun == "" {
			return replaceLabels(match, names)
		}
		if parts[1] != "" && len(n.earlier) > 0 {
			names = n.earlier
		}
		first := bareLabel().FindString(labels)
		usersOwn := n.asked[noun+" "+first] || !slices.Contains(n.nouns, noun) || noun == "option" && len(first) == 1
		if names[first] == "" || usersOwn {
			return match
		}
		return replaceLabels(labels, names)
	})
}

// InOurs names every label in a sentence of our own, which has no other capital that stands alone.
func (n Names) InOurs(sentence string) string { return replaceLabels(sentence, n.own) }

// Of is the name behind a label, or "".
func (n Names) Of(label string) string { return n.own[label] }

func replaceLabels(s string, names map[string]string) string {
	return bareLabel().ReplaceAllStringFunc(s, func(label string) string {
		if name := names[label]; name != "" {
			return name
		}
		return label
	})
}
