// Package mcp drives `council mcp` with the official SDK's client.
package mcp

import (
	"context"
	"maps"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"claude-council/tests/sandbox"
)

type input = map[string]any

type client struct {
	*sdk.ClientSession
	t       *testing.T
	project string

	mu       sync.Mutex
	progress []string
}

// connect starts the server outside the project, as Codex does.
func connect(t *testing.T, w *sandbox.World, args ...string) *client {
	t.Helper()
	c := &client{t: t, project: w.Project}
	server := w.Command("council", append([]string{"mcp"}, args...)...)
	server.Dir = w.Bin
	options := &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.progress = append(c.progress, note.Params.Message)
	}}
	var err error
	if c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c *client) params(tool string, in input) *sdk.CallToolParams {
	all := input{"project": c.project}
	maps.Copy(all, in)
	params := &sdk.CallToolParams{Name: tool, Arguments: all}
	params.SetProgressToken(tool)
	return params
}

// call returns what a model would read, and whether it is an error.
func (c *client) call(tool string, in input) (said string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), c.params(tool, in))
	if err != nil {
		c.t.Fatal(err)
	}
	text, _ := result.Content[0].(*sdk.TextContent)
	return text.Text, result.IsError
}

func (c *client) must(tool string, in input) string {
	c.t.Helper()
	said, failed := c.call(tool, in)
	if failed {
		c.t.Fatalf("%s %v:\n%s", tool, in, said)
	}
	return said
}
