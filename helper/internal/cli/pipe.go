package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/request"
)

// quietPipe ignores write errors once the reader has closed the pipe, as `head` does.
type quietPipe struct{ io.Writer }

func (p quietPipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, errClosedPipe) {
		return len(data), nil
	}
	return n, err
}

// pipeStartWait is how long a command such as `gh pr diff` has to start printing.
// Only under a shell can it be for ever, since other callers may leave an open pipe and send nothing.
const pipeStartWait = 3 * time.Second

const unreadInput = "Standard input was not read. To attach it, add --stdin."

// readOwnInput returns what was piped or redirected to this very command, or nil if that is nothing but space.
// idle reports that such a pipe was given its time, and stayed silent.
func (in *invocation) readOwnInput(ctx context.Context, req request.Request) (data []byte, idle bool, err error) {
	file, ok := in.Stdin.(*os.File)
	if !ok || in.given.Get("stdin") == "false" {
		return nil, false, nil
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, false, nil
	case info.Mode().IsRegular():
		// A loop has read its first line by now. Any other reader finds the file as it was.
		if offset, err := file.Seek(0, io.SeekCurrent); err != nil || offset > 0 {
			return nil, false, nil
		}
		defer func() { _, _ = file.Seek(0, io.SeekStart) }()
	case !isPipe(info) || !isOwnPipe(ctx, info, in.caller):
		return nil, false, nil
	case info.Mode()&os.ModeSocket != 0:
		if !in.hasInput(ctx, 0) {
			return nil, true, nil
		}
	case isShell(ctx, info, in.caller):
		// Someone wrote this pipe, so its command is waited for, however slow.
	case !in.hasInput(ctx, pipeStartWait):
		if _, open := peekPipe(file); !open {
			return nil, true, in.emptyInput(ctx, info, req)
		}
		in.notify("nothing came on standard input in %s, so it is left out; --stdin waits for it, and </dev/null spares the wait", pipeStartWait)
		return nil, true, nil
	}
	defer time.AfterFunc(pipeStartWait, func() { in.notify("waiting for standard input to end") }).Stop()
	data, err = in.readStdin(ctx, "the attachment", app.MaxInputBytes)
	switch {
	case err != nil:
		return nil, false, err
	case len(bytes.TrimSpace(data)) == 0:
		return nil, false, in.emptyInput(ctx, info, req)
	}
	return data, false, nil
}

// emptyInput refuses to pay for a run whose piped material is missing. A script, which may mean it, only gets a notice.
func (in *invocation) emptyInput(ctx context.Context, input os.FileInfo, req request.Request) error {
	if !isShell(ctx, input, in.caller) {
		return nil // other programs leave an empty pipe to whatever they start
	}
	const advice = "if the command before the pipe prints to standard error, write 2>&1 before the |"
	if in.isWatched() && !req.DryRun && !req.HasAttachment() && !req.SelectsChange() {
		return fault.New(fault.BadArg, "standard input was empty, so no model was asked").Hint(advice)
	}
	in.notify("standard input was empty, so nothing of it is attached; %s", advice)
	return nil
}

// isWatched reports whether all output goes to a person's terminal.
func (in *invocation) isWatched() bool {
	return !in.byHost() && in.env.Get("CI") == "" && isTerminal(in.Stdout) && isTerminal(in.Stderr)
}

// isOfPull reports whether a request reviews a pull request, which takes no other input.
func (in *invocation) isOfPull(ctx context.Context, req request.Request) bool {
	return isReview(req) && request.Subject{Config: in.cfg}.NamesPull(ctx, req)
}

func isPipe(info os.FileInfo) bool { return info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 }

// startWithoutStdin starts a run that does not use standard input, and says so if there is any. It reads
// nothing, since the input may be meant for a loop or a git hook around the command.
func (in *invocation) startWithoutStdin(ctx context.Context, req request.Request, hasWaited bool) error {
	// With no flag that selects the change, the user probably meant the input to be reviewed, and a pass of other code would mislead.
	refuses := isReview(req) && !req.SelectsChange() && !in.isOfPull(ctx, req) && in.given.Get("stdin") != "false"
	refusal := fault.New(fault.BadArg, "something was piped in, and the review would leave it out").
		Hint("add --stdin to review it, or </dev/null if it is meant for another command")
	wait := time.Duration(0)
	if refuses && !hasWaited {
		wait = pipeStartWait
	}
	if in.hasInput(ctx, wait) {
		if refuses {
			return refusal
		}
		// The result's warning comes only after the calls are paid for. A preview makes none.
		if !req.DryRun && in.given.Get("stdin") != "false" {
			in.notify("standard input is left unread, since it may be meant for a loop or wrapper around this command; add --stdin to attach it")
		}
		req.Warnings = append(req.Warnings, unreadInput)
		return in.start(ctx, req)
	}
	if err := in.start(ctx, req); err != nil || !in.hasInput(ctx, 0) {
		return err
	}
	if refuses {
		return refusal
	}
	in.notify(unreadInput)
	return nil
}

// hasInput reports whether standard input is a file or a pipe with something to read. It gives an open, empty pipe up to wait.
func (in *invocation) hasInput(ctx context.Context, wait time.Duration) bool {
	file, ok := in.Stdin.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return false
	case info.Mode().IsRegular():
		offset, err := file.Seek(0, io.SeekCurrent)
		return err == nil && offset < info.Size()
	case !isPipe(info):
		return false
	case info.Mode()&os.ModeSocket != 0:
		wait = 0 // Node.js leaves an idle one to every program that it starts
	}
	for deadline := time.Now().Add(wait); ; time.Sleep(10 * time.Millisecond) {
		timedOut := ctx.Err() != nil || !time.Now().Before(deadline)
		if hasData, open := peekPipe(file); hasData || !open || timedOut {
			return hasData
		}
	}
}
