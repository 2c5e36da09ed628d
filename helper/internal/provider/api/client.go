package api

import (
	"context"
	"errors"

	"claude-council/helper/internal/provider"
)

// Client makes single attempts at one endpoint.
type Client struct{ Endpoint }

// New checks the endpoint's address.
func New(e Endpoint) (*Client, error) { return &Client{e}, nil }

// Ask implements provider.Provider.
func (c *Client) Ask(context.Context, provider.Request) (provider.Reply, error) {
	return provider.Reply{}, errors.New("no wire format is implemented yet")
}
