package hosts

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"claude-council/tests/sandbox"
)

// terminal is a host's interactive screen.
type terminal struct {
	*session
	socket string
}

// inTerminal starts the host in a terminal. The caller must close it.
func (s *session) inTerminal(m model, args ...string) terminal {
	s.t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		sandbox.Missing(s.t, "tmux")
	}
	s.mu.Lock()
	s.model, s.last = m, new(turn)
	s.mu.Unlock()
	s.trustProject()
	// A socket's path must be short.
	dir, err := os.MkdirTemp(scratch, "")
	s.check(err)
	term := terminal{s, filepath.Join(dir, "s")}
	term.tmux(append([]string{"new-session", "-d", "-x", "400", "-y", "60", sandbox.Tool(s.t, s.String())}, args...)...)
	return term
}

func (t terminal) tmux(args ...string) sandbox.Outcome {
	return t.Run("tmux", append([]string{"-S", t.socket}, args...)...)
}

// close kills the host's process group. After a mere hang-up, Copilot would go on writing to the home that the test removes.
func (t terminal) close() {
	if pid, err := strconv.Atoi(strings.TrimSpace(t.tmux("display-message", "-p", "#{pane_pid}").Stdout)); err == nil && pid > 1 {
		t.Run("sh", "-c", fmt.Sprintf("kill -KILL -%d", pid))
	}
	t.tmux("kill-server")
}

// enter pastes a line and sends it. Codex would take an Enter that follows fast typing for part of a paste.
func (t terminal) enter(line string) {
	t.t.Helper()
	t.tmux("set-buffer", line, ";", "paste-buffer", "-p")
	t.await(line)
	t.tmux("send-keys", "Enter")
}

// await returns the screen, with single spaces between its words, once it shows a text.
func (t terminal) await(text string) (screen string) {
	t.t.Helper()
	sandbox.Eventually(func() bool {
		out := t.tmux("capture-pane", "-p", "-J", "-S", "-")
		screen = strings.Join(strings.Fields(out.Stdout+out.Stderr), " ")
		return out.Exit != 0 || strings.Contains(screen, text)
	})
	if !strings.Contains(screen, text) {
		t.t.Fatalf("the screen never showed %q:\n%s", text, screen)
	}
	return screen
}

// trustProject gives the answers that a host asks for when it is first started in a directory.
func (s *session) trustProject() {
	switch s.String() {
	case "codex":
		path := filepath.Join(s.Home, ".codex", "config.toml")
		config, err := os.ReadFile(path)
		s.check(err)
		s.Write(path, fmt.Sprintf("check_for_update_on_startup = false\n%s\n[projects.%q]\ntrust_level = \"trusted\"\n", config, s.Project))
	case "claude":
		answers, err := json.Marshal(map[string]any{"hasCompletedOnboarding": true, "projects": map[string]any{s.Project: map[string]bool{"hasTrustDialogAccepted": true}}})
		s.check(err)
		s.Write(filepath.Join(s.Home, ".claude.json"), string(answers))
	}
}
