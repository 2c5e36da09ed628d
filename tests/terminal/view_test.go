package terminal

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// stage is a world with three vendors, of which gemini answers only once it is released.
type stage struct {
	*sandbox.World
	server  *fakevendor.Server
	release func()
}

func newStage(t *testing.T, replies map[string]fakevendor.Reply) stage {
	t.Helper()
	t.Parallel()
	released := make(chan struct{})
	s := stage{World: sandbox.New(t), release: sync.OnceFunc(func() { close(released) })}
	s.server = s.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if r.Name == "gemini" {
			select {
			case <-released:
			case <-r.Gone:
			}
		}
		if reply, ok := replies[r.Name]; ok {
			return reply
		}
		return fakevendor.Reply{Text: "So says " + r.Name + "."}
	}, "openai=gpt-test", "anthropic=claude-test", "gemini=gemini-test")
	s.Env["COUNCIL_PROVIDERS"] = "openai,anthropic,gemini"
	return s
}

const ask = `council ask --chair none 'Tabs or spaces?'; echo "exit $?"`

// awaitRun waits until the newest run has a status, and as many calls.
func (s stage) awaitRun(t *testing.T, status string, calls int) {
	t.Helper()
	run := sandbox.Decode[struct {
		Status string
		Calls  []any
	}](t, s.Run("council", "result", "--wait", "last", "--format", "json").Stdout)
	if run.Status != status || len(run.Calls) != calls {
		t.Errorf("the run is %s with %d calls, want %s with %d", run.Status, len(run.Calls), status, calls)
	}
}

// awaitBorders waits for panels whose right edges all stand in the last column.
func awaitBorders(t *testing.T, p Pane, width int) (screen string) {
	t.Helper()
	if !sandbox.Eventually(func() bool {
		screen = p.Screen()
		for line := range strings.SplitSeq(screen, "\n") {
			if strings.IndexAny(line, "╭│╰") == 0 && (ansi.StringWidth(line) != width || !regexp.MustCompile(`[╮│╯]$`).MatchString(line)) {
				return false
			}
		}
		return strings.Contains(screen, "╯\n esc close")
	}) {
		t.Fatalf("the panels do not fill %d columns:\n%s", width, screen)
	}
	return screen
}

