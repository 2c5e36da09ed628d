package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

// Some hosts kill a command after a time limit, and a call to a model cannot move to another process.
// So under such a host, a command that calls models runs in a child process. At the time limit the
// child prints the run so far and tells its parent to exit. The host moves on, and the run continues.

// childArg starts the child's first argument. The descriptor of its connection to the parent follows, and the id of the parent's caller.
const childArg = "--child-of-fd="

// handOff is the child's state: how to let its parent exit with a code, and when.
type handOff struct {
	release  func(code int)
	deadline time.Time

	mu sync.Mutex
	// timer is set while a run is being played.
	timer *time.Timer
}

// splitProcess runs the command in a child process if it needs one, and then returns done and the exit code.
// Otherwise, and in the child itself, the caller runs the command.
func (in *invocation) splitProcess(ctx context.Context) (code int, done bool) {
	limit, _ := in.env.CommandWait() // open reports a bad value
	if limit == 0 || len(in.Args) == 0 {
		return 0, false
	}
	if numbers, isChild := strings.CutPrefix(in.Args[0], childArg); isChild {
		fd, caller, _ := strings.Cut(numbers, ",")
		in.caller, _ = strconv.Atoi(caller)
		in.Args, in.handOff = in.Args[1:], &handOff{release: connectToParent(fd), deadline: time.Now().Add(limit)}
		// Nobody waits for the worker of --async.
		in.Environ = append(slices.Clip(in.Environ), config.WaitVariable+"=0")
		return 0, false
	}
	if !callsModels(in.Args[0]) {
		return 0, false
	}
	return in.runChild(ctx)
}

// callsModels reports whether a command calls models. A panel does not count: hosts run it in their own background mode.
func callsModels(command string) bool {
	p, isProtocol := registry.Find(request.Protocol(command))
	return isProtocol && p.Name != request.Panel || slices.Contains([]string{"run", "next", "reply"}, command)
}

// watchDeadline starts a timer when a run begins, and drops it when the run stops. If it fires, it prints the run and releases the parent.
func (in *invocation) watchDeadline(ctx context.Context, e record.Event) {
	h := in.handOff
	if h == nil || e.Type != record.RunBegun && e.Type != record.RunStopped {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = nil
	if e.Type == record.RunStopped {
		return
	}
	h.timer = time.AfterFunc(time.Until(h.deadline), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.timer == nil {
			return
		}
		// A run that has just ended is about to be printed whole.
		if run, err := in.council.Progress(ctx, e.Dir); err == nil && run.Status == record.Running {
			_ = in.print(in.council.Subject(run, in.format))
			h.release(run.GateExit(run.Request.GateFlags))
		}
	})
}
