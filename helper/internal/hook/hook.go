// Package hook handles a host's hook events. The gate reviews what a session changed before its agent
// may stop, and a plan before the user sees it. subagent-stop stores the replies of host seats.
// An error in this package never holds up an agent.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
)

// The events that a host fires.
const (
	SessionStart = "session-start"
	PostEdit     = "post-edit"
	Plan         = "plan"
	Stop         = "stop"
	SubagentStop = "subagent-stop"
)

// Events lists the events.
var Events = []string{SessionStart, PostEdit, Plan, Stop, SubagentStop}

const (
	noticePrefix = "Council stop gate: "
	// startTimeout is shorter than the timeout that hooks/hooks.json sets for session-start.
	startTimeout = 25 * time.Second
	// saveTimeout is the time that a stop gets, beyond the reviewers' timeout, to save its results.
	saveTimeout = 5 * time.Second
	// cancelTimeout is how long cancelled work gets to return.
	cancelTimeout = 3 * time.Second
)

// Call is one firing of a hook.
type Call struct {
	Event   string
	Payload Payload
	Env     config.Env
	// Always acts as if the gate were on, with its default settings.
	Always bool
}

// hook is a call in a project whose gate is on.
type hook struct {
	Call
	cfg  *config.Config
	gate config.Gate
	// deadline is when the reviewers' time is up.
	deadline time.Time
	// plan is the text under review, or "" if changes are.
	plan string
}

// Handle handles one event. An error is returned as a notice for the user.
func Handle(ctx context.Context, call Call) Response {
	speaks := call.Event == SessionStart || call.Event == Plan || call.Event == Stop
	// The gate is for the main agent: not for its subagents, nor for an agent CLI that sits on a council.
	if call.Env.Get("COUNCIL_SEAT") != "" || speaks && call.Payload.Subagent {
		return Response{}
	}
	response, err := call.handle(ctx)
	if err != nil && speaks {
		response.Notice = sentences(call.failureNotice(err), response.Notice)
	}
	if response.Notice != "" {
		response.Notice = call.prefix() + response.Notice
		if call.Event == Plan && response.Reason == "" && !response.planPassed {
			response.dialogInput = call.Payload.PlanInput
		}
	}
	return response
}

// prefix starts whatever the hook says.
func (c Call) prefix() string {
	if c.Event == Plan {
		return "Council plan gate: "
	}
	return noticePrefix
}

// handle finds the project and its gate, and calls the event's handler.
func (c Call) handle(ctx context.Context) (Response, error) {
	cfg, err := c.locate()
	if err != nil {
		return Response{}, err
	}
	if c.Event == SubagentStop {
		return storeReply(ctx, cfg, c.Payload.Message), nil
	}
	gate, err := c.loadGate(ctx, cfg)
	if err != nil {
		return Response{}, err
	}
	if !gate.Enabled {
		return c.handleDisabled(cfg, gate)
	}
	if err := NeedRepo(cfg); err != nil {
		return Response{}, err
	}
	// If the state directory cannot be written, openSession reports that with a better hint.
	_, _ = gate.SyncCopy(cfg)
	if c.Always {
		gate.Changes, gate.Plans = true, gate.Plans || c.Event == Plan
	}
	h := hook{Call: c, cfg: cfg, gate: gate, deadline: time.Now().Add(gate.Timeout)}
	switch {
	case c.Event == SessionStart:
		return withTimeout(ctx, startTimeout, h.start)
	case c.Event == PostEdit && gate.Changes:
		return Response{}, h.postEdit()
	case c.Event == Plan && gate.Plans:
		return withTimeout(ctx, gate.Timeout+saveTimeout, h.beforeApproval)
	case c.Event == Stop:
		return withTimeout(ctx, gate.Timeout+saveTimeout, h.endTurn)
	default:
		return Response{}, nil
	}
}

// endTurn handles a stop: first any plan that the turn ends with, and then the changes.
func (h hook) endTurn(ctx context.Context) (ofPlan Response, err error) {
	if h.gate.Plans {
		if ofPlan, err = h.planAtStop(ctx); err != nil {
			ofPlan.Notice = h.planFailureNotice(err)
		}
	}
	if ofPlan.Reason != "" || !h.gate.Changes {
		return ofPlan, nil
	}
	response, err := h.stop(ctx)
	response.Notice = sentences(ofPlan.Notice, response.Notice)
	return response, err
}

// locate finds the project, and prefers one that has a gate. It tries the payload's directory first, since Copilot
// starts hooks in the plugin's directory, and then Claude Code's project, since its payload follows the shell.
func (c Call) locate() (*config.Config, error) {
	dirs := []string{c.Payload.Dir}
	if dir := c.Env.Get("CLAUDE_PROJECT_DIR"); dir != "" {
		dirs = append(dirs, dir)
	}
	var first *config.Config
	for _, dir := range dirs {
		if cfg, err := config.Locate(dir, c.Env.List); err == nil {
			if _, hasGate := cfg.GatePath(); hasGate {
				return cfg, nil
			}
			first = cmp.Or(first, cfg)
		}
	}
	if first == nil {
		return config.Locate("", c.Env.List)
	}
	return first, nil
}

// loadGate reads the project's gate. It fails for a file that is not trusted, or that says neither on nor off.
func (c Call) loadGate(ctx context.Context, cfg *config.Config) (config.Gate, error) {
	gate, err := cfg.LoadGate(ctx)
	switch {
	case err == nil && gate.Enabled && gate.Trusted:
	case c.Always && (err == nil || !gate.Trusted):
		gate, err = config.ParseGate(gate.Path, nil)
		gate.Enabled = true
	case err == nil && gate.Undecided():
		err = fault.New(fault.BadConfig, "%s", strings.Join(append([]string{config.GateFile + ` does not say "enabled": true`}, gate.Warnings()...), "; ")).
			Hint("`council gate on` corrects it")
	case err == nil && gate.Enabled:
		err = fault.New(fault.NotAllowed, "%s may have come with the repository, so nothing is sent", config.GateFile).
			Hint("read it, then run `council trust`")
	}
	return gate, err
}

// handleDisabled records that the gate is off, and tells the user if an untrusted change to its file turned it off.
func (c Call) handleDisabled(cfg *config.Config, gate config.Gate) (Response, error) {
	if c.Event == PostEdit || !gate.Exists {
		return Response{}, nil
	}
	turnedOff, err := gate.SyncCopy(cfg)
	if turnedOff && !gate.Trusted {
		return Response{Notice: "it is off, since " + config.GateFile + " has been changed to say so. `council gate on` turns it on."}, err
	}
	return Response{}, err
}

// NeedRepo refuses a project in which the gate cannot work.
func NeedRepo(cfg *config.Config) error {
	if cfg.Repo != nil {
		return nil
	}
	return fault.New(fault.NotARepo, "the gate compares states of a git repository, and %s is not in one", cfg.Dir).Hint("run `git init`")
}

// withTimeout calls do with a timeout. It returns even if do hangs in a call that ignores its context, as on a dead network drive.
func withTimeout(ctx context.Context, limit time.Duration, do func(context.Context) (Response, error)) (Response, error) {
	late := fmt.Errorf("it was not done within %s", limit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	var response Response
	done := make(chan error, 1)
	go func() {
		defer func() {
			if crash := recover(); crash != nil {
				done <- fmt.Errorf("the helper crashed: %v", crash)
			}
		}()
		var err error
		if response, err = do(ctx); err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-time.After(limit + cancelTimeout):
		return Response{}, late
	}
}
