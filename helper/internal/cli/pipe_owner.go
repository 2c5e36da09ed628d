package cli

import (
	"context"
	"os"
	"slices"
	"time"
)

// isOwnPipe reports whether the pipe on standard input was made for this command, as by `git log | council ask`.
// It was not if the calling process can read it too, as a `while read` loop or a hook's script does, or if that is
// git, which feeds its hooks. Where the caller cannot be inspected, the pipe is left alone.
func isOwnPipe(ctx context.Context, pipe os.FileInfo, caller int) bool {
	// A shell closes its own copy of a pipeline's pipe just after it has started us.
	const closingTime = 300 * time.Millisecond
	for deadline := time.Now().Add(closingTime); ; time.Sleep(10 * time.Millisecond) {
		held, err := inspectCaller(ctx, pipe, caller)
		if err != nil || held.program == "git" || held.asStdin || time.Now().After(deadline) {
			return false
		}
		if !held.elsewhere {
			return true
		}
	}
}

// isShell reports whether the calling process is a shell, where a pipe is there only if someone wrote it.
func isShell(ctx context.Context, pipe os.FileInfo, caller int) bool {
	held, err := inspectCaller(ctx, pipe, caller)
	return err == nil && slices.Contains([]string{"sh", "ash", "dash", "bash", "zsh", "ksh", "fish", "tcsh", "nu", "pwsh"}, held.program)
}

// callersHold says how the calling process holds the reading end of a pipe.
type callersHold struct {
	program string
	// elsewhere is any descriptor but standard input. fish keeps the input of its loops there.
	asStdin, elsewhere bool
}
