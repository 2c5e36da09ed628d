package stats

import (
	"testing"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

func answer(seat, model string, seconds float64) record.Call {
	return record.Call{Seat: seat, Provider: seat, Status: record.OK, Seconds: seconds, Reply: provider.Reply{Model: model}}
}

func count(runs ...*record.Run) map[string]*Model {
	counter, byName := NewCounter(), map[string]*Model{}
	for _, run := range runs {
		counter.Add(run)
	}
	for _, m := range counter.Stats().Models {
		byName[m.Model] = m
	}
	return byName
}

func TestCachedAndUnaskedCallsDoNotCount(t *testing.T) {
	cached, unasked := answer("a", "x", 0), answer("a", "x", 0)
	cached.Cached, unasked.Status, unasked.Error = true, record.CallFailed, &provider.Error{Kind: provider.Budget}
	x := count(&record.Run{Calls: []record.Call{answer("a", "x", 1), answer("a", "x", 4), cached, unasked}})["x"]
	if x.Calls != 2 || x.Failed != 0 || x.MedianSeconds != 2.5 {
		t.Errorf("got %+v", x)
	}
}

func TestAModelWithMoreEntriesWinsMoreByLot(t *testing.T) {
	run := &record.Run{Calls: []record.Call{answer("a", "x", 1), answer("b", "x", 1), answer("c", "x", 1), answer("d", "y", 1)}}
	run.Result.Decision = &record.Decision{
		Proposals: []record.Proposal{{ID: "A", Seat: "a"}, {ID: "B", Seat: "b"}, {ID: "C", Seat: "c"}, {ID: "D", Seat: "d"}},
		Tally:     &tally.Tally{Winner: "D"},
	}
	simulated := *run
	simulated.Execution = record.OneContext
	models := count(run, &simulated)
	if x, y := models["x"].Blind, models["y"].Blind; x != (Blind{1, 0, 0.75}) || y != (Blind{1, 1, 0.25}) {
		t.Errorf("x has %+v, and y %+v", x, y)
	}
}

func TestBlockersCountOncePerModelAndNotesNever(t *testing.T) {
	finding := func(severity record.Severity, standing record.Standing, seats ...string) (f record.Finding) {
		f.Severity, f.Standing, f.Seats = severity, standing, seats
		return f
	}
	run := &record.Run{Calls: []record.Call{answer("a", "x", 1), answer("b", "x", 1), answer("c", "y", 1)}}
	run.Result.Review = &record.Review{Findings: []record.Finding{
		finding(record.SeverityHigh, record.Corroborated, "a", "b", "c"),
		finding(record.SeverityCritical, record.Refuted, "a"),
		finding(record.SeverityHigh, record.Confirmed, "c"),
		finding(record.SeverityLow, record.Unchecked, "c"),
	}}
	models := count(run)
	if x, y := models["x"].Blockers, models["y"].Blockers; x != (Blockers{Corroborated: 1, Refuted: 1}) || y != (Blockers{Corroborated: 1, Confirmed: 1}) {
		t.Errorf("x has %+v, and y %+v", x, y)
	}
}

func TestAFindingCountsOnceForTheModelThatRaisedIt(t *testing.T) {
	review := func(model string, state record.State, standing record.Standing) *record.Run {
		run := &record.Run{Calls: []record.Call{answer("a", model, 1)}}
		run.Result.Review = &record.Review{Findings: []record.Finding{{ID: "3f9a1c", State: state, Severity: record.SeverityHigh, Standing: standing, Seats: []string{"a"}}}}
		return run
	}
	models := count(review("x", record.StateOpen, record.Confirmed), review("x", record.StateOpen, record.Confirmed), review("y", record.StateFixed, record.Refuted))
	if x, y := models["x"], models["y"]; x.Findings != (Findings{Raised: 1, Fixed: 1}) || x.Blockers != (Blockers{Confirmed: 1}) || y.Findings != (Findings{}) {
		t.Errorf("x has %+v, and y %+v", x, y)
	}
}
