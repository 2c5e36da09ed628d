//go:build unix

package agentcli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"claude-council/helper/internal/provider"
)

func TestMegabytesArriveWholeAndNeverAsArguments(t *testing.T) {
	context := strings.Repeat("/cost é\u2028", 300_000)
	for _, cli := range All() {
		f := newFake(t, cli.Name, `{ cat; for arg; do [ -f "$arg" ] && cat "$arg"; done; } >"$FAKE/got"`)
		_, _ = f.ask(provider.Request{Prompt: provider.Prompt{Context: context}})
		got := strings.ReplaceAll(f.file("got"), `\u2028`, "\u2028")
		if !strings.Contains(got, "below.\n\n"+context) && !strings.Contains(got, `below.\n\n`+context) || len(f.args()) > 2000 {
			t.Errorf("%s got %d bytes, and %d of arguments", cli.Name, len(got), len(f.args()))
		}
		if left, _ := os.ReadDir(f.cfg.Env.Get("TMPDIR")); len(left) > 0 {
			t.Errorf("%s left %s behind", cli.Name, left[0].Name())
		}
	}
}

func TestGeminiIsNotGivenMoreThanItReads(t *testing.T) {
	f := newFake(t, "gemini-cli", "")
	_, failure := f.ask(provider.Request{Prompt: provider.Prompt{Context: strings.Repeat("@", 5<<20)}})
	if failure == nil || failure.Kind != provider.TooLarge || f.calls() != 0 {
		t.Errorf("failure = %v after %d calls", failure, f.calls())
	}
}

func TestArgumentsHoldEachCLIToItsLevel(t *testing.T) {
	for _, c := range []struct {
		cli    string
		access provider.Access
		want   []string
	}{
		{"codex", provider.NoAccess, []string{"--skip-git-repo-check", "-s read-only", "--disable shell_tool"}},
		{"codex", provider.ReadAccess, []string{"-s read-only", "--ignore-rules"}},
		{"codex", provider.WriteAccess, []string{"-s workspace-write", "-c sandbox_workspace_write.exclude_slash_tmp=true"}},
		{"claude", provider.NoAccess, []string{"--safe-mode --restricted", "--tools "}},
		{"claude", provider.ReadAccess, []string{"--permission-mode dontAsk --tools Read,Grep,Glob"}},
		{"copilot", provider.NoAccess, []string{"--available-tools=none"}},
		{"gemini-cli", provider.NoAccess, []string{"--policy policy.toml"}},
		{"grok-cli", provider.NoAccess, []string{"--verbatim", "--no-plan", "--tools read_file --disallowed-tools read_file,search_tool,use_tool,Agent"}},
		{"kimi-cli", provider.ReadAccess, []string{"--agent-file"}},
		{"antigravity", provider.NoAccess, []string{"--sandbox --disable-slash-commands"}},
	} {
		f := newFake(t, c.cli, "")
		_, _ = f.ask(provider.Request{Access: c.access})
		for _, want := range c.want {
			if !strings.Contains(f.args(), " "+want+" ") {
				t.Errorf("%s with access %q lacks %q:%s", c.cli, c.access, want, f.args())
			}
		}
		for _, never := range []string{"danger", "yolo", "bypass", "allow-all", "always-approve", " -m ", " --model "} {
			if strings.Contains(f.args(), never) {
				t.Errorf("%s has %q:%s", c.cli, never, f.args())
			}
		}
	}
}

func TestWhatCannotBeEnforcedOrPassedIsRefused(t *testing.T) {
	for name, req := range map[string]provider.Request{"antigravity": {Access: provider.ReadAccess}, "codex": {Model: "--oss"}, "claude": {Effort: "a&b"}} {
		f := newFake(t, name, "")
		if _, failure := f.ask(req); failure == nil || f.calls() != 0 {
			t.Errorf("%s: failure = %v after %d calls", name, failure, f.calls())
		}
	}
}

