package terminal

import (
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// byHost runs the helper as a host's shell tool does: with its marker, and with no terminal.
func byHost(variables, command string) string {
	return "clear; CLAUDECODE=1 " + variables + " council " + command + ` </dev/null >out 2>err; echo "exit $?"`
}

func awaitPanes(t *testing.T, host Pane, n int) (panes []Pane) {
	t.Helper()
	if !sandbox.Eventually(func() bool { panes = host.Others(); return len(panes) == n }) {
		t.Fatalf("there are %d side panes, want %d", len(panes), n)
	}
	return panes
}

func TestAHostsRunOpensInASidePane(t *testing.T) {
	s := newStage(t, nil)
	host := Start(t, s.World, 200, 50)
	host.Type(byHost("COUNCIL_THEME=light", "ask --chair none 'Tabs or spaces?'"))
	pane := awaitPanes(t, host, 1)[0]
	pane.Await(`So says openai`, `gemini .* querying`)
	pane.AwaitWith([]string{"-e"}, `38;(5;28|2;0;135;0)m.{0,8}● openai`)
	if width, active := pane.Fact("pane_width"), host.Fact("pane_active"); width != "80" || active != "1" {
		t.Errorf("the pane is %s wide, and the host's pane_active is %s", width, active)
	}
	s.release()
	host.Await(`^exit 0`)
	pane.Await(`╭─ result`, `Council ask: \d answers? to`, `│ So says gemini`)
	pane.Tmux("resize-pane", "-t", pane.ID, "-x", "50")
	awaitBorders(t, pane, 50)

	// The next run takes over the pane of the finished one.
	host.Type(byHost("", "ask --chair none 'Or neither?'"))
	pane.Await(`Or neither\?`, `╭─ result`)
	awaitPanes(t, host, 1)
	pane.Press("C-d")
	awaitPanes(t, host, 0)
}

func TestClosingThePaneCostsNoAnswer(t *testing.T) {
	for name, closeIt := range map[string]func(Pane){
		"by its key": func(p Pane) { p.Press("Escape") },
		"by force":   func(p Pane) { p.Tmux("kill-pane", "-t", p.ID) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, nil)
			host := Start(t, s.World, 200, 50)
			host.Type(byHost("", "ask --chair none 'Tabs or spaces?'"))
			pane := awaitPanes(t, host, 1)[0]
			pane.Await(`gemini .* querying`)
			pid := pane.Fact("pane_pid")
			closeIt(pane)
			awaitPanes(t, host, 0)
			awaitEnd(t, s.World, pid)
			s.release()
			host.Await(`^exit 0`)
			s.awaitRun(t, "completed", 3)
		})
	}
}

func awaitEnd(t *testing.T, w *sandbox.World, pid string) {
	t.Helper()
	if !sandbox.Eventually(func() bool {
		state := strings.TrimSpace(w.Run("ps", "-o", "stat=", "-p", pid).Stdout)
		return state == "" || state[0] == 'Z'
	}) {
		t.Errorf("process %s is still there", pid)
	}
}

func TestARunHasOnePaneAcrossItsSteps(t *testing.T) {
	s := newStage(t, nil)
	host := Start(t, s.World, 200, 50)
	host.Type(byHost("", "ask -m openai,host --chair host 'Tabs or spaces?'"))
	host.Await(`^exit 0`)
	pane := awaitPanes(t, host, 1)[0]
	pane.Await(`waiting`, `So says openai`, `host .* with host`)

	s.Write("reply", "So says the subagent.")
	host.Type(`clear; CLAUDECODE=1 council reply last answer.host <reply >out 2>err; echo "replied $?"`)
	host.Await(`^replied 0`)
	pane.Await(`So says the subagent`, `Chair .* with host`)
	awaitPanes(t, host, 1)

	// Nor does it come back once it has been closed.
	pane.Press("Escape")
	awaitPanes(t, host, 0)
	host.Type(byHost("", "next last"))
	host.Await(`^exit 0`)
	if len(host.Others()) > 0 {
		t.Error("the pane came back")
	}
}

func TestABackgroundRunsPaneCanCloseItself(t *testing.T) {
	s := newStage(t, nil)
	host := Start(t, s.World, 200, 50)
	host.Type(byHost("COUNCIL_AUTO_CLOSE=1", "ask --async --chair none 'Tabs or spaces?'"))
	awaitPanes(t, host, 1)[0].Await(`gemini .* querying`)
	s.release()
	awaitPanes(t, host, 0)
	s.awaitRun(t, "completed", 3)
}

func TestNoPaneWhereNoneIsWantedOrPossible(t *testing.T) {
	s := newStage(t, nil)
	s.release()
	host := Start(t, s.World, 200, 50)
	for i, line := range []string{
		byHost("", "ask --no-pane Why?"),
		byHost("COUNCIL_NO_PANE=1", "ask Why?"),
		byHost("CLAUDECODE=", "ask Why?"),
		byHost("TMUX=$PWD/no-server,1,0", "ask Why?") + "; grep -c 'no side pane' err",
	} {
		mark := strings.Repeat("=", i+1)
		host.Type(line + "; echo " + mark)
		if screen := host.Await("^" + mark + "$"); !strings.HasPrefix(screen, "exit 0\n") || strings.Contains(screen, "\n0\n") || len(host.Others()) > 0 {
			t.Errorf("%s left %d side panes, and:\n%s", line, len(host.Others()), screen)
		}
	}
}
