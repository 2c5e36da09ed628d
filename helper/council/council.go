// Package council puts a question, plan or diff before several models from Go, with the same settings,
// redaction, stored runs and recovery as the command.
//
// A method that works on a run returns it whenever there is one, also beside an
// error: a run that failed or was interrupted still holds its answers.
//
// Most types here are aliases. Each one's comment lists its fields, and links to the
// type that describes them, as does `go doc claude-council/helper/internal/record.Run`.
package council

import (
	"context"
	"io"
	"time"

	"claude-council/helper/internal/app"
)

// Options say where and how a council works. The zero value uses this process's directory and environment.
type Options struct {
	// Dir is a directory in the project.
	Dir string
	// Environ holds "NAME=value" entries. Nil is the process's environment.
	Environ []string
	// Providers are the caller's own, by name.
	Providers map[string]Provider
	// Confined is for requests that a model wrote and no user approved. The council then reads only
	// inside the project, runs no command, and gives no seat tools.
	Confined bool
	// TrustBase obeys the whole of the settings files in a pull request's base, as a project's own CI job may.
	TrustBase bool
	// Deadline, if set, fails the calls that would outlast it, so that a run ends in time with what it has.
	Deadline time.Time
	// Confirm asks whether a run that would cost far more than usual may start, for the
	// reason given. Without it such a run needs a budget, or fails with the code TOO_EXPENSIVE.
	Confirm func(ctx context.Context, reason string) bool
	// Observe is given each of a run's events, one at a time.
	Observe func(Event)
}

// Council works on the runs of one project. It is safe for concurrent use.
// Where a method takes a ref, that is a run's id, its directory, or "last".
type Council struct{ app *app.Council }

// Open reads and checks the user's and the project's settings.
func Open(ctx context.Context, options Options) (*Council, error) {
	opened, err := app.Open(ctx, app.Options(options))
	if err != nil {
		return nil, err
	}
	return &Council{opened}, nil
}

// NewRequest starts from the user's settings and applies flags, as the command does.
func (c *Council) NewRequest(p Protocol, question string, flags ...Flag) (Request, error) {
	return c.app.NewRequest(p, question, flags...)
}

// Start runs a request until it has a result, fails, or waits for a reply.
func (c *Council) Start(ctx context.Context, req Request) (*Run, error) {
	return c.app.Start(ctx, req)
}

// Preview says what a request would send, to whom and at what cost. It calls nobody.
func (c *Council) Preview(ctx context.Context, req Request) (*Preview, error) {
	return c.app.Preview(ctx, req)
}

// Destinations says only to whom a request would go. It reads no material.
func (c *Council) Destinations(req Request) ([]Destination, error) {
	return c.app.Destinations(req)
}

// Next continues a waiting or interrupted run. No stored answer is asked for again.
// With options.Again, it asks the failed seats of a partial run.
func (c *Council) Next(ctx context.Context, ref string, options NextOptions) (*Run, error) {
	return c.app.Next(ctx, ref, options)
}

// Reply answers one of a waiting run's tasks.
func (c *Council) Reply(ctx context.Context, ref, task string, reply Submission) (*Run, error) {
	return c.app.Reply(ctx, ref, task, reply)
}

// Cancel ends a run, and keeps the answers that it has.
func (c *Council) Cancel(ctx context.Context, ref string) (*Run, error) {
	return c.app.Cancel(ctx, ref)
}

// Result reads a run as it is now.
func (c *Council) Result(ctx context.Context, ref string) (*Run, error) {
	return c.app.Result(ctx, ref)
}

// Wait reads a run once no process works on it.
func (c *Council) Wait(ctx context.Context, ref string) (*Run, error) {
	return c.app.Wait(ctx, ref, 0)
}

// List returns the project's runs, newest first.
func (c *Council) List() Listing { return c.app.List() }

// Stats counts how each model has done in the project's runs.
func (c *Council) Stats() Stats { return c.app.Stats() }

// Check says who would answer a request, and how to fix the providers that would not.
func (c *Council) Check(ctx context.Context, req Request, probe Probe) (*Checkup, error) {
	return c.app.Check(ctx, req, probe)
}

// Render writes a run in one of the formats of --format.
func (c *Council) Render(w io.Writer, run *Run, format string) error {
	return c.app.Render(w, run, format)
}

// Export writes a run's report to a file, as --output does.
func (c *Council) Export(run *Run, path string) error { return c.app.Export(run, path) }
