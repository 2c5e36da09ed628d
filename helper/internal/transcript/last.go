package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"time"
)

// copilotLag is how long Copilot's log may take to show a stop whose hook has started.
const copilotLag = 2 * time.Second

// CopilotsLastMessage returns what Copilot's agent said just before a stop that came after since, or "".
// Copilot tells a stop hook only where its log is.
func CopilotsLastMessage(logPath string, since time.Time) string {
	for deadline := time.Now().Add(copilotLag); ; time.Sleep(50 * time.Millisecond) {
		message, stoppedAt, err := lastStop(logPath)
		if stoppedAt.After(since) {
			return message
		}
		if err != nil || time.Now().After(deadline) {
			return ""
		}
	}
}

// lastStop finds the last stop in Copilot's log, and the message before it.
func lastStop(logPath string) (message string, at time.Time, err error) {
	log, err := os.Open(logPath)
	if err != nil {
		return "", at, err
	}
	defer func() { _ = log.Close() }()
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLineBytes)
	for latest := ""; lines.Scan(); {
		var event struct {
			Type      string
			Timestamp time.Time
		}
		line := lines.Bytes()
		if e := parseCopilot(line); e.kind != 0 {
			latest = e.text
		} else if bytes.Contains(line, []byte(`"agentStop"`)) && json.Unmarshal(line, &event) == nil && event.Type == "hook.start" {
			message, at = latest, event.Timestamp
		}
	}
	return message, at, lines.Err()
}
