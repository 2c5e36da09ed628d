package roster

import (
	"slices"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
)

// hostSeat is a subagent on the host's own model.
func (r *Roster) hostSeat() record.Seat {
	vendors := map[config.Host]string{config.Claude: "anthropic", config.Codex: "openai"}
	return record.Seat{ID: record.HostProvider, Provider: record.HostProvider, Vendor: vendors[r.cfg.Host], Billing: record.InTheHost}
}

func (r *Roster) hostSeats(n int) []record.Seat {
	return slices.Repeat([]record.Seat{r.hostSeat()}, n)
}

// Caller is the seat of whoever started the run.
func (r *Roster) Caller() record.Seat {
	seat := r.hostSeat()
	seat.ID, seat.Provider = record.CallerProvider, record.CallerProvider
	return seat
}
