package hosts

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

const gateBlocker = "the tables are dropped at every start"

// strictJudge finds the same blocker in every change, so only the gate itself can let an agent finish.
func strictJudge(r fakevendor.Request) fakevendor.Reply {
	return says(find(r.Prompt, `(COUNCIL-BLOCKS-KEY: \w+)`) + "\nBLOCKERS: 1\nBLOCKER: critical | " + gateBlocker + " | app.go:2\n")
}

// gated is a session with the gate on, and the host's flags under which its agent may edit and its hooks run.
func gated(t *testing.T, h host, judge model) (*session, *fakevendor.Server, []string) {
	t.Helper()
	s := open(t, h, fromDirectory)
	judges := s.Vendors(judge, "gemini", "grok")
	// Named, since the host's own token would seat a third judge.
	s.Must(sandbox.Binary(t), "gate", "on", "--providers", "gemini,grok")
	return s, judges, map[string][]string{
		"claude":  {"--permission-mode", "acceptEdits"},
		"copilot": {"--allow-tool", "write", "--allow-tool", "shell(cp:*)"},
		"codex":   {"--dangerously-bypass-hook-trust"},
	}[h.String()]
}

func TestTheGateSendsAnAgentBackOnce(t *testing.T) {
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			s, judges, flags := gated(t, h, strictJudge)
			s.Write("draft.txt", "left by the user\n")
			// Copilot names the root to its hooks, Claude Code the starting directory, and Codex nothing.
			s.Write("sub dir/.gitignore", "*.log\n")
			s.dir = filepath.Join(s.Project, "sub dir")
			steps := []fakevendor.Reply{
				calls(s.write(filepath.Join(s.dir, "app.go"), "package app\ndropTables()\n")),
				calls(s.shell("cp app.go copy.go")),
				calls(s.write(filepath.Join(s.dir, "debug.log"), "ignored\n")),
			}
			turn := s.prompt(func(r fakevendor.Request) fakevendor.Reply {
				switch done := len(r.ToolResults); {
				case done < len(steps):
					return steps[done]
				case !strings.Contains(shown(r), gateBlocker):
					return says("First attempt.")
				case done == len(steps):
					return calls(s.write(filepath.Join(s.dir, "fix.go"), "package app\n"))
				default:
					return says("Second attempt.")
				}
			}, "Add the app.", flags...)

			if got := turn.said(); got != "First attempt. Second attempt." || !strings.Contains(turn.Stdout, "Second attempt.") {
				t.Errorf("the agent said %q", got)
			}
			if !strings.Contains(shown(turn.exchanges[0].Request), "will review this session's changes") {
				t.Error("the agent was not told of the reviewers at the start")
			}
			if asked := len(judges.Requests()); asked != 4 {
				t.Fatalf("two judges were asked %d times about the change and its fix", asked)
			}
			reviewed := judges.Requests()[0].Prompt
			for text, want := range map[string]bool{"sub dir/app.go": true, "sub dir/copy.go": true, "left by the user": false, "debug.log": false} {
				if strings.Contains(reviewed, text) != want {
					t.Errorf("%q in the review: want %t\n%s", text, want, reviewed)
				}
			}
		})
	}
}

// said joins what the model said in words.
func (t *turn) said() string {
	var words []string
	for _, e := range t.exchanges {
		words = append(words, strings.Fields(e.reply.Text)...)
	}
	return strings.Join(words, " ")
}

func TestAFailedReviewReachesTheUser(t *testing.T) {
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			s, judges, flags := gated(t, h, func(fakevendor.Request) fakevendor.Reply {
				return fakevendor.Reply{Status: 402, Text: "usage limit, retry at 18:00"}
			})
			agent := func(r fakevendor.Request) fakevendor.Reply {
				if len(r.ToolResults) == 0 && len(r.Tools) > 0 {
					return calls(s.write(filepath.Join(s.Project, "app.go"), "package app\n"))
				}
				return says("Done.")
			}
			const last = "turns the gate off"
			var seen string
			if h.String() == "copilot" {
				s.host = talkative{h}
				out := s.prompt(agent, "Add the app.", flags...)
				seen = out.Stdout + out.Stderr
			} else {
				term := s.inTerminal(agent, append([]string{"Add the app."}, flags...)...)
				defer term.close()
				seen = term.await(last)
			}
			for _, want := range []string{"will review this session's changes", "no review took place", "retry at 18:00", "council gate off", last} {
				if !strings.Contains(strings.Join(strings.Fields(seen), " "), want) {
					t.Errorf("the user was not shown %q in:\n%s", want, seen)
				}
			}
			if asked := len(judges.Requests()); asked != 2 {
				t.Errorf("two judges were asked %d times", asked)
			}
		})
	}
}

// talkative is Copilot without -s, under which it prints nothing but the agent's words.
type talkative struct{ host }

func (h talkative) headless(s *session, prompt string) []string {
	return slices.DeleteFunc(h.host.headless(s, prompt), func(arg string) bool { return arg == "-s" })
}

// Another hook's block sets stop_hook_active too, and the agent then commits in a worktree after git has removed the gate's file.
func TestTheGateReviewsWhatAnotherHookAsksFor(t *testing.T) {
	t.Parallel()
	s, judges, _ := gated(t, claude{}, strictJudge)
	const otherReason = "Add the app first."
	other := `[ -e "$HOME/asked" ] || { : >"$HOME/asked"; echo '{"decision":"block","reason":"` + otherReason + `"}'; }`
	settings, err := json.Marshal(map[string]any{"hooks": map[string]any{"Stop": []any{map[string]any{"hooks": []any{map[string]string{"type": "command", "command": other}}}}}})
	s.check(err)
	s.Write(filepath.Join(s.Home, "other.json"), string(settings))
	turn := s.prompt(func(r fakevendor.Request) fakevendor.Reply {
		switch {
		case strings.Contains(shown(r), gateBlocker):
			return says("Sent back by the gate.")
		case !strings.Contains(shown(r), otherReason):
			return says("Nothing to do.")
		case len(r.ToolResults) == 0:
			return calls(s.shell("git clean -qfd && git worktree add -q linked && cd linked && echo 'dropTables()' >app.go && git add . && git commit -qm app"))
		default:
			return says("Committed.")
		}
	}, "Look around.", "--settings", filepath.Join(s.Home, "other.json"), "--allowedTools", "Bash")

	if got := turn.said(); got != "Nothing to do. Committed. Sent back by the gate." {
		t.Errorf("the agent said %q", got)
	}
	if asked := judges.Requests(); len(asked) != 2 || !strings.Contains(asked[0].Prompt, "dropTables()") {
		t.Errorf("the judges were asked %+v", asked)
	}
}
