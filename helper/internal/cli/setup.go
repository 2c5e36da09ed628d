package cli

import (
	"context"
	"fmt"

	plugin "claude-council"
	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

type statusOptions struct{ live bool }

func statusCommand() command {
	opts := new(statusOptions)
	return command{
		name: "status", aliases: []string{"setup"}, summary: "show which providers work, and how to fix the others",
		examples: []string{"status", "status --live"},
		flags: []flags.Spec{
			plainFormat,
			flags.Bool(&opts.live, "live", "make one tiny real call to each provider; this costs money"),
			seatsFlag("check these seats"),
		},
		opens: unconfined,
		run:   opts.run,
	}
}

func (opts *statusOptions) run(ctx context.Context, in *invocation) error {
	probe := app.FreeProbe
	if opts.live {
		probe = app.LiveProbe
		in.notify("making one tiny real call to each provider; this costs money")
	}
	checkup, err := in.checkProviders(ctx, probe)
	if err != nil {
		return err
	}
	if gate, err := in.cfg.LoadGate(ctx); err == nil && in.cfg.Repo != nil {
		checkup.GateOn = new(gate.Enabled && gate.Trusted)
	}
	return in.print(checkup)
}

// checkProviders finds the providers that an ask with the given flags would seat, and probes them.
func (in *invocation) checkProviders(ctx context.Context, probe app.Probe) (*report.Checkup, error) {
	req, err := in.council.NewRequest(request.Ask, "", in.requestFlags()...)
	if err != nil {
		return nil, err
	}
	return in.council.Check(ctx, req, probe)
}

// findProviders opens the council and lists its providers, without probing any.
func (in *invocation) findProviders(ctx context.Context) (*report.Checkup, error) {
	if err := in.open(ctx, unconfined); err != nil {
		return nil, err
	}
	return in.checkProviders(ctx, app.NoProbe)
}

var modelsCommand = command{
	name: "models", summary: "list the models that you can seat, with vendor, window and price",
	examples: []string{"models", "models --format json"}, flags: formatOnly,
	opens: unconfined,
	run: func(ctx context.Context, in *invocation) error {
		list, err := in.council.Models(ctx)
		if err != nil {
			return err
		}
		return in.print(list)
	},
}

var versionCommand = command{
	name: "version", summary: "print the version", examples: []string{"version"}, flags: formatOnly,
	run: printShort(func(context.Context, *invocation) (shortOutput, error) {
		data := map[string]string{"version": plugin.Version(), "contract": plugin.Contract}
		return shortOutput{data, fmt.Sprintf("council %s (contract %s)\n", plugin.Version(), plugin.Contract)}, nil
	}),
}

var trustCommand = command{
	name: "trust", summary: "accept the project's settings files as they now are",
	examples: []string{"trust"}, flags: formatOnly, run: printShort(trust),
}

func trust(ctx context.Context, in *invocation) (shortOutput, error) {
	files, err := app.Trust(ctx, app.Options{Environ: in.Environ})
	out := shortOutput{data: map[string]any{"trusted": append([]app.TrustedFile{}, files...)}}
	if len(files) == 0 {
		out.plain = fmt.Sprintf("There is nothing to trust: this project has no %s and no %s.\n", config.ProjectFile, config.GateFile)
	}
	for _, file := range files {
		out.plain += fmt.Sprintf("Trusted %s, until it changes:\n\n%s\n\n", text.Line(file.Path), text.Fence("", text.Printable(file.Content)))
	}
	return out, err
}
