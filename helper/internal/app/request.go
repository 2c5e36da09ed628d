package app

import (
	"context"
	"slices"

	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/request"
)

// NewRequest makes a request from the user's settings and the flags, as the command line does.
func (c *Council) NewRequest(p request.Protocol, question string, flags ...flags.Value) (request.Request, error) {
	return c.buildRequest(request.Request{Protocol: p}, question, flags)
}

// NewComposedPanel is NewRequest for a panel that will get no staged roles.
func (c *Council) NewComposedPanel(question string, flags ...flags.Value) (request.Request, error) {
	return c.buildRequest(request.Request{Protocol: request.Panel, PanelOptions: request.PanelOptions{Composed: true}}, question, flags)
}

func (c *Council) buildRequest(req request.Request, question string, flags []flags.Value) (request.Request, error) {
	controls, question := request.Controls(req.Protocol, question)
	req, err := request.Build(c.cfg, req, slices.Concat(flags, controls))
	if err != nil {
		return req, err
	}
	if err := req.SetQuestion(question); err != nil {
		return req, err
	}
	return c.applyLimits(req)
}

// Route makes a request from the words that a user gave a host.
func (c *Council) Route(ctx context.Context, words string, flags ...flags.Value) (request.Request, error) {
	req, err := registry.Router().Route(ctx, c.cfg, words, flags)
	if err != nil {
		return req, err
	}
	return c.applyLimits(req)
}

// NamesSeat reports whether a word is clearly the name of a provider, a model or a roster.
// apart is set if it stands apart from the question, and so needs less proof.
func (c *Council) NamesSeat(word string, apart bool) bool { return c.roster.NamesSeat(word, apart) }