func TestAnswersStreamSideBySideAndReflow(t *testing.T) {
	s := newStage(t, map[string]fakevendor.Reply{
		"openai":    {Text: "## Verdict\n\n**Tabs**, because every reader can then choose the width that suits their eyes. ", End: fakevendor.Stall},
		"anthropic": {Text: "| Kind | Bytes |\n|---|---|\n| tab | 1 |\n\n```go\nfunc main() {}\n```", Usage: fakevendor.Usage{Input: 5, Output: 77}},
	})
	p := Start(t, s.World, 150, 30)
	p.Type(`council ask --roles security,dx,devil 'Tabs or spaces?'; echo "exit $?"`)
	p.Await(`council ask +Tabs or spaces\?`, `● openai +gpt-test +Security.* querying +\d+\.\d s +~\d+ tok`, `● anthropic +claude-test .* complete .* 77 tok`,
		`● gemini +gemini-test .* querying`, `╭─ openai.*╭─ anthropic.*╭─ gemini`, `│ Verdict +│`, `│ Tabs, because`, `Kind │ Bytes`, `func main\(\) \{\}`)
	awaitBorders(t, p, 150)

	p.Resize(44, 36)
	p.Await(`^╭─ openai[^╭]*╮$`, `^╭─ anthropic[^╭]*╮$`, `│ Tabs, because every reader can then +│\n│ choose the width`, `openai .*querying`)
	awaitBorders(t, p, 44)

	for _, size := range [][2]int{{20, 8}, {3, 2}, {200, 4}, {90, 30}} {
		p.Resize(size[0], size[1])
	}
	p.Await(`╭─ openai.*╭─ anthropic.*╮$`, `suits their eyes`)
	awaitBorders(t, p, 90)

	p.Press("C-c")
	p.Await(`^exit 130`)
	s.awaitRun(t, "interrupted", 1)
	if left, _ := filepath.Glob(filepath.Join(sandbox.RunsPattern(s.Home), "*", "streams")); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

func TestWideCharactersKeepTheBordersStraight(t *testing.T) {
	s := newStage(t, map[string]fakevendor.Reply{
		"openai":    {Text: strings.Repeat("タブは読む人が幅を選べます。", 8) + "終"},
		"anthropic": {Text: strings.Repeat("🙂 café 탭 ", 20) + "\n\n| 種類 | 幅 |\n|---|---|\n| タブ | 可変 |"},
	})
	p := Start(t, s.World, 81, 30)
	p.Type(ask)
	p.Await(`終`, `タブ │ 可変`)
	if screen := awaitBorders(t, p, 81); strings.Count(screen, "選") != 8 || strings.Count(screen, "🙂") != 20 {
		t.Errorf("characters were lost:\n%s", screen)
	}
}

func TestTheResultStaysInTheScrollback(t *testing.T) {
	s := newStage(t, nil)
	p := Start(t, s.World, 100, 24)
	p.Type("echo before; " + ask)
	p.Await(`So says openai`, `esc close`)
	s.release()
	p.Await(`^exit 0`)
	want := regexp.MustCompile(`(?s)\nbefore\n.*Council ask: \d answers? to.*│ So says openai\..*│ So says gemini\..*3 of 3 seats answered`)
	if back := p.Scrollback(); !want.MatchString(back) || strings.Contains(back, "COUNCIL_DONE") || strings.Contains(back, "esc close") {
		t.Errorf("the scrollback is:\n%s", back)
	}
	if report := regexp.MustCompile(`Report: (.*)`).FindStringSubmatch(p.Screen("-J", "-S", "-")); report == nil {
		t.Error("the report is not named")
	} else if _, err := os.Stat(strings.TrimSpace(report[1])); err != nil {
		t.Errorf("the report's path cannot be copied: %v", err)
	}
	p.Type("stty -a | grep -o -- ' icanon'")
	p.Await(`^ icanon`)
}

func TestEveryStateHasItsWord(t *testing.T) {
	s := newStage(t, map[string]fakevendor.Reply{"anthropic": {Status: 401, Text: "the key is wrong"}, "grok": {Status: 503}})
	s.Must("council", "ask", "-m", "openai", "Tabs or spaces?")
	maps.Copy(s.Env, sandbox.VendorEnv(s.server, "grok=grok-test"))
	s.Env["COUNCIL_RETRY_DELAY"], s.Env["COUNCIL_PROVIDERS"] = "20", "openai,anthropic,gemini,grok"
	p := Start(t, s.World, 160, 30)
	p.Type(ask)
	p.Await(`openai .* cached`, `anthropic .* error`, `grok .* retrying`, `gemini .* querying`, `key is\s`)
}

func TestClosingTheViewCostsNoAnswer(t *testing.T) {
	for _, key := range []string{"Escape", "C-d"} {
		t.Run(key, func(t *testing.T) {
			s := newStage(t, nil)
			p := Start(t, s.World, 100, 50)
			// The keys come from the terminal also when the question came through a pipe.
			p.Type(`echo 'Tabs or spaces?' | council ask --chair none --stdin; echo "exit $?"`)
			p.Await(`So says openai`, `esc close`)
			p.Press(key)
			p.Await(`the run goes on`)
			s.release()
			p.Await(`^exit 0`, `gemini-test: ok in`, `│ So says gemini`)
			s.awaitRun(t, "completed", 3)
		})
	}
}

func TestABrokenViewCostsNoAnswer(t *testing.T) {
	s := newStage(t, nil)
	p := Start(t, s.World, 100, 50)
	p.Type(ask)
	p.Await(`So says openai`, `esc close`)
	s.Must("sh", "-c", "rm $HOME/.local/state/council/runs/*/*/run.json")
	p.Await(`the view has failed, and the run goes on`)
	s.release()
	p.Await(`^exit 0`, `│ So says gemini`)
	s.awaitRun(t, "completed", 3)
}

func TestARunGoesOnInTheShellsBackground(t *testing.T) {
	s := newStage(t, nil)
	p := Start(t, s.World, 100, 100)
	p.Type(`council ask --chair none 'Tabs or spaces?'`)
	p.Await(`So says openai`, `esc close`)
	p.Press("C-z")
	p.Await(`Stopped`)
	p.Type(`bg; council ask --chair none 'Or neither?' &`)
	p.Await(`council: run \S+neither`)
	s.release()
	p.AwaitWith([]string{"-S", "-"}, `(?s)3 of 3 seats answered.*3 of 3 seats answered`)
}

func TestOneSeatCanBeReadAlone(t *testing.T) {
	s := newStage(t, map[string]fakevendor.Reply{"openai": {Text: "The top.\n\n" + strings.Repeat("The middle.\n\n", 100) + "The end."}})
	p := Start(t, s.World, 100, 30)
	p.Type(ask)
	p.Await(`openai .* complete`, `The top`, `↓─╯`)
	p.Press("Tab", "End")
	p.Await(`▸ openai`, `^╭─ openai[^╭]*↑─╮$`, `The end\. +│\n╰`)
	p.Press("Up", "Up")
	p.Await(`The middle\. +│\n╰─+↓─╯`)
	p.Press("Home")
	p.Await(`╮\n│ The top`)
	p.Press("Tab")
	p.Await(`▸ anthropic`, `So says anthropic`)
	p.Press("Left", "Left")
	p.Await(`╭─ openai.*╭─ anthropic`)
}

// record keeps every byte that is written to the pane from now on. untilExit returns them once the command has ended.
func record(t *testing.T, p Pane) (untilExit func() string) {
	path := filepath.Join(t.TempDir(), "bytes")
	p.Tmux("pipe-pane", "-t", p.ID, "cat >'"+path+"'")
	exited := regexp.MustCompile(`exit \d`)
	return func() string {
		t.Helper()
		var data []byte
		if !sandbox.Eventually(func() bool { data, _ = os.ReadFile(path); return exited.Match(data) }) {
			t.Fatalf("the command never ended, in:\n%q", data)
		}
		return string(data)
	}
}

func TestAModelCannotCommandTheTerminalOrShowAKey(t *testing.T) {
	const attack = "a \x1b]2;owned\a b \x1b]52;c;b3duZWQ=\a c &#27;]2;owned&#7; d \x1b[8m " + sandbox.KeyPrefix + "openai last "
	s := newStage(t, map[string]fakevendor.Reply{"openai": {Text: attack, Pace: time.Millisecond, End: fakevendor.Stall}, "anthropic": {Text: attack}})
	p := Start(t, s.World, 200, 30)
	written := record(t, p)
	p.Type(ask)
	p.Await(`(?s)last.*last`)
	p.Press("C-c")
	for _, sequence := range []string{"\x1b]2;", "\x1b]52", "\x1b[8m", sandbox.KeyPrefix} {
		if strings.Contains(written(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}

func TestColoursFollowTheBackground(t *testing.T) {
	const onDark, onLight, onEither = "38;5;78m", "38;5;28m", "38;5;29m" // openai's green
	for name, c := range map[string]struct{ background, variables, want string }{
		"dark":        {"black", "", onDark},
		"light":       {"#ffffff", "COLORFGBG='15;0'", onLight},
		"told":        {"#ffffff", "COUNCIL_THEME=dark", onDark},
		"not asked":   {"black", "COUNCIL_NO_TTY_QUERY=1 COLORFGBG='0;15'", onLight},
		"no idea":     {"black", "COUNCIL_NO_TTY_QUERY=1 COUNCIL_THEME=pink", onEither},
		"none at all": {"black", "NO_COLOR=anything", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, map[string]fakevendor.Reply{"openai": {Text: "# Title\n\n```go\nvar x = 1\n```"}})
			p := Start(t, s.World, 100, 30)
			p.Tmux("set-option", "-w", "-t", p.ID, "window-style", "bg="+c.background)
			written := record(t, p)
			p.Type("COLORTERM= " + c.variables + " " + ask)
			p.Await(`var x = 1`)
			p.AwaitWith([]string{"-e"}, c.want+`.{0,8}● openai`)
			s.release()
			all := written()
			if colour := regexp.MustCompile(`\x1b\[[\d;]*[349]\d(;[\d;]*)?m`).FindString(all); c.want == "" && colour != "" {
				t.Errorf("there is a colour: %q", colour)
			}
			if strings.Contains(all, `COUNCIL_THEME="pink" is ignored`) != strings.Contains(c.variables, "pink") {
				t.Errorf("only a theme that does not exist should be remarked on:\n%q", all)
			}
		})
	}
}

func TestITerm2IsToldHowTheRunStands(t *testing.T) {
	const yellow, green, red, bounce, mark = "red;brightness;230\a", "green;brightness;180\a", "red;brightness;220\a", "1337;RequestAttention", "1337;SetMark"
	for name, c := range map[string]struct {
		variables string
		cancel    bool
		want      map[string]int
	}{
		"a long run":     {"LC_TERMINAL=iTerm2 COUNCIL_ATTENTION_THRESHOLD=0", false, map[string]int{yellow: 1, green: 1, bounce: 1, mark: 4}},
		"a short run":    {"LC_TERMINAL=iTerm2 COUNCIL_ATTENTION_THRESHOLD=600000", true, map[string]int{yellow: 1, red: 1, mark: 3}},
		"other terminal": {"COUNCIL_ATTENTION_THRESHOLD=0", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, nil)
			p := Start(t, s.World, 100, 30)
			written := record(t, p)
			p.Type(c.variables + " " + ask)
			p.Await(`openai .* complete`, `anthropic .* complete`)
			if c.cancel {
				s.Must("council", "result", "cancel", "last")
			} else {
				s.release()
			}
			for _, sequence := range []string{yellow, green, red, bounce, mark} {
				if n := strings.Count(written(), sequence); n != c.want[sequence] {
					t.Errorf("%q came %d times, want %d", sequence, n, c.want[sequence])
				}
			}
		})
	}
}

