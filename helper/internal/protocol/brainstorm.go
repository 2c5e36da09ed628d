package protocol

import (
	"cmp"
	"context"
	"slices"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
)

var brainstormProtocol = Protocol{
	Name:    request.Brainstorm,
	Summary: "three models draft ideas, build on each other's, and a chair merges them",
	Examples: []string{
		`brainstorm "How could we halve our CI time?"`,
		`brainstorm --effort light --domain writing "Names for a log-search tool"`,
		`brainstorm --verbose --file docs/sync.md "How should offline edits merge?"`,
	},
	Revision: 1,
	Prepare:  prepareDeliberation,
	Need:     deliberationNeed,
	Calls:    brainstormCalls,
	Play:     playBrainstorm,
}

var challengeProtocol = Protocol{
	Name:    request.Challenge,
	Summary: "three models answer, the best answer is attacked, and a chair rules on it",
	Examples: []string{
		`challenge "Kafka, NATS or Pulsar for 5,000 events a second?"`,
		`challenge --file plan.md "Is this migration safe to run on Friday?"`,
		`challenge --effort light --raw "Should we drop Python 3.10?"`,
	},
	Revision: 1,
	Prepare:  prepareDeliberation,
	Need:     deliberationNeed,
	Calls:    challengeCalls,
	Play:     playChallenge,
}

func prepareDeliberation(req *request.Request) error {
	req.Domain = cmp.Or(req.Domain, inferDomain(*req))
	req.Effort = cmp.Or(req.Effort, inferEffort(*req))
	return requireQuestion(req)
}

// deliberationNeed gives every seat an angle. A roster that the user chose keeps
// its size, except that a single provider takes all three angles.
func deliberationNeed(req request.Request) roster.Need {
	angles := catalog.Angles(req.Domain)
	size := len(angles)
	if chosen := cmp.Or(len(req.Named), len(req.Providers)); chosen > 1 && !req.Local {
		size = chosen
	}
	need := roster.Need{Least: len(angles), Most: len(angles), Repeat: true, HostSeats: len(angles)}
	for i := range size {
		need.Roles = append(need.Roles, record.Role(angles[i%len(angles)]))
	}
	return need
}

func brainstormCalls(run *record.Run) (least, most int) {
	calls := len(run.Seats)
	if calls > 1 && run.Request.Effort == request.Full {
		calls *= 2
	}
	if calls > 1 && run.Request.HasChair() {
		calls++
	}
	return calls, calls
}

func playBrainstorm(ctx context.Context, s *Session) error {
	drafts, err := draft(ctx, s, "brainstorm-draft")
	if err != nil || len(drafts) == 1 {
		return err
	}
	blinded := s.blind(drafts)
	var improved []record.Call
	if s.Request.Effort == request.Full {
		improved, err = s.everyone(ctx, record.ImproveRound, s.Seats, func(_ int, seat record.Seat) engine.Turn {
			return s.replyTurn("brainstorm-improve", blinded, seat)
		})
	}
	if err != nil || !s.Request.HasChair() {
		return err
	}
	turn := s.turn("brainstorm-synthesis", struct {
		Drafts, Improved responses
		chairing
	}{blinded, s.relabel(blinded, improved), s.chairing(drafts)})
	turn.Shown = blinded.labels()
	synthesis, _, err := s.askChair(ctx, record.SynthesisRound, turn)
	s.Result.Synthesis = synthesis.Text
	return err
}

// draft has every seat answer alone. It returns at least one draft, or an error.
func draft(ctx context.Context, s *Session, task string) ([]record.Call, error) {
	drafts, err := s.everyone(ctx, record.DraftRound, s.Seats, func(_ int, seat record.Seat) engine.Turn {
		turn := s.turn(task, struct {
			Speaker speaker
			Light   bool
		}{s.speaker(seat), s.Request.Effort == request.Light})
		turn.Image = true
		return turn
	})
	if err != nil {
		return nil, err
	}
	if len(drafts) == 1 {
		s.Warn("Only one seat answered, so its draft stands alone and nobody has checked it.")
	}
	return drafts, s.requireQuorum(len(drafts))
}

// replyTurn shows a seat its own answer and the others'.
func (s *Session) replyTurn(task string, answers responses, seat record.Seat) engine.Turn {
	own, others := answers.split(seat.ID)
	turn := s.turn(task, struct {
		Own     response
		Others  responses
		Speaker speaker
	}{own, others, speaker{Role: seat.Role, Verbosity: s.Request.Verbosity}})
	turn.Shown = slices.Insert(others, 0, own).labels()
	return turn
}

// chairing is what every prompt for a closing word needs to know.
type chairing struct {
	OneVendor bool
	Verbosity request.Verbosity
}

func (s *Session) chairing(answers []record.Call) chairing {
	return chairing{oneVendor(answers), s.Request.Verbosity}
}
