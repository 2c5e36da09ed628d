package live

import (
	"os"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

func inForeground(terminal *os.File) bool { return term.IsTerminal(int(terminal.Fd())) }

// Raise does what the key would have done without the view.
func (e Exit) Raise() {
	if e == Interrupt {
		_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
	}
}