func TestWatchAttachesToAnyRun(t *testing.T) {
	s := newStage(t, nil)
	id := strings.TrimSpace(s.Must("council", "ask", "--async", "--chair", "none", "Tabs or spaces?"))
	p := Start(t, s.World, 120, 60)
	for _, key := range []string{"Escape", "C-c"} {
		p.Type("clear; council watch")
		p.Await(`So says openai`, `gemini .* querying`)
		p.Press(key)
		p.Await(`no longer watching`)
	}
	p.Type("clear; council watch " + id + ` 2>&1 | cat`)
	p.Await(`^council: answer openai gpt-test: ok`)
	p.Press("C-c")
	p.Type("clear; council watch " + id + `; echo "exit $?"`)
	p.Await(`gemini .* querying`)
	s.release()
	p.Await(`│ So says gemini`, `^exit 0`)
	p.Type(`clear; council watch last; echo "again $?"`)
	p.Await(`Council ask: \d answers? to`, `│ So says gemini`, `^again 0`)
	s.awaitRun(t, "completed", 3)
}

func TestWatchNoticesThatTheRunHasDied(t *testing.T) {
	s := newStage(t, nil)
	helper := s.Command("council", "ask", "Tabs or spaces?")
	if err := helper.Start(); err != nil {
		t.Fatal(err)
	}
	sandbox.Eventually(func() bool { return len(s.server.Requests()) == 3 })
	p := Start(t, s.World, 120, 60)
	p.Type("council watch")
	p.Await(`gemini .* querying`)
	_ = helper.Process.Kill()
	_ = helper.Wait()
	p.Await(`Council ask: interrupted`, `council next`)
}
