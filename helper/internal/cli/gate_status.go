package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/hook"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// gateStatus is what every form of the gate command prints.
type gateStatus struct {
	Enabled       bool              `json:"enabled"`
	Changes       bool              `json:"changes"`
	Plans         bool              `json:"plans"`
	Trusted       bool              `json:"trusted"`
	File          string            `json:"file"`
	MaxIterations int               `json:"max_iterations"`
	Timeout       float64           `json:"timeout"`
	Pinned        bool              `json:"pinned"`
	Reviewers     []app.Destination `json:"reviewers"`
	Warnings      []string          `json:"warnings"`
	// inTerminal is set outside a host, where nothing shows that the plugin is installed.
	inTerminal bool
}

// findReviewers fills in the reviewers, or a warning that says why there are none.
func (s *gateStatus) findReviewers(ctx context.Context, cfg *config.Config, g *config.Gate) error {
	reviewers, notice, err := hook.Reviewers(ctx, cfg, g)
	if err := cmp.Or(hook.NeedRepo(cfg), err); err != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("no review can take place: %s; %s", err, fault.From(err).Help))
		return err
	}
	s.Reviewers = reviewers
	if notice != "" {
		s.Warnings = append(s.Warnings, notice)
	}
	return nil
}

// plain is the status as text for a person.
func (s gateStatus) plain() string {
	lines := []string{"The gate is off. `council gate on` turns it on."}
	if s.Enabled {
		lines = s.describe()
	}
	for _, warning := range s.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return strings.Join(slice.Map(lines, text.Line), "\n") + "\n"
}

// describe says what a gate that is on does.
func (s gateStatus) describe() []string {
	covers, sent, other := "plans and changes", "A plan that awaits your approval, and the diff of a session whose agent stops, go to:", ""
	switch {
	case !s.Plans:
		covers, sent, other = "changes", "When an agent stops, the diff of its session goes to:", "`council gate on plans` has plans reviewed too."
	case !s.Changes:
		covers, sent, other = "plans", "A plan that awaits your approval goes to:", "`council gate on changes` has changes reviewed too."
	}
	lines := []string{"The gate is on for " + covers + ". Its settings are in " + s.File + ".",
		"Commit that file or have git ignore it, or else it is reviewed as one of your changes."}
	if !config.Exists(s.File) {
		lines = []string{"The gate is on for " + covers + ". Its settings are the saved copy of " + s.File + "."}
	}
	if s.inTerminal {
		lines = append(lines, "It acts only in Claude Code, Copilot CLI or Codex, and only if the claude-council plugin is installed there.")
	}
	if !s.Trusted {
		lines = []string{"The gate sends nothing: " + s.File + " may have come with the repository.", "Read it, then run `council trust`."}
	}
	if len(s.Reviewers) > 0 {
		lines = append(lines, "", sent)
	}
	for _, r := range s.Reviewers {
		line := fmt.Sprintf("- %s (%s) at %s", r.Seat, cmp.Or(r.Model, "its default model"), r.Address)
		if r.Fallback != "" {
			line += ", or if that fails at " + r.Fallback
		}
		if r.Problem != "" {
			line += "; it would fail: " + r.Problem
		}
		lines = append(lines, line)
	}
	if len(s.Reviewers) > 0 && !s.Pinned {
		lines = append(lines, "", "A provider that you set up later gets nothing until you run `council gate on` again.")
	}
	limits := fmt.Sprintf("A review may take up to %g s.", s.Timeout)
	if s.Changes {
		times := "once"
		if s.MaxIterations != 1 {
			times = text.Count(s.MaxIterations, "time")
		}
		limits += fmt.Sprintf(" A turn is sent back at most %s.", times)
	}
	if s.Plans && s.MaxIterations > 0 {
		limits += " A plan is sent back at most once."
	}
	return append(lines, "", limits, strings.TrimSpace(other+" `council gate off` turns the gate off."))
}
