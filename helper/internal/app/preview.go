package app

import (
	"context"
	"errors"
	"slices"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
)

// Preview says what a request would send first, and to whom. It calls nobody and stores nothing.
func (c *Council) Preview(ctx context.Context, req request.Request) (*report.Preview, error) {
	req.DryRun = true
	j, err := c.prepare(ctx, req, false)
	if err != nil {
		return nil, err
	}
	var first engine.DryRun
	session := c.newSession(ctx, j, &first)
	err = j.protocol.Play(ctx, session)
	if err != nil && !errors.Is(err, engine.ErrDryRun) {
		return nil, err
	}
	// Shorten the prompts as a real run would, and warn of what they lose.
	for i, turn := range first.Turns {
		first.Turns[i] = turn.ForWindow(c.window(turn.Seat))
		if note := first.Turns[i].LeftOut; note != "" {
			j.run.Warn(turn.Seat.ID + ": " + note)
		}
	}
	preview := &report.Preview{
		DryRun: true, Protocol: j.run.Protocol, Question: j.run.Question, Round: first.Name, Seats: j.run.Seats, Chair: j.run.Chair,
		Prompts: []report.Outgoing{}, Material: j.run.Material, Saw: j.run.Saw, Warnings: j.run.Warnings,
	}
	if j.run.Request.Post {
		j.run.Result = session.Result
		if preview.Post, err = c.previewPostOf(ctx, j); err != nil {
			return nil, err
		}
	}
	preview.Fallbacks = c.fallbacks(j.run)
	if len(first.Turns) > 0 {
		preview.LeastCalls, preview.MostCalls = j.protocol.Calls(j.run)
		if j.input.Material.LookUps != nil {
			preview.MostCalls *= 1 + protocol.MostLookTurns(j.input.Material)
		}
	}
	preview.Estimate = c.estimate(j, first.Turns, preview.LeastCalls, preview.MostCalls)
	for _, turn := range first.Turns {
		out := report.Outgoing{Seat: turn.Seat, Address: "the host", System: turn.Prompt.System, Context: turn.Prompt.Context, Task: turn.Prompt.Task}
		if source, err := c.roster.Source(turn.Seat.Provider); err == nil {
			out.Address, out.Missing = source.Address, source.Missing
			if client, isAPI := source.Client.(*api.Client); isAPI && turn.Image && out.Missing == nil {
				out.Missing = client.CheckImage(j.image)
			}
		}
		if turn.Image && j.image != nil {
			out.Image = req.Image
		}
		preview.Prompts = append(preview.Prompts, out)
	}
	return preview, nil
}

// fallbacks lists what could answer in place of a run's seats and its chair.
func (c *Council) fallbacks(run *record.Run) []roster.Fallback {
	seats := run.Seats
	if run.Chair != nil && !slices.ContainsFunc(seats, func(s record.Seat) bool { return s.ID == run.Chair.ID }) {
		seats = append(slices.Clone(seats), *run.Chair)
	}
	middleware, fallbacks := c.roster.RunMiddleware(run), []roster.Fallback{}
	for _, seat := range seats {
		fallbacks = append(fallbacks, c.roster.Fallbacks(seat, middleware)...)
	}
	return fallbacks
}

// Destination is a seat, and where its prompts would go.
type Destination struct {
	Seat     string `json:"seat"`
	Provider string `json:"-"`
	Model    string `json:"model"`
	Address  string `json:"address"`
	// Fallback is the address of the API that would answer if the seat's CLI failed, or "".
	Fallback string `json:"fallback,omitempty"`
	// ByHost is set for a seat whose calls would be tasks for the host.
	ByHost bool `json:"-"`
	// Problem says why its calls would fail, or is "".
	Problem string `json:"problem"`
}

// Destinations says which seats a request would get, and where their prompts would go. It gathers no material and calls
// nobody.
func (c *Council) Destinations(req request.Request) ([]Destination, error) {
	p, err := validate(&req)
	if err != nil {
		return nil, err
	}
	seating, err := c.roster.Seat(req, p.Need(req))
	if err != nil {
		return nil, err
	}
	destinations := make([]Destination, len(seating.Seats))
	middleware := c.roster.RunMiddleware(&record.Run{Protocol: req.Protocol, Request: req, Seats: seating.Seats})
	for i, seat := range seating.Seats {
		d := Destination{Seat: seat.ID, Provider: seat.Provider, Model: seat.Model, Address: "the host", ByHost: seat.ByHost()}
		if source, err := c.roster.Source(seat.Provider); err == nil {
			d.Address = source.Address
			if source.Missing != nil {
				d.Problem = source.Missing.Message + "; " + source.Missing.Help
			}
		}
		for _, fallback := range c.roster.Fallbacks(seat, middleware) {
			if fallback.Provider != seat.Provider {
				d.Fallback = fallback.Address
			}
		}
		destinations[i] = d
	}
	return destinations, nil
}
