package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/view"
)

// writeSeats shows what each seat did, from the recorded calls alone.
func (p *page) writeSeats() {
	type key struct {
		seat  string
		chair bool
	}
	calls := map[key][]record.Call{}
	var chairs []key
	for _, call := range p.Run.Calls {
		k := key{call.Seat, call.Chair}
		if call.Chair && calls[k] == nil {
			chairs = append(chairs, k)
		}
		calls[k] = append(calls[k], call)
	}
	rows := slice.Map(p.Run.Seats, func(seat record.Seat) []string { return p.seatRow(seat, calls[key{seat.ID, false}]) })
	for _, k := range chairs {
		seat, _ := p.Run.Seat(k.seat)
		seat.ID, seat.Role = k.seat, record.Role{Name: "Chair"}
		if calls[k][0].Round == record.AnalysisRound {
			seat.Role.Name = "Analyst"
		}
		rows = append(rows, p.seatRow(seat, calls[k]))
	}
	p.Table([]string{"Seat", "Model", "Role", "Status", "Time", "Tokens", "Cost"}, rows)
}

// seatRow sums up a seat's calls as a row of the table of seats.
func (p *page) seatRow(seat record.Seat, calls []record.Call) []string {
	name := view.SeatName(seat.ID)
	if seat.Display != "" && !strings.EqualFold(seat.Display, seat.Provider) {
		name += " (" + view.Plain(seat.Display) + ")"
	}
	if len(calls) == 0 {
		state := "pending"
		if p.Run.Result.Skipped(seat.ID) {
			state = "not needed"
		} else if p.Run.Status.Final() {
			state = "not heard"
		}
		model := view.ModelName(seat.Model, seat.Effort)
		if seat.Provider == record.CallerProvider {
			model = ""
		}
		return []string{name, model, view.Plain(seat.Role.Name), state, "", "", ""}
	}
	var models, states []string
	var time float64
	for _, call := range calls {
		time += call.Seconds
		if !p.Run.Divided(call) {
			models, states = append(models, view.ModelOf(call)), append(states, stateOf(call))
		}
	}
	took := duration(time)
	if seat.ByHost() {
		took = ""
	}
	spent := spendingOf(p.Run, calls)
	return []string{
		name, strings.Join(slices.Compact(models), ", "), view.Plain(seat.Role.Name), strings.Join(slices.Compact(states), ", "),
		took, spent.tokens(), cmp.Or(spent.dollars(), billingOf(seat)),
	}
}

// billingOf says how a seat is paid for, if not by the token. The caller's turn costs the council nothing.
func billingOf(seat record.Seat) string {
	if seat.Provider == record.CallerProvider {
		return ""
	}
	return string(seat.Billing)
}

// stateOf says in Markdown how a call ended.
func stateOf(call record.Call) string {
	switch {
	case call.Cached:
		return "cached"
	case call.Error != nil:
		return view.Plain(fmt.Sprintf("%s (%s)", call.Status, call.Error.Kind))
	default:
		return view.Plain(string(call.Status))
	}
}
