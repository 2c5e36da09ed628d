package protocol

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
)

const (
	// mostLookUps is how many look-ups of one reply are answered.
	mostLookUps = 8
	// mostEchoedBytes is how much of its own reply a seat is shown again.
	mostEchoedBytes = 6000
	// A judge starts from the change, and so needs fewer replies with look-ups.
	reviewLookTurns   = 2
	questionLookTurns = 4
)

// MostLookTurns is how often a seat may reply with look-ups in one task.
func MostLookTurns(m material.Material) int {
	if m.Review != nil {
		return reviewLookTurns
	}
	return questionLookTurns
}

// Project answers look-ups.
type Project interface {
	// LookUp answers what a call's reply asks for, in at most so many bytes of excerpts. A replay gets the same answers.
	LookUp(ctx context.Context, call record.Call, requests []string, bytes int) ([]material.Answer, error)
	// ReadsItself reports whether a seat has tools of its own in a turn.
	ReadsItself(turn engine.Turn) bool
}

// looking is a seat's turn, as it grows by look-ups.
type looking struct {
	// turn had the reply in call, and first is the step that it started with.
	turn  engine.Turn
	first string
	call  record.Call
	seen  []material.Excerpt
	// replies are those that asked to look.
	replies []string
}

// playLooking plays turns, and then plays again those whose replies ask to see more of the project, with the answers added.
func (s *Session) playLooking(ctx context.Context, name string, turns []engine.Turn) ([]*looking, error) {
	all := make([]*looking, len(turns))
	for i, turn := range turns {
		turn.MayLook = turn.MayLook && !turn.Chair && turn.Seat.Provider != record.CallerProvider
		// A reply that must be one JSON object has no place for look-ups.
		if turn.MayLook && turn.Schema == nil && !s.Project.ReadsItself(turn) {
			s.offerLookUps(&turn)
		}
		all[i] = &looking{turn: turn, first: turn.Step}
	}
	open := all
	for number := 1; ; number++ {
		turns = nil
		for _, l := range open {
			// A seat that cannot be reached need not hold up those that have answered.
			l.turn.Optional = l.turn.Optional || len(open) < len(all)
			turns = append(turns, l.turn)
		}
		calls, err := s.PlayRound(ctx, name, turns)
		if err != nil {
			return nil, err
		}
		var next []*looking
		for i, l := range open {
			if l.call = calls[i]; !l.turn.MayLook || number > MostLookTurns(s.Material) || l.call.Status != record.OK {
				continue
			}
			if requests := readLookUps(l.call.Text, s.Key); len(requests) > 0 {
				if err := s.answerLookUps(ctx, l, requests, number); err != nil {
					return nil, err
				}
				next = append(next, l)
			}
		}
		if open = next; len(open) == 0 {
			return all, nil
		}
	}
}

// playForProse is playLooking for replies that are not parsed. It returns the last one of each seat that answered.
func (s *Session) playForProse(ctx context.Context, name string, turns []engine.Turn) (answers []record.Call, err error) {
	// A reply of this size holds an answer, whatever else it asks for.
	const leastAnswerBytes = 1000
	played, err := s.playLooking(ctx, name, turns)
	for _, l := range played {
		switch requests := readLookUps(l.call.Text, s.Key); {
		case !l.call.Answered():
		case !l.turn.MayLook || len(requests) == 0 || len(l.call.Text) >= leastAnswerBytes:
			answers = append(answers, l.call)
		default:
			// With no room, this only records that the reply was no answer.
			if _, err := s.Project.LookUp(ctx, l.call, requests[:1], 0); err != nil {
				return nil, err
			}
			s.Failed[l.call.Seat] = true
			s.Warn(l.call.Seat + " gave no answer: it still asked for look-ups when no more were possible.")
		}
	}
	return answers, err
}

// offerLookUps tells a seat how to look, unless its window has no room for that.
func (s *Session) offerLookUps(turn *engine.Turn) {
	byHost, review, bytes := turn.Seat.ByHost(), s.Material.Review, s.Material.LookUps.Bytes
	without := turn.Shorten
	addToTask(turn, "", "\n\n"+prompts.Render("look-offer", struct {
		Key                                        string
		MostLookUps, MostTurns, AnswerBytes, Bytes int
		ByHost, NotOnDisk, Question                bool
	}{s.Key, mostLookUps, MostLookTurns(s.Material), min(codebase.MaxAnswerBytes, bytes), bytes, byHost, byHost && review != nil && review.Tree != git.WorkingTree, review == nil}))
	with := turn.Shorten
	turn.Shorten = func(bytes int) engine.Shortened {
		if short := with(bytes); short.Size() <= bytes {
			return short
		}
		return without(bytes)
	}
}

// answerLookUps makes a seat's next turn. The earlier prompt is the start of the new one, so that a vendor's cache still holds it.
func (s *Session) answerLookUps(ctx context.Context, l *looking, requests []string, number int) error {
	bytesLeft := func() int {
		room := s.Material.LookUps.Bytes
		for _, e := range l.seen {
			room -= len(e.Text)
		}
		return max(room, 0)
	}
	answers, err := s.Project.LookUp(ctx, l.call, requests[:min(len(requests), mostLookUps)], bytesLeft())
	if err != nil {
		return err
	}
	type answer struct{ Request, Text, Note string }
	var shown []answer
	for _, a := range answers {
		shown, l.seen = append(shown, answer{a.Request, material.RenderExcerpts(a.Excerpts), a.Note}), append(l.seen, a.Excerpts...)
	}
	if len(requests) > mostLookUps {
		shown = append(shown, answer{Request: requests[mostLookUps], Note: fmt.Sprintf("Only the first %d look-ups of a reply are answered.", mostLookUps)})
	}
	l.replies = append(l.replies, l.call.Text)
	l.turn.Step = strings.TrimPrefix(fmt.Sprintf("%s-%s%d", l.first, record.LookStep, number), "-")
	addQuotes(&l.turn, "\n\n"+prompts.Render("look-answers", struct {
		Reply   string
		Answers []answer
		Last    bool
		Bytes   int
	}{material.Shorten(l.call.Text, mostEchoedBytes), shown, number == MostLookTurns(s.Material), bytesLeft()}))
	return nil
}

// addQuotes puts text after a turn's task. What it has in fences is cut if a window is too small even without all else that may give way.
func addQuotes(turn *engine.Turn, after string) {
	turn.Prompt.Task += after
	shorten := turn.Shorten
	turn.Shorten = func(bytes int) engine.Shortened {
		short := shorten(bytes - len(after))
		cutTo := func(limit int) string {
			return replaceFenced(after, func(quote string) string { return material.Shorten(quote, leastQuoteBytes+limit) })
		}
		tooLong := sort.Search(len(after), func(limit int) bool { return short.Size()+len(cutTo(limit)) > bytes })
		kept := cutTo(max(tooLong-1, 0))
		if short.Task += kept; kept != after {
			short.Note = strings.TrimSpace(short.Note + " " + ToFitWindow + "it saw only the start and the end of what it looked up.")
		}
		return short
	}
}

// followsLookUps reports whether a round only brings seats the answers to their look-ups.
func followsLookUps(turns []engine.Turn) bool {
	return !slices.ContainsFunc(turns, func(t engine.Turn) bool { return !strings.Contains(t.Step, record.LookStep) })
}
