package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

type panelOptions struct{ rolesFile, contextFile, checkDir, access string }

// withStaging has a panel read its roles and its context from a staged directory.
func withStaging(panel command) command {
	opts := new(panelOptions)
	panel.args, panel.run = "[QUESTION]", opts.run
	panel.flags = []flags.Spec{
		flags.String(&opts.rolesFile, "roles-file", "PATH", "read the roles from this JSON file, in a private directory such as stage makes").
			WithDefault("roles that fit the question"),
		flags.String(&opts.contextFile, "context-file", "PATH", "read the working context from this file, in the same directory").WithDefault("standard input"),
		flags.String(&opts.checkDir, "check-staging-dir", "DIR", "check DIR/roles.json, DIR/context.md and the providers, and start nothing"),
		unlisted(flags.String(&opts.access, "access", "LEVEL", "")),
	}
	return panel
}

// run starts a panel, or with --check-staging-dir only checks that it could.
func (opts *panelOptions) run(ctx context.Context, in *invocation) error {
	rolesFile, contextFile := opts.rolesFile, opts.contextFile
	switch {
	case opts.checkDir != "" && rolesFile+contextFile != "":
		return fault.New(fault.BadArg, "--check-staging-dir finds its own files").Hint("leave out --roles-file and --context-file")
	case opts.checkDir != "":
		rolesFile, contextFile = filepath.Join(opts.checkDir, record.RolesFile), filepath.Join(opts.checkDir, record.ContextFile)
	case rolesFile+contextFile == "":
		return opts.compose(ctx, in)
	case rolesFile == "":
		return missingArg("--roles-file", "panel --roles-file DIR/roles.json --context-file DIR/context.md, with a DIR from `council stage`")
	}
	req, err := in.council.NewRequest(request.Panel, strings.Join(in.words, " "), in.requestFlags()...)
	if err != nil {
		return err
	}
	req.NoTools = opts.access != "" && req.Access == ""
	if err := in.council.LoadPanel(ctx, &req, rolesFile, contextFile); err != nil {
		return err
	}
	summary, err := in.council.CheckPanel(req)
	if err != nil {
		return err
	}
	if opts.checkDir != "" {
		_, err := fmt.Fprintln(in.Stdout, "staging OK:", text.Line(opts.checkDir), summary)
		return err
	}
	hasSubject := contextFile != "" || req.Question != "" || req.HasAttachment()
	if req.Stdin || !hasSubject {
		if req.Input, err = in.readStdin(ctx, "the working context", app.MaxInputBytes); err != nil {
			return err
		}
		if err := app.CheckContext("standard input", req.Input); err != nil {
			return err
		}
	}
	if len(req.HostContext)+len(req.Input) > 1<<20 {
		// The heap is a few huge texts, so collecting often is cheap, and keeps memory from doubling.
		debug.SetGCPercent(10)
	}
	if req.Input == nil {
		return in.startWithoutStdin(ctx, req, false)
	}
	return in.start(ctx, req)
}

// compose starts a panel that has no staged roles.
func (opts *panelOptions) compose(ctx context.Context, in *invocation) error {
	req, err := in.council.NewComposedPanel(strings.Join(in.words, " "), in.requestFlags()...)
	if err != nil {
		return err
	}
	req.NoTools = opts.access != "" && req.Access == ""
	return in.startWithInput(ctx, req)
}
