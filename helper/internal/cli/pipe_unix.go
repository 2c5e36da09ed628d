//go:build unix

package cli

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

const errClosedPipe = unix.EPIPE

// peekPipe says whether a pipe holds data, and whether it still has a writer. It takes nothing out.
func peekPipe(pipe *os.File) (hasData, open bool) {
	polled := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLIN}}
	if _, err := unix.Poll(polled, 0); err != nil {
		return false, true
	}
	hasData = polled[0].Revents&unix.POLLIN != 0
	// The end of a socket is readable too.
	if n, _, err := unix.Recvfrom(int(pipe.Fd()), make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT); hasData && err == nil {
		return n > 0, n > 0
	}
	// macOS also calls the end of a pipe readable, and gives the bytes that wait as its size.
	if runtime.GOOS == "darwin" && hasData {
		info, err := pipe.Stat()
		hasData = err == nil && info.Size() > 0
	}
	return hasData, polled[0].Revents == 0
}
