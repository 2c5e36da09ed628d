//go:build unix

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// runChild runs this command line again with this process's own streams, until the child exits or sends an exit code.
func (in *invocation) runChild(ctx context.Context) (code int, done bool) {
	self, err := os.Executable()
	if err != nil {
		return 0, false
	}
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, false
	}
	// The child inherits its end under the same number, which cannot be one that the user's shell has passed on.
	unix.CloseOnExec(fds[0])
	connection := os.NewFile(uintptr(fds[0]), "child")
	defer func() { _ = connection.Close() }()
	child := exec.Command(self, append([]string{fmt.Sprintf("%s%d,%d", childArg, fds[1], in.caller)}, in.Args...)...)
	child.Env, child.Stdin, child.Stdout, child.Stderr = in.Environ, os.Stdin, os.Stdout, os.Stderr
	// In a process group of its own, the child survives when the host kills the parent's group.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err = child.Start()
	_ = unix.Close(fds[1])
	if err != nil {
		return 0, false
	}
	defer context.AfterFunc(ctx, func() {
		if stopped, ok := errors.AsType[signalled](context.Cause(ctx)); ok {
			_ = child.Process.Signal(stopped.Signal)
		}
	})()

	var sent [1]byte
	if n, _ := connection.Read(sent[:]); n == 1 {
		return int(sent[0]), true
	}
	_ = child.Wait()
	if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), true
	}
	return child.ProcessState.ExitCode(), true
}

// connectToParent opens the inherited connection. This process then dies with its parent, so that killing
// the command still stops the run, until release is called to make the parent exit with a code.
func connectToParent(descriptor string) (release func(code int)) {
	fd, _ := strconv.Atoi(descriptor)
	unix.CloseOnExec(fd)
	connection := os.NewFile(uintptr(fd), "parent")
	var released atomic.Bool
	go func() {
		_, _ = connection.Read(make([]byte, 1))
		if !released.Load() {
			_ = unix.Kill(os.Getpid(), unix.SIGKILL)
		}
	}()
	return func(code int) {
		// The host reads the standard streams to their end, so they are closed first.
		if null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0); err == nil {
			for stream := range 3 {
				_ = unix.Dup2(int(null.Fd()), stream)
			}
			_ = null.Close()
		}
		released.Store(true)
		_, _ = connection.Write([]byte{byte(code)})
	}
}

// detached lets a process outlive the terminal, and a host's signal to the command's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
