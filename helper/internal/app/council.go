// Package app starts, resumes and stores runs, and enforces each entry point's permissions.
//
// A method that works on a run returns it whenever there is one, also beside an
// error: a run that failed or was interrupted still holds its answers.
package app

import (
	"cmp"
	"context"
	"os"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/store"
)

// Options say where and how a council works. The zero value uses this process's directory and environment.
type Options struct {
	// Dir is a directory in the project.
	Dir string
	// Environ holds "NAME=value" entries. Nil is the process's environment.
	Environ []string
	// Providers are the caller's own, by name.
	Providers map[string]provider.Provider
	// Confined is for a command that a host runs without the user's approval. It reads only
	// inside the project, runs no command, and gives no seat tools.
	Confined bool
	// TrustBase obeys the whole of the settings files in a pull request's base, as a project's own CI job may.
	TrustBase bool
	// Deadline, if set, fails the calls that would outlast it, so that a run ends in time with what it has.
	Deadline time.Time
	// Confirm asks the user whether a run that would cost far more than usual may start, for the
	// reason given. Without it such a run needs a budget, or fails with the code TOO_EXPENSIVE.
	Confirm func(ctx context.Context, reason string) bool
	// Observe is given a run's events, one at a time.
	Observe func(record.Event)
}

// Council works on the runs of one project. It is safe for concurrent use.
type Council struct {
	options Options
	cfg     *config.Config
	store   store.Store
	roster  *roster.Roster
	memory  memoryChoice
	notices func(string)
}

// WithNotices returns a council that passes on what the user should hear at once, such as a wait for a forge.
func (c *Council) WithNotices(notices func(string)) *Council {
	other := *c
	other.notices = notices
	return &other
}

func (c *Council) notify(notice string) {
	if c.notices != nil {
		c.notices(notice)
	}
}

// Open reads and checks the user's and the project's settings.
func Open(ctx context.Context, options Options) (*Council, error) {
	c, err := newCouncil(options)
	if err != nil {
		return nil, err
	}
	if err := c.cfg.Load(ctx); err != nil {
		return nil, err
	}
	if err := c.roster.CheckRosters(); err != nil {
		return nil, err
	}
	return c, nil
}

// newCouncil finds the project and its stored runs. It reads no settings yet.
func newCouncil(options Options) (*Council, error) {
	if options.Environ == nil {
		options.Environ = os.Environ()
	}
	cfg, err := config.Locate(options.Dir, options.Environ)
	if err != nil {
		return nil, err
	}
	if options.Confined {
		cfg.Host = cmp.Or(cfg.Host, config.OtherHost)
	}
	return &Council{options: options, cfg: cfg, store: store.NewStore(cfg), roster: roster.New(cfg, options.Providers)}, nil
}

// withSettingsWarnings returns the warnings about the settings, followed by more. It is never nil, for JSON's sake.
func (c *Council) withSettingsWarnings(more []string) []string {
	return append(append([]string{}, c.cfg.Warnings...), more...)
}
