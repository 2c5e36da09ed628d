//go:build unix

package config

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// terminalSession tells apart terminals whose variables are alike, as in one
// editor window. Without a terminal it is "".
func terminalSession() string {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return ""
	}
	_ = tty.Close()
	id, _ := unix.Getsid(0)
	return strconv.Itoa(id)
}
