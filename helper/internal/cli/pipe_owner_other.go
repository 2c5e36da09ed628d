//go:build !linux

package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// inspectCaller asks macOS's lsof, which gives each end of a pipe a device number of its own. It fails on other systems.
func inspectCaller(ctx context.Context, _ os.FileInfo, pid int) (held callersHold, err error) {
	const lsof = "/usr/sbin/lsof"
	own, _ := exec.CommandContext(ctx, lsof, "-nP", "-Fd", "-a", "-d0", "-p", strconv.Itoa(os.Getpid())).Output()
	_, device, found := strings.Cut(string(own), "\nd")
	if !found {
		return held, errors.New("lsof does not know the pipe")
	}
	listing, err := exec.CommandContext(ctx, lsof, "-nP", "-Fcfd", "-p", strconv.Itoa(pid)).Output()
	_, program, _ := strings.Cut(string(listing), "\nc")
	held.program, _, _ = strings.Cut(program, "\n")
	held.asStdin, held.elsewhere = strings.Contains(string(listing), "\nf0\nd"+device), strings.Contains(string(listing), "\nd"+device)
	return held, err
}
