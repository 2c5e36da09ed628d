package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/mcp"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/hook"
	"claude-council/helper/internal/text"
)

type hookOptions struct {
	payload          string
	always, exitCode bool
}

func hookCommand() command {
	opts := new(hookOptions)
	return command{
		name: "hook", args: strings.Join(hook.Events, " | "), maxWords: 1, summary: "answer a host's event, given as JSON on standard input",
		examples: []string{"hook stop", "hook stop --always --exit-code"},
		flags: []flags.Spec{
			flags.String(&opts.payload, "payload", "JSON", "take the event from this text").WithDefault("standard input"),
			flags.Bool(&opts.always, "always", "act as if the gate were on, with the standing roster"),
			flags.Bool(&opts.exitCode, "exit-code", "send the agent back by exit status 2, with the reason on standard error").
				WithDefault("only for a stop without flags"),
		},
		run: opts.run,
	}
}

// isHook reports whether args call a hook. A hook's errors must exit 0: to a host, 2 means "keep working".
func isHook(args []string) bool { return len(args) > 0 && commandFirst(args)[0] == "hook" }

// exitKeepWorking tells a harness that reads no JSON that the agent may not stop.
const exitKeepWorking = 2

func (opts *hookOptions) run(ctx context.Context, in *invocation) error {
	event := strings.ToLower(in.word(0))
	if !slices.Contains(hook.Events, event) {
		return fault.New(fault.BadArg, "there is no hook %q", text.Clip(event, 80)).Hint("use one of %s", strings.Join(hook.Events, ", "))
	}
	payload := []byte(opts.payload)
	if len(payload) == 0 && !isTerminal(in.Stdin) {
		payload = hook.ReadInput(in.Stdin)
	}
	response := hook.Handle(ctx, hook.Call{Event: event, Payload: hook.ParsePayload(payload), Env: in.env, Always: opts.always})
	response.Write(text.JSONWriter{To: in.Stdout}, hook.HostOf(in.env))
	// A bare stop blocks in both ways, for harnesses of either kind. hooks/hooks.json drops the status.
	if opts.exitCode || event == hook.Stop && len(in.given) == 0 && response.Reason != "" {
		if said := strings.TrimSpace(response.Reason + "\n" + response.Notice); said != "" {
			fmt.Fprintln(in.Stderr, text.Printable(said))
		}
		if response.Reason != "" {
			in.exit = exitKeepWorking
		}
	}
	return nil
}

var mcpCommand = command{
	name: "mcp", args: "[DIR...]", maxWords: anyWords,
	summary:  "serve the council to an MCP client over standard input and output, for the client's own projects or those in DIR",
	examples: []string{"mcp", "mcp ~/work"},
	run: func(ctx context.Context, in *invocation) error {
		if isTerminal(in.Stdin) {
			return fault.New(fault.StdinTTY, "this is a server for an MCP client to start, and standard input is a terminal").
				Hint("put this command in the client's settings, as docs/scripting.md shows")
		}
		return mcp.Serve(ctx, in.Environ, in.words, in.Stdin, text.JSONWriter{To: in.Stdout})
	},
}
