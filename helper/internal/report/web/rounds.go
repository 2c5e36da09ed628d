package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/view"
)

// Round is the calls that are shown together.
type Round struct {
	Name    string
	Replies []Reply
}

// Rounds groups the calls in the order in which they were made.
func (r Report) Rounds() (rounds []Round) {
	const thinnest = 0.8
	end := r.Seconds
	for _, reply := range r.Replies {
		end = max(end, reply.Offset+reply.Seconds)
	}
	for _, reply := range r.Replies {
		reply.Width = max(thinnest, percent(reply.Seconds, end))
		reply.Start = min(percent(reply.Offset, end), 100-reply.Width)
		name := cmp.Or(reply.Mark.Group, capitalise(reply.Round))
		if len(rounds) == 0 || rounds[len(rounds)-1].Name != name {
			rounds = append(rounds, Round{Name: name})
		}
		last := &rounds[len(rounds)-1]
		last.Replies = append(last.Replies, reply)
	}
	return rounds
}

// Answers are the rounds without the calls that have no text, or whose text is the verdict above them.
func (r Report) Answers() []Round {
	rounds := r.Rounds()
	for i := range rounds {
		rounds[i].Replies = slices.DeleteFunc(rounds[i].Replies, func(c Reply) bool {
			isVerdict := c.Text == r.Result.Synthesis || c.Mark.InCard
			return strings.TrimSpace(c.Text) == "" || c.Chair && isVerdict
		})
	}
	return slices.DeleteFunc(rounds, func(round Round) bool { return len(round.Replies) == 0 })
}

// Detail is what tells a call from its seat's others in the round.
func (r Reply) Detail() string {
	if r.Mark.Group != "" {
		return view.StepName(r.Mark.Step)
	}
	return view.StepName(r.Step)
}

// Data is the reply indented, if it is all JSON and so not meant for a reader, or else "".
func (r Reply) Data() string {
	source := strings.TrimPrefix(strings.Trim(r.Text, "` \n"), "json")
	if !strings.HasPrefix(strings.TrimSpace(source), "{") || len(source) > markdown.MaxLaidOut || nestsDeeply(source) {
		return ""
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(strings.TrimSpace(source)), "", "  ") != nil {
		return ""
	}
	return indented.String()
}

// nestsDeeply reports whether JSON is nested too deeply to indent, or is not valid.
func nestsDeeply(source string) bool {
	const maxDepth = 12
	decoder := json.NewDecoder(strings.NewReader(source))
	for depth := 0; depth <= maxDepth; {
		token, err := decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if err != nil || depth == 0 {
			return err != nil
		}
	}
	return true
}
