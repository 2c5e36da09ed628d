package app

import (
	"context"

	plugin "claude-council"
	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
)

// Probe is how hard Check tries the providers.
type Probe int

// The probes, from the cheapest.
const (
	// NoProbe goes by the settings alone.
	NoProbe Probe = iota
	// FreeProbe asks each provider for something that costs nothing.
	FreeProbe
	// LiveProbe makes one tiny real call to each, which costs money.
	LiveProbe
)

// Check says who would answer a request, and how to fix the providers that would not.
func (c *Council) Check(ctx context.Context, req request.Request, probe Probe) (*report.Checkup, error) {
	ask, _ := registry.Find(request.Ask)
	need := ask.Need(req)
	seating, err := c.roster.Seat(req, need)
	if err != nil && fault.From(err).Code != fault.NoProviders {
		return nil, err
	}
	candidates, err := c.roster.Survey(seating.Seats, need, req.Quorum)
	if err != nil {
		return nil, err
	}
	checkup := &report.Checkup{
		Version: plugin.Version(), CatalogDate: catalog.Date(), Host: c.cfg.Host, Live: probe == LiveProbe,
		Roster: append([]record.Seat{}, seating.Seats...), ConfigFile: c.cfg.UserFile(), Warnings: c.withSettingsWarnings(req.Warnings),
	}
	if seating.PassedOver != "" {
		checkup.Warnings = append(checkup.Warnings, seating.PassedOver)
	}
	if probe != NoProbe {
		checkup.Providers = c.roster.Check(ctx, candidates, checkup.Live)
		return checkup, context.Cause(ctx)
	}
	for _, candidate := range candidates {
		seat := candidate.Seat
		checkup.Providers = append(checkup.Providers, roster.Status{Name: seat.Provider, Model: seat.Model, Seated: candidate.LeftOut == "", LeftOut: candidate.LeftOut})
	}
	return checkup, nil
}

// CheckKeys sets the Problem of each destination whose API refuses its key. It costs nothing.
func (c *Council) CheckKeys(ctx context.Context, destinations []Destination) {
	var candidates []roster.Candidate
	for _, d := range destinations {
		if source, err := c.roster.Source(d.Provider); err == nil && source.CLI == nil && d.Problem == "" {
			source.Found = true
			candidates = append(candidates, roster.Candidate{Source: source})
		}
	}
	for _, status := range c.roster.Check(ctx, candidates, false) {
		for i, d := range destinations {
			if d.Provider == status.Name && status.State == provider.Unauthenticated {
				destinations[i].Problem = status.Detail + "; " + status.Fix
			}
		}
	}
}

// Models lists the models that can be seated, with their vendors, windows and prices. It costs nothing.
func (c *Council) Models(ctx context.Context) (*report.ModelList, error) {
	offers, warnings, err := c.roster.Offers(ctx)
	if err != nil {
		return nil, err
	}
	return &report.ModelList{Models: offers, CatalogDate: catalog.Date(), Warnings: c.withSettingsWarnings(warnings)}, context.Cause(ctx)
}
