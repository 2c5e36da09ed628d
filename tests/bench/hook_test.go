//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// hookCommand is an event's command of hooks/hooks.json, run as Claude Code runs it.
func hookCommand(t *testing.T, w *sandbox.World, event string) func() *exec.Cmd {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(sandbox.Root(), "hooks", "hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	wiring := sandbox.Decode[struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}](t, string(data))
	w.Env["CLAUDE_PLUGIN_ROOT"], w.Env["CLAUDE_PROJECT_DIR"] = sandbox.Root(), w.Project
	return func() *exec.Cmd {
		cmd := w.Command("sh", "-c", wiring.Hooks[event][0].Hooks[0].Command)
		cmd.Stdin = strings.NewReader(`{"session_id":"s1"}`)
		return cmd
	}
}

func TestHooksWithTheGateOff(t *testing.T) {
	w := sandbox.New(t)
	w.Commit()
	useLauncher(t, w)
	for _, event := range []string{"SessionStart", "PreToolUse", "PostToolUse", "Stop", "SubagentStop"} {
		atMost(t, event+" hook, no gate file: CPU", measure(t, 41, hookCommand(t, w, event)).cpuMS, 10, "ms")
	}
	w.Write(".claude/council-stop-gate.json", `{"enabled": false}`)
	atMost(t, "Stop hook, gate file that says off: CPU", measure(t, 41, hookCommand(t, w, "Stop")).cpuMS, 10, "ms")
	for i := range 200 {
		w.Write(fmt.Sprintf(".council/runs/%d/tasks/prompt", i), "")
		w.Write(fmt.Sprintf(".council/runs/%d/done", i), "")
	}
	atMost(t, "SubagentStop hook, 200 finished runs: CPU", measure(t, 41, hookCommand(t, w, "SubagentStop")).cpuMS, 10, "ms")
}

func TestHooksWithTheGateOn(t *testing.T) {
	w := sandbox.New(t)
	for i := range 5000 {
		w.Write(fmt.Sprintf("src/%d/%d.txt", i%100, i), fmt.Sprintln("file", i))
	}
	w.Commit()
	w.Must(useLauncher(t, w), "gate", "on")
	for _, event := range []string{"SessionStart", "PostToolUse", "Stop"} {
		record(event+" hook, gate on, 5,000 files, nothing to review: CPU", measure(t, 11, hookCommand(t, w, event)).cpuMS, "ms")
	}
}
