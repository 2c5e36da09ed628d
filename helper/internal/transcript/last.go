package transcript

import (
	"bufio"
	"os"
)

// CopilotsLastMessage returns what Copilot's agent said after its last tool call, which Copilot does not tell a stop hook.
func CopilotsLastMessage(logPath string) (message string) {
	log, err := os.Open(logPath)
	if err != nil {
		return ""
	}
	defer func() { _ = log.Close() }()
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		if e := parseCopilot(lines.Bytes()); e.kind != 0 {
			message = e.text
		}
	}
	return message
}
