package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// Need is what a protocol wants of its roster. A pinned roster is used whole.
type Need struct {
	// Least is the number of seats wanted. Below it, a provider of the host's own vendor sits too.
	Least int
	// Most keeps only the strongest seats. Zero seats them all.
	Most int
	// Repeat reaches Least with the host's subagents first, and then by seating a provider again.
	Repeat bool
	// Lend reaches Least with the host's subagents only: no provider sits twice.
	Lend bool
	// HostSeats is the size of a council of the host's subagents.
	HostSeats int
	// HostRoles gives such a council the built-in roles unless the user names others.
	HostRoles bool
	// Roles are the protocol's own, given to the seats unless the user names others.
	Roles []record.Role
	// NamedForRoles gives each seat its role's id in place of its provider's.
	NamedForRoles bool
	// Readers seats only the agent CLIs that can be kept to reading the project, if any is found.
	Readers bool
	// Caller gives the last seat to whoever started the run.
	Caller bool
}

// Seating is who sits in one run.
type Seating struct {
	Seats []record.Seat
	// Chair is nil unless the user chose one.
	Chair    *record.Seat
	Warnings []string
	// PassedOver is the one of Warnings that names the models too weak for a seat, or "".
	PassedOver string
}

// Seat decides who takes part in a request.
func (r *Roster) Seat(req request.Request, need Need) (Seating, error) {
	return r.SeatFrom(nil, req, need)
}

// SeatFrom is Seat with a list of models that takes the place of those that the request names or that are found.
func (r *Roster) SeatFrom(models []record.Seat, req request.Request, need Need) (seating Seating, err error) {
	roles, err := r.roles(req.Roles)
	if err != nil {
		return seating, err
	}
	if len(roles) == 0 {
		roles = need.Roles
	}
	onlyHosts := len(models) > 0 && !slices.ContainsFunc(models, func(s record.Seat) bool { return !s.ByHost() })
	switch {
	case onlyHosts:
		seating.Seats, roles = hostCouncil(models, req, need, roles)
	case len(models) > 0:
		seating.Seats = slices.Clone(models)
		repeatProviders(&seating, ByStrength(models), need)
	case len(req.Named) > 0:
		seating.Seats, err = r.namedSeats(req)
	case req.Local:
	case len(req.Providers) > 0:
		seating.Seats, err = r.pinnedSeats(req.Providers)
		// The host can start any number of subagents, so naming it once is enough.
		if seats := seating.Seats; len(seats) == 1 && seats[0].ByHost() && need.Repeat && need.Least > 1 && len(roles) == 0 {
			seating.Seats, roles = hostCouncil(seats, req, need, roles)
		}
	default:
		seating, err = r.discover(need, req.Quorum)
		r.fillSeats(&seating, req, need)
	}
	if err != nil {
		return seating, err
	}
	if len(seating.Seats) == 0 {
		if r.cfg.Host == config.Terminal && !req.Local {
			return seating, fault.New(fault.NoProviders, "no provider is set up").
				Hint("install and log in to a CLI such as codex or claude, set a key such as OPENAI_API_KEY or GEMINI_API_KEY, or install Ollama; `council status` shows every way")
		}
		seating.Seats, roles = hostCouncil(r.hostVendorSeats(req.HostModels), req, need, roles)
	}
	if need.NamedForRoles {
		seating.Seats = seating.Seats[:min(len(seating.Seats), len(roles))]
	}
	if slices.ContainsFunc(seating.Seats, record.Seat.ByHost) {
		seating.Warnings = append(seating.Warnings, r.unknownHostModels(req.HostModels)...)
	}
	seating.Warnings = append(seating.Warnings, r.lowCapWarnings(seating.Seats)...)
	seating.Seats = assignIDs(assignRoles(seating.Seats, roles), need.NamedForRoles)
	if need.Caller {
		seating.Seats = append(seating.Seats, r.Caller())
	}
	if len(seating.Seats) > request.MaxSeats {
		return seating, fault.New(fault.TooLarge, "%d seats are more than the %d that a run can have", len(seating.Seats), request.MaxSeats).
			Hint("name fewer providers or roles")
	}
	seating.Chair, err = r.chair(req.Chair, seating.Seats)
	return r.withBilling(seating), err
}

