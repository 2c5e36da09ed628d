package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/hook"
	"claude-council/helper/internal/text"
)

// gateOptions are the settings that `gate on` takes.
type gateOptions struct {
	providers              []string
	maxIterations, timeout string
}

func gateCommand() command {
	opts := new(gateOptions)
	providers := seatsFlag("with on, have these seats review")
	return command{
		name: "gate", args: "on | off | status [plans | changes]", maxWords: 2, summary: "have an agent's plans reviewed before you approve them, and its changes before it stops",
		examples: []string{"gate on --providers codex,gemini", "gate status", "gate off plans", "gate off"},
		flags: []flags.Spec{
			plainFormat,
			providers.Func(func(seats string) error { opts.providers = append(opts.providers, seats); return nil }),
			flags.String(&opts.maxIterations, "max-iterations", "N", "with on, send one turn back to work at most this often").WithDefault("1"),
			flags.String(&opts.timeout, "timeout", "SECONDS", "with on, wait this long for a review, up to 280").WithDefault("110"),
		},
		run: printShort(opts.run),
	}
}

// apply changes the gate's settings to those that were given, which only `gate on` may do.
func (opts *gateOptions) apply(g *config.Gate, verb string) error {
	set := func(name, value string) error {
		if value == "" {
			return nil
		}
		if verb != "on" {
			return fault.New(fault.BadArg, "--%s does not apply to gate %s", name, verb).Hint("give it to `council gate on`")
		}
		return flags.Invalid(name, value, g.Set(name, value))
	}
	return cmp.Or(set("providers", strings.Join(opts.providers, ",")), set("max-iterations", opts.maxIterations), set("timeout", opts.timeout))
}

// run turns the gate on or off, if asked to, and returns its status.
func (opts *gateOptions) run(ctx context.Context, in *invocation) (shortOutput, error) {
	verb := cmp.Or(strings.ToLower(in.word(0)), "status")
	if !slices.Contains([]string{"on", "off", "status"}, verb) {
		return shortOutput{}, fault.New(fault.BadArg, "gate does not take %q", text.Clip(verb, 80)).Hint("write gate on, gate off or gate status")
	}
	named, err := parseSubjects(verb, in.word(1))
	if err != nil {
		return shortOutput{}, err
	}
	g, err := in.cfg.LoadGate(ctx)
	if err != nil {
		return shortOutput{}, err
	}
	if err := opts.apply(&g, verb); err != nil {
		return shortOutput{}, err
	}
	g.Changes, g.Plans = g.Enabled && g.Changes, g.Enabled && g.Plans
	status := gateStatus{MaxIterations: g.MaxIterations, Timeout: g.Timeout.Seconds(), Reviewers: []app.Destination{}, Warnings: g.Warnings()}
	switch verb {
	case "on":
		g.Changes, g.Plans = g.Changes || named.changes, g.Plans || named.plans
		if err = turnGateOn(ctx, in.cfg, &g, &status); err == nil && in.open(ctx, unconfined) == nil {
			in.council.CheckKeys(ctx, status.Reviewers)
		}
	case "off":
		g.Changes, g.Plans = g.Changes && !named.changes, g.Plans && !named.plans
		err = turnGateOff(ctx, in.cfg, &g)
	}
	if g.Enabled && verb != "on" {
		_ = status.findReviewers(ctx, in.cfg, &g) // the status has it as a warning
	}
	if g.Undecided() {
		status.Warnings = append(status.Warnings, g.Path+` does not say "enabled": true`)
	}
	status.Enabled, status.Trusted, status.File, status.Pinned = g.Enabled, g.Trusted, g.Path, len(g.Providers) > 0
	status.Changes, status.Plans, status.inTerminal = g.Changes, g.Plans, in.cfg.Host == config.Terminal
	return shortOutput{status, status.plain()}, err
}

// subjects are what a gate can review.
type subjects struct{ changes, plans bool }

// parseSubjects reads the word after on or off. Without one, both are meant.
func parseSubjects(verb, word string) (subjects, error) {
	singular := strings.TrimSuffix(strings.ToLower(word), "s")
	named := subjects{changes: word == "" || singular == "change", plans: word == "" || singular == "plan"}
	if named == (subjects{}) || verb == "status" && word != "" {
		return named, fault.New(fault.BadArg, "gate %s does not take %q", verb, text.Clip(word, 80)).
			Hint("on and off take plans or changes, as in `council gate off plans`; name reviewers with --providers")
	}
	return named, nil
}

// turnGateOn saves the gate as on, with its present reviewers approved, and adds them and any warnings to status.
func turnGateOn(ctx context.Context, cfg *config.Config, g *config.Gate, status *gateStatus) error {
	g.Enabled, g.Approved = true, config.Approval{}
	// A key may be set only where the host runs, so a missing one is only a warning.
	if err := status.findReviewers(ctx, cfg, g); err != nil && fault.From(err).Code.IsUsage() {
		return err
	}
	if err := g.Save(ctx, cfg); err != nil {
		return err
	}
	if err := hook.MarkHistory(ctx, cfg); err != nil {
		status.Warnings = append(status.Warnings, "no review can take place: "+err.Error())
	}
	return nil
}

// turnGateOff saves what is left of the gate, if it has a file, and gives up pending changes if it no longer reviews any.
func turnGateOff(ctx context.Context, cfg *config.Config, g *config.Gate) error {
	g.Enabled = g.Changes || g.Plans
	if g.Enabled && !g.Trusted {
		// Saving a gate that is on would trust it.
		return fault.New(fault.NotAllowed, "%s may have come with the repository, so it sends nothing as it is", g.Path).
			Hint("`council gate off` turns all of it off; to keep a part, read it and run `council trust` first")
	}
	if g.Exists {
		if err := g.Save(ctx, cfg); err != nil {
			return err
		}
	}
	if !g.Changes {
		hook.Forget(ctx, cfg)
	}
	return nil
}
