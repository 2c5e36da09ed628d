//go:build unix

package cli

import "syscall"

// detached outlives the terminal, and a host's signal to the command's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