func TestNoiseAndOddShapesDoNotCostTheAnswer(t *testing.T) {
	long := strings.Repeat("x", 200_000) + "\u2028\u0085end"
	f := newFake(t, "kimi-cli", `echo 'A new version is out!'; echo '{"role":7}'; echo '{broken'; echo 'a warning' >&2
echo '{"role":"assistant","content":"Let me look.","tool_calls":[{}]}'
printf '%s\r\n' '{"role":"assistant","content":[{"type":"think","text":"hm"},{"type":"text","text":"`+long+`"}]}'
printf '{"role":"meta","type":"session.resume_hint"}'`)
	if reply, failure := f.ask(provider.Request{}); failure != nil || reply.Text != long {
		t.Errorf("got %d bytes and %v", len(reply.Text), failure)
	}
}

func TestTextWithoutTheMarkerIsKeptButFails(t *testing.T) {
	f := newFake(t, "codex", `echo '{"type":"item.completed","item":{"type":"agent_message","text":"Half"}}'`)
	if reply, failure := f.ask(provider.Request{}); failure == nil || reply.Text != "Half" {
		t.Errorf("got %q and %v", reply.Text, failure)
	}
}

func TestAntigravityAsDocumented(t *testing.T) {
	for result, want := range map[string]provider.Kind{
		`"status":"SUCCESS","response":"Yes."`:                   "",
		`"status":"SUCCESS","response":"","denied_actions":[{}]`: provider.Empty,
		`"status":"ERROR","error":"invalid model selection"`:     provider.Model,
	} {
		reply, failure := newFake(t, "antigravity", `echo '{"event":"result","result":{`+result+`}}'`).ask(provider.Request{})
		if (failure == nil) != (want == "") || failure != nil && failure.Kind != want || !strings.Contains(reply.Notes[0], "documentation only") {
			t.Errorf("%s: %+v, %v", result, reply, failure)
		}
	}
}

func TestAnOptionalSettingThatIsUnknownIsDropped(t *testing.T) {
	const refusing = `case "$*" in *" $UNKNOWN "*) echo "Error: Unknown feature flag: $UNKNOWN" >&2; exit 1; esac; ` + codexAnswer
	f := newFake(t, "codex", refusing, "UNKNOWN=apps")
	if reply, failure := f.ask(provider.Request{}); failure != nil || f.calls() != 2 || !strings.Contains(reply.Notes[0], "no apps") {
		t.Errorf("%+v, %v after %d calls", reply, failure, f.calls())
	}
	f = newFake(t, "codex", refusing, "UNKNOWN=shell_tool")
	if _, failure := f.ask(provider.Request{}); failure == nil || f.calls() != 1 || !strings.Contains(failure.Help, "too old") {
		t.Errorf("a setting that the level rests on: %v after %d calls", failure, f.calls())
	}
}

func TestConfiguredModel(t *testing.T) {
	for _, c := range []struct{ cli, file, content, want string }{
		{"codex", ".codex/config.toml", "\ufeffnote = '''\r\nmodel = \"no\"\r\n'''\r\n# [x]\r\nmodel = 'gpt-a'\r\n[p]\r\nmodel = 'no'", "gpt-a"},
		{"codex", ".codex/config.toml", "model = [broken", ""},
		{"claude", ".claude/settings.json", `{"model":"opus"}`, "opus"},
		{"gemini-cli", ".gemini/settings.json", `{"model":{"name":"gemini-a"}}`, "gemini-a"},
		{"grok-cli", ".grok/config.toml", "[models] # mine\ndefault = 'grok-a'", "grok-a"},
		{"kimi-cli", ".kimi-code/config.toml", "default_model = 'k'\n[models.k]\nmodel = 'kimi-a'", "kimi-a"},
		{"antigravity", ".gemini/antigravity-cli/settings.json", `{"model":7}`, ""},
	} {
		f := newFake(t, c.cli, "")
		if f.configure(c.file, c.content); f.Model() != c.want {
			t.Errorf("%s reads %q as %q", c.cli, c.content, f.Model())
		}
	}
}

