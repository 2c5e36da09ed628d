package protocol

import (
	"context"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/record"
)

// reading is a call with what its structured ending says.
type reading[T any] struct {
	// Call is the seat's first reply, which holds its reasons. It may have failed.
	record.Call
	Value T
	// Unreadable says why an answer has no value, even after its repair.
	Unreadable error
}

func (r reading[T]) readable() bool { return r.Answered() && r.Unreadable == nil }

// readRound plays turns and parses each answer. An answer that cannot be read
// gets one repair call, which shows the seat its own reply and parse's error.
func readRound[T any](ctx context.Context, s *Session, name string, turns []engine.Turn, parse func(record.Call) (T, error)) ([]reading[T], error) {
	calls, err := s.round(ctx, name, turns)
	if err != nil {
		return nil, err
	}
	readings := make([]reading[T], len(calls))
	var repairs []engine.Turn
	var broken []*reading[T]
	for i, call := range calls {
		r := &readings[i]
		if r.Call = call; !call.Answered() {
			continue
		}
		if r.Value, r.Unreadable = parse(call); r.Unreadable != nil {
			repairs, broken = append(repairs, repairTurn(turns[i], call, r.Unreadable)), append(broken, r)
		}
	}
	if len(repairs) == 0 {
		return readings, nil
	}
	repaired, err := s.Round(ctx, name, repairs)
	for i, call := range repaired {
		if call.Answered() {
			broken[i].Value, broken[i].Unreadable = parse(call)
		}
	}
	return readings, err
}

func repairTurn(turn engine.Turn, unreadable record.Call, defect error) engine.Turn {
	turn.Step = strings.TrimPrefix(turn.Step+"-"+record.RepairStep, "-")
	turn.Prompt.Task += "\n\n" + render("repair", struct{ Reply, Defect string }{unreadable.Text, defect.Error()})
	return turn
}
