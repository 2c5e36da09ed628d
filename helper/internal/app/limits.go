package app

import (
	"context"
	"math"
	"path/filepath"
	"slices"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
)

// applyLimits restricts a request's providers to those that untrusted settings files allow. A confined council also
// refuses any flag that loosens the settings, since a model may have written it.
func (c *Council) applyLimits(req request.Request) (request.Request, error) {
	if err := c.resolveSeats(&req); err != nil {
		return req, err
	}
	err := req.NarrowProviders(c.cfg.Host, c.foundProviders)
	if err != nil || !c.options.Confined {
		return req, err
	}
	limits, err := request.ReadLimits(c.cfg)
	if err != nil {
		return req, err
	}
	const hint = "leave it out; if the user asked for it, use `council %s`, which the host asks them to approve"
	if flag := limits.Loosened(req); flag != "" {
		return req, fault.New(fault.NotAllowed, "this command cannot loosen the setting %s", flag).Hint(hint, req.Protocol)
	}
	for _, name := range c.chosenProviders(req) {
		if !limits.Allows(name) {
			return req, fault.New(fault.NotAllowed, "this command cannot seat %s, which the settings leave out", name).Hint(hint, req.Protocol)
		}
	}
	return req, nil
}

// resolveSeats finds the provider of each seat that the command gave by its model alone. A setting has
// to name the provider itself, since it also limits where code may go.
func (c *Council) resolveSeats(req *request.Request) (err error) {
	if req.Chair != req.Standing.Chair && req.HasChair() {
		if req.Chair, err = c.roster.Resolve(req.Chair); err != nil {
			return err
		}
	}
	if slices.Equal(req.Providers, req.Standing.Providers) {
		return nil
	}
	for i, seat := range req.Providers {
		if req.Providers[i], err = c.roster.Resolve(seat); err != nil {
			return err
		}
	}
	return nil
}

// foundProviders names the providers that could get a seat if the user chose none, however weak.
func (c *Council) foundProviders() ([]string, error) {
	candidates, err := c.roster.Candidates(roster.Need{Least: math.MaxInt}, math.MaxInt)
	found := slice.Filter(candidates, func(candidate roster.Candidate) bool { return candidate.LeftOut == "" })
	return slice.Map(found, func(candidate roster.Candidate) string { return candidate.Seat.Provider }), err
}

// chosenProviders lists the providers of the seats and the chair that a request names. An unknown name is skipped here,
// and reported when the seats are chosen.
func (c *Council) chosenProviders(req request.Request) []string {
	var names []string
	switch {
	case len(req.Named) > 0:
		seating, _ := c.roster.Seat(request.Request{Named: req.Named, Local: req.Local}, roster.Need{})
		for _, seat := range seating.Seats {
			names = append(names, seat.Provider)
		}
	case !req.Local:
		names = slices.Clone(req.Providers)
	}
	// If this fails, the chair is no provider but the id of a seat, and so is already listed.
	seating, err := c.roster.Seat(request.Request{Local: true, Chair: req.Chair}, roster.Need{})
	if err == nil && seating.Chair != nil && !seating.Chair.ByHost() {
		names = append(names, seating.Chair.Provider)
	}
	return names
}

// checkBudgetAllowed refuses, under a host, to raise a run's budget above the one in the user's settings.
func (c *Council) checkBudgetAllowed(budget *float64) error {
	if budget == nil || c.cfg.Host == config.Terminal {
		return nil
	}
	limits, err := request.ReadLimits(c.cfg)
	if most := limits.Budget(); err == nil && most != nil && *budget > *most {
		return fault.New(fault.NotAllowed, "under a host, the budget cannot be raised above the $%g of the settings", *most).
			Hint("the user can change that setting, or run `council next` with --budget in a terminal")
	}
	return err
}

// checkNestedSettings applies the settings of the directories that attached files come from, which were not read
// because the run started elsewhere. It refuses a file that they exclude, and a provider that they leave out.
func (c *Council) checkNestedSettings(ctx context.Context, j *job) error {
	var files []string
	for _, item := range j.input.Material.Items {
		path := filepath.FromSlash(item.Path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.cfg.Root, path)
		}
		files = append(files, path)
	}
	for _, dir := range c.cfg.DirsWithSettings(files) {
		limits, err := limitsIn(ctx, c.cfg, dir)
		if err != nil {
			return err
		}
		if file, found := material.FindExcluded(dir, limits.Exclude(), files); found {
			return fault.New(fault.NotAllowed, "%s would be sent, though the settings in %s exclude it", file, dir).
				Hint("run the command in that directory, or leave the file out with --exclude")
		}
		if provider := c.seatLeftOut(j.run, limits); provider != "" {
			return fault.New(fault.NotAllowed, "files in %s would go to %s, which the settings there leave out", dir, provider).
				Hint("run the command in that directory, or name the providers with --providers")
		}
	}
	return nil
}

// limitsIn reads the limits that apply in a directory.
func limitsIn(ctx context.Context, cfg *config.Config, dir string) (request.Limits, error) {
	there, err := cfg.In(ctx, dir)
	if err != nil {
		return request.Limits{}, err
	}
	return request.ReadLimits(there)
}

// seatLeftOut names a provider of the run that a directory's limits leave out, unless the user named the seats. It is "" if there is none.
func (c *Council) seatLeftOut(run *record.Run, limits request.Limits) string {
	req := run.Request
	userNamedSeats := !c.options.Confined && len(req.Providers) > 0 && !slices.Equal(req.Providers, req.Standing.Providers)
	if userNamedSeats {
		return ""
	}
	return seatOutside(run, limits)
}

// seatOutside names a provider of the run that some limits leave out, or returns "".
func seatOutside(run *record.Run, limits request.Limits) string {
	for _, seat := range seatsAndChair(run) {
		if !seat.ByHost() && !limits.Allows(seat.Provider) {
			return seat.Provider
		}
	}
	return ""
}
