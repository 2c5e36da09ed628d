package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/sizelimit"
)

// CodexPlan returns the last plan of a turn from Codex's log, or "" if the turn has none.
func CodexPlan(logPath, turn string) (plan string, err error) {
	log, err := os.Open(logPath)
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		var event struct {
			Type    string
			Payload struct {
				Type string
				Turn string `json:"turn_id"`
				Item block
			}
		}
		if !bytes.Contains(lines.Bytes(), []byte(`"Plan"`)) || json.Unmarshal(lines.Bytes(), &event) != nil {
			continue
		}
		if p := event.Payload; event.Type == "event_msg" && p.Type == "item_completed" && p.Turn == turn && p.Item.Type == "Plan" {
			plan = p.Item.Text
		}
	}
	return plan, lines.Err()
}

// CopilotPlan returns the plan file of a Copilot session, or "" if it has none.
func CopilotPlan(cfg *config.Config, session string) (string, error) {
	if !sessionID().MatchString(session) {
		return "", nil
	}
	home := cmp.Or(cfg.Env.Get("COPILOT_HOME"), filepath.Join(cfg.Dirs.Home, ".copilot"))
	path := filepath.Join(home, "session-state", session, "plan.md")
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err == nil && !info.Mode().IsRegular():
		// The agent makes this file, and a link would let it send any other.
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	data, err := sizelimit.ReadFile(path, maxLineBytes)
	return string(data), err
}
