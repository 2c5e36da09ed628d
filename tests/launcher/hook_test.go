//go:build unix

package launcher_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	gateFile = "tmp/.claude/council-stop-gate.json"
	gateOn   = `{"enabled": true}`
)

// newHost is a checkout with the hooks, whose project is tmp. No file of the plugin is executable.
func newHost(t *testing.T) checkout {
	c := newCheckout(t)
	c.write("plugin/scripts/hook", string(must(os.ReadFile("../../scripts/hook"))))
	c.link(must(exec.LookPath("tr")), "bin/tr")
	for _, name := range []string{launcher, "plugin/scripts/hook"} {
		c.create(name, func(path string) error { return os.Chmod(path, 0o644) })
	}
	return c
}

// fire runs an event's command of hooks/hooks.json as Claude Code does.
func (c checkout) fire(event string, env ...string) outcome {
	var wiring struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := json.Unmarshal(must(os.ReadFile("../../hooks/hooks.json")), &wiring); err != nil {
		c.t.Fatal(err)
	}
	env = append([]string{"CLAUDE_PLUGIN_ROOT=" + c.path("plugin"), "CLAUDE_PROJECT_DIR=" + c.path("tmp")}, env...)
	return c.run("bin/sh", env, "-c", wiring.Hooks[event][0].Hooks[0].Command)
}

// helper makes a stand-in for the helper, and returns the variable that names it.
func (c checkout) helper(script string) string {
	c.write("helper", "#!/bin/sh\n"+script+"\n")
	return "COUNCIL_BIN=" + c.path("helper")
}

func TestAnIdleHookStartsNothing(t *testing.T) {
	c := newHost(t)
	loud := c.helper("echo started")
	c.write("tmp/.council/runs/finished/tasks/a.prompt.md", "")
	c.write("tmp/.council/runs/finished/done", "")
	copilot := []string{loud, "COPILOT_PLUGIN_ROOT=x", "PLUGIN_ROOT=x"}
	codex := []string{loud, "CLAUDE_PROJECT_DIR=", "PLUGIN_ROOT=x"}
	for _, file := range []string{"", "{\r\n  \"enabled\" :\tfalse\r\n}"} {
		if file != "" {
			c.write(gateFile, file)
		}
		for _, event := range []string{"SessionStart", "PreToolUse", "PostToolUse", "Stop", "SubagentStop"} {
			for _, env := range [][]string{{loud}, copilot, codex} {
				c.expect(c.fire(event, env...), outcome{})
			}
		}
	}
	c.write(gateFile, gateOn)
	c.expect(c.fire("Stop", loud, "COUNCIL_SEAT=codex"), outcome{})
}

func TestAHookWithWorkReachesTheHelper(t *testing.T) {
	c := newHost(t)
	echo := c.helper(`printf '%s ' "$@"; cat`)
	c.write(gateFile, gateOn)
	c.write("tmp/.council/runs/waiting/tasks/a.prompt.md", "")
	for event, name := range map[string]string{"SessionStart": "session-start", "PreToolUse": "plan", "PostToolUse": "post-edit", "Stop": "stop", "SubagentStop": "subagent-stop"} {
		c.expect(c.fire(event, echo), outcome{stdout: "hook " + name + " input\n"})
	}
}

func TestAHookNeverBuilds(t *testing.T) {
	c := newHost(t)
	c.expect(c.run("bin/sh", nil, c.path(launcher), "hook", "stop"), outcome{})
	c.write(gateFile, gateOn)
	for member, env := range map[string][]string{"systemMessage": nil, "message": {"COPILOT_PLUGIN_ROOT=x"}} {
		var said map[string]string
		got := c.fire("Stop", env...)
		if err := json.Unmarshal([]byte(got.stdout), &said); err != nil || !strings.Contains(said[member], "the helper is not installed") || got.status != 0 {
			t.Errorf("%s: got %+v", member, got)
		}
	}
	c.expect(c.fire("PostToolUse"), outcome{})
	if got := c.fire("PreToolUse"); got.status != 0 || !strings.Contains(got.stdout, "the helper is not installed") {
		t.Errorf("before a plan: got %+v", got)
	}
	if c.builds() != "" {
		t.Error("a hook has built the helper")
	}
	c.expect(c.run("bin/sh", nil, c.path(launcher), "status"), outcome{stdout: "v1[status]input", stderr: building})
	c.expect(c.fire("Stop"), outcome{stdout: "v1[hook][stop]input\n"})
}

func TestOnlyADecisionLeavesAHookWithStatus2(t *testing.T) {
	c := newHost(t)
	c.write(gateFile, gateOn)
	byHand := func(env string) outcome {
		return c.run("bin/sh", []string{env}, c.path(launcher), "hook", "stop", "--exit-code")
	}
	for _, script := range []string{"echo panic >&2; exit 2", "kill -KILL $$", ""} {
		env := "COUNCIL_BIN=/no/\"such\\\nfile"
		if script != "" {
			env = c.helper(script)
		}
		if got := byHand(env); got.status != 0 || !json.Valid([]byte(got.stdout)) || !strings.Contains(got.stdout, "no review") {
			t.Errorf("%q: got %+v", script, got)
		}
	}
	c.expect(byHand(c.helper(`echo '{"decision":"block"}'; exit 2`)), outcome{stdout: `{"decision":"block"}` + "\n", status: 2})

	// An update can remove the plugin under a running session.
	if got := c.fire("Stop", "CLAUDE_PLUGIN_ROOT=/gone"); got.status != 0 {
		t.Errorf("without the plugin: got %+v", got)
	}
}