func TestASeatGetsOnlyItsOwnKeysAndNoMarkers(t *testing.T) {
	kept := []string{"OPENAI_API_KEY=1", "GATEWAY_TOKEN=2", "HTTPS_PROXY=3", "NPM_TOKEN=4"}
	dropped := []string{"ANTHROPIC_API_KEY=1", "COUNCIL_OPENAI_API_KEY=2", "GITHUB_TOKEN=3", "CLAUDECODE=1", "CODEX_THREAD_ID=4", "COPILOT_ALLOW_ALL=true"}
	f := newFake(t, "codex", `env >"$FAKE/env"`, append(append(kept, dropped...), "COUNCIL_CLI_PASS_ENV=NPM_TOKEN")...)
	f.configure(".codex/config.toml", "[model_providers.mine]\nenv_key = 'GATEWAY_TOKEN'")
	_, _ = f.ask(provider.Request{})
	has := func(entry string) bool { return strings.Contains("\n"+f.file("env"), "\n"+entry+"\n") }
	for _, entry := range append(kept, "COUNCIL_SEAT=1") {
		if !has(entry) {
			t.Errorf("%s is missing", entry)
		}
	}
	for _, entry := range dropped {
		if has(entry) {
			t.Errorf("%s was passed on", entry)
		}
	}
}

func TestSilence(t *testing.T) {
	const tool = `echo '{"type":"item.started","item":{"type":"command_execution"}}'`
	for _, c := range []struct {
		name, script string
		answers      bool
		transient    bool
	}{{"before any tool", ":", false, true}, {"after a tool", tool, false, false}, {"after the answer", codexAnswer, true, false}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFake(t, "codex", c.script+"; sleep 600")
			f.silence = 3 * time.Second
			reply, failure := f.ask(provider.Request{})
			if c.answers && (failure != nil || reply.Text != "Done." || len(reply.Notes) != 1) ||
				!c.answers && (failure == nil || failure.Kind != provider.Stall || failure.Transient != c.transient) {
				t.Errorf("%+v, %+v", reply, failure)
			}
		})
	}
}

func TestASandboxWithoutNetworkIsNamedAtOnce(t *testing.T) {
	f := newFake(t, "codex", `echo '{"type":"error","message":"Reconnecting... waiting for network"}'; sleep 600`, "CODEX_SANDBOX_NETWORK_DISABLED=1")
	if _, failure := f.ask(provider.Request{}); failure == nil || failure.Kind != provider.Network || !strings.Contains(failure.Help, "sandbox") {
		t.Errorf("failure = %+v", failure)
	}
}

func running(pid string) bool {
	if runtime.GOOS == "linux" {
		stat, err := os.ReadFile(filepath.Join("/proc", pid, "stat"))
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
	return exec.Command("kill", "-0", pid).Run() == nil
}

func TestCancellingEndsTheWholeTree(t *testing.T) {
	// It never reads its prompt, ignores TERM, and has a child that leaves its group where it can.
	f := newFake(t, "codex", `trap '' TERM; sleep 600 & child=$!; $(command -v setsid) sleep 600 & echo $$ $child $! >"$FAKE/pids"; wait`)
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := f.Ask(ctx, provider.Request{Prompt: provider.Prompt{Context: strings.Repeat("x", 1<<20)}})
		result <- err
	}()
	eventually(t, "it has started", func() bool { return f.file("pids") != "" })
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
	for pid := range strings.FieldsSeq(f.file("pids")) {
		eventually(t, pid+" is gone", func() bool { return !running(pid) })
	}
}

func TestNoChildOutlivesAnAnswer(t *testing.T) {
	f := newFake(t, "codex", `sleep 600 >/dev/null 2>&1 & echo $! >"$FAKE/pid"; `+codexAnswer)
	if _, failure := f.ask(provider.Request{}); failure != nil {
		t.Fatal(failure)
	}
	eventually(t, "the child is gone", func() bool { return !running(strings.TrimSpace(f.file("pid"))) })
}