// Reseat keeps the seats of an earlier run.
func (r *Roster) Reseat(req request.Request, seats []record.Seat) (Seating, error) {
	chair, err := r.chair(req.Chair, seats)
	return r.withBilling(Seating{Seats: slices.Clone(seats), Chair: chair}), err
}

// pinnedSeats returns the seats that --providers names.
func (r *Roster) pinnedSeats(specs []string) (seats []record.Seat, err error) {
	for i, spec := range specs {
		// A panel names one provider for many roles, and looking it up reads files.
		if i > 0 && spec == specs[i-1] {
			seats = append(seats, seats[i-1])
			continue
		}
		seat, err := r.parseSeat(spec)
		if err != nil {
			return nil, err
		}
		seats = append(seats, seat)
	}
	return seats, nil
}

var efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// parseSeat reads provider[:model][@effort]. A model's id may itself hold ":" and "@".
func (r *Roster) parseSeat(spec string) (record.Seat, error) {
	rest, effort := spec, ""
	if at := strings.LastIndexByte(spec, '@'); at >= 0 && !strings.ContainsAny(spec[at:], "0123456789/") {
		rest, effort = spec[:at], strings.ToLower(spec[at+1:])
		if !slices.Contains(efforts, effort) {
			return record.Seat{}, fault.New(fault.BadArg, "%q is not an effort, in the seat %s", effort, spec).
				Hint("use one of %s", strings.Join(efforts, ", "))
		}
	}
	name, model, _ := strings.Cut(rest, ":")
	if strings.HasPrefix(model, "-") {
		return record.Seat{}, fault.New(fault.BadArg, "%q is not a model's id", model).Hint("write the seat as provider:model")
	}
	seat := r.hostSeat()
	name = strings.ToLower(name)
	if name != record.HostProvider {
		source, err := r.Source(name)
		if err != nil {
			return record.Seat{}, r.unknownSeat(spec, err)
		}
		seat = source.Seat
	}
	seat.Effort = cmp.Or(effort, seat.Effort)
	if model != "" {
		if seat.ByHost() {
			model = r.host().Spell(model)
		}
		seat = r.withModel(seat, model)
	}
	return seat, nil
}

// assignIDs gives repeated providers the ids aa, aa-2, aa-3.
func assignIDs(seats []record.Seat, forRoles bool) []record.Seat {
	taken := map[string]bool{}
	for i, seat := range seats {
		name := seat.Provider
		if forRoles {
			name = text.Head(seat.Role.ID, 64) // it reaches file names
		}
		id := name
		for n := 2; taken[id]; n++ {
			id = fmt.Sprintf("%s-%d", name, n)
		}
		seats[i].ID, taken[id] = id, true
	}
	return seats
}

// chair resolves --chair to a seat of the roster, the caller, or a provider from outside the roster.
func (r *Roster) chair(spec string, seats []record.Seat) (*record.Seat, error) {
	seated := func(id string) int {
		return slices.IndexFunc(seats, func(s record.Seat) bool { return s.ID == id })
	}
	switch name := strings.ToLower(spec); {
	case name == "" || name == request.ChairNone:
		return nil, nil
	case name == request.ChairHost:
		return new(r.Caller()), nil
	case seated(name) >= 0:
		return new(seats[seated(name)]), nil
	}
	chair, err := r.parseSeat(spec)
	if seated(chair.ID) >= 0 {
		chair.ID += "-chair"
	}
	return &chair, err
}

// Spec writes a seat as --providers takes it.
func Spec(seat record.Seat) string {
	spec := seat.Provider
	if !seat.DefaultModel && seat.Model != "" {
		spec += ":" + seat.Model
	}
	if slices.Contains(efforts, seat.Effort) {
		spec += "@" + seat.Effort
	}
	return spec
}
