package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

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

// pipeStartWait is how long a review waits for a command such as `gh pr diff` to start
// printing. It cannot wait for ever, since some callers leave an open pipe and send nothing.
const pipeStartWait = 3 * time.Second

const unreadInput = "Standard input was not read. To attach it, add --stdin."

// startWithoutStdin starts a run that does not use standard input, and says so if something was piped in. It reads
// nothing, since the input may be meant for a loop or a git hook around the command.
func (in *invocation) startWithoutStdin(ctx context.Context, req request.Request) error {
	// With no flag that selects the change, the user probably meant the input to be reviewed, and a pass of other code would mislead.
	refuses := isReview(req) && !req.SelectsChange() && !request.Subject{Config: in.cfg}.NamesPull(ctx, req)
	refusal := fault.New(fault.BadArg, "something was piped in, and the review would leave it out").
		Hint("add --stdin to review it, or </dev/null if it is meant for another command")
	wait := time.Duration(0)
	if refuses {
		wait = pipeStartWait
	}
	if in.hasInput(ctx, wait) {
		if refuses {
			return refusal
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
	case info.Mode()&os.ModeNamedPipe == 0:
		return false
	}
	for deadline := time.Now().Add(wait); ; time.Sleep(10 * time.Millisecond) {
		timedOut := ctx.Err() != nil || !time.Now().Before(deadline)
		if hasData, open := peekPipe(file); hasData || !open || timedOut {
			return hasData
		}
	}
}
