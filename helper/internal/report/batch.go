package report

import (
	"strings"

	"claude-council/helper/internal/program"
)

// batchCommand spells a call of council.cmd, so that cmd and PowerShell both take it.
func batchCommand(words []string) string {
	line, _ := program.BatchLine(words) // there is no better spelling to show
	if strings.HasPrefix(line, `"`) {
		// PowerShell would print a quoted path, and not run it.
		return "cmd /c call " + line
	}
	return line
}
