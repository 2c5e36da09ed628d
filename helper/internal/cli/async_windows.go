package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached outlives the console, and its Ctrl-C.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
