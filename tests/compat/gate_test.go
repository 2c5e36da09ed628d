package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEarlierGateKeepsToChanges(t *testing.T) {
	each(t, "gate", func(t *testing.T, w world, fixture string) {
		w.unpackState(fixture, func(_, content string) string { return content })
		plan := []string{"hook", "plan", "--payload", `{"session_id":"s1","tool_input":{"plan":"Drop the tables."}}`}
		w.says(`(?s)"enabled": true,\s+"changes": true,\s+"plans": false,\s+"trusted": true`, "gate", "status", "--format", "json")
		w.says(`^$`, plan...)
		if asked := len(w.server.Requests()); asked != 0 {
			t.Errorf("the plan was sent %d times", asked)
		}
		w.says(`is on for plans and changes`, "gate", "on", "plans")
		w.says(`"permissionDecision":"deny"`, plan...)
	})
}

// The fixture is a session in mid-turn, under a gate that names no providers.
func TestAGatedSessionGoesOnAfterAnUpgrade(t *testing.T) {
	each(t, "gate", func(t *testing.T, w world, fixture string) {
		w.unpackState(fixture, func(_, content string) string { return content })
		stop := []string{"hook", "stop", "--payload", session}
		w.Write("panel/ignored.txt", "written by an edit tool\n")
		w.Write("app.go", "package app\ndropTables()\n")
		w.Must("git", "commit", "-q", "-m", "drop", "app.go")
		w.says(`"decision":"block".*Edited but not reviewed: .panel/ignored\.txt`, stop...)
		if prompt := w.server.Requests()[0].Prompt; !strings.Contains(prompt, "dropTables") || strings.Contains(prompt, "notes.txt") {
			t.Errorf("the gate asked:\n%s", prompt)
		}
		if _, err := os.Stat(filepath.Join(w.Home, ".local/state/council/gate", w.stateName(project+"|s1"))); err == nil {
			t.Error("the old copies of files are still there")
		}
		w.Must("git", "rm", "-q", gateFile)
		w.says(`(?s)is on for changes[.].*- aa .*- bb `, "gate", "status")
	})
}
