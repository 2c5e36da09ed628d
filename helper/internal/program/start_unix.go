//go:build unix

package program

import (
	"context"
	"os/exec"
)

// Command prepares a program, so that it gets args as they are.
func Command(path string, args ...string) *exec.Cmd { return exec.Command(path, args...) }

// Shell prepares a command line for the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
