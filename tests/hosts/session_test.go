package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// plugin is the plugin's name in its marketplace.
const plugin = "claude-council@claude-council"

// host is one program's way of being set up and started, and its spelling of the tools.
type host interface {
	fmt.Stringer
	// install points the host at the scripted model, and installs the plugin.
	install(s *session, modelURL, source string)
	// headless is the command line for one turn, with the approvals that docs/hosts.md names.
	headless(s *session, prompt string) []string

	shell(command string) fakevendor.Call
	read(path string) fakevendor.Call
	write(path, content string) fakevendor.Call
	// loadSkill takes what it needs from the list of skills in r.
	loadSkill(r fakevendor.Request, name string) fakevendor.Call
	// spawn starts a subagent in the foreground. agent and model may be empty.
	spawn(name, agent, model, message string) fakevendor.Call
}

var everyHost = []host{claude{}, copilot{}, codex{}}

// model is a scripted model. Hosts send the whole conversation each time, so it needs no state.
type model func(fakevendor.Request) fakevendor.Reply

func calls(c ...fakevendor.Call) fakevendor.Reply { return fakevendor.Reply{Calls: c} }

func says(text string) fakevendor.Reply { return fakevendor.Reply{Text: text} }

// session is a user who has installed the plugin in a host, and has a project with one commit.
type session struct {
	*sandbox.World
	host
	t *testing.T
	// dir is where the host is started.
	dir string
	// source is what the plugin was installed from.
	source string
	// pluginDir is where a host that has no version in its paths runs the plugin from.
	pluginDir string

	mu    sync.Mutex
	model model
	last  *turn
}

func open(t *testing.T, h host, from publisher) *session {
	t.Helper()
	w := sandbox.New(t)
	s := &session{World: w, host: h, t: t, dir: w.Project}
	w.Install("node", h.String())
	// Nobody who has only installed the plugin has the helper on PATH.
	s.check(os.Remove(filepath.Join(w.Bin, "council")))
	w.Write("README.md", "A project.\n")
	w.Commit()
	server := fakevendor.Start(s.answer)
	t.Cleanup(server.Close)
	s.source = from.publish(t, w, filepath.Join(filepath.Dir(w.Home), "source", "claude-council"))
	h.install(s, server.URL("host"), s.source)
	// The host would otherwise be found on PATH, and seated as a provider.
	s.check(os.Remove(filepath.Join(w.Bin, h.String())))
	return s
}

func (s *session) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// turn is one headless run of a host.
type turn struct {
	sandbox.Outcome
	// exchanges are all that the host's model was asked and answered, in subagents too.
	exchanges []exchange
}

type exchange struct {
	fakevendor.Request
	reply fakevendor.Reply
}

// mostExchanges ends a script that goes round in circles.
const mostExchanges = 60

func (s *session) answer(r fakevendor.Request) fakevendor.Reply {
	s.mu.Lock()
	m, current, asked := s.model, s.last, len(s.last.exchanges)
	s.mu.Unlock()
	reply := says("The script has run too long.")
	if asked < mostExchanges {
		reply = m(r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	current.exchanges = append(current.exchanges, exchange{r, reply})
	return reply
}

// prompt has the user say something, and returns when the host has ended. flags are the host's own.
func (s *session) prompt(m model, prompt string, flags ...string) *turn {
	s.t.Helper()
	return s.converse(m, s.Command(sandbox.Tool(s.t, s.String()), append(s.headless(s, prompt), flags...)...))
}

// converse runs a command that starts the host, whose model is m.
func (s *session) converse(m model, cmd *exec.Cmd) *turn {
	s.t.Helper()
	current := new(turn)
	s.mu.Lock()
	s.model, s.last = m, current
	s.mu.Unlock()
	cmd.Dir = s.dir
	current.Outcome = s.Finish(cmd)
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.t.Log(current.transcript())
		}
	})
	if current.Exit != 0 || len(current.exchanges) == 0 {
		s.t.Fatalf("%s exited %d after %d model calls", s.host, current.Exit, len(current.exchanges))
	}
	s.check(sandbox.Audit(filepath.Dir(s.Home)))
	return current
}

func (t *turn) transcript() string {
	var b strings.Builder
	for _, e := range t.exchanges {
		fmt.Fprintf(&b, "--- %s was shown:\n%.3000s\n--- and answered: %q %+v\n", e.Model, lastResult(e.Request), e.reply.Text, e.reply.Calls)
	}
	return fmt.Sprintf("%s--- stdout:\n%.3000s\n--- stderr:\n%.6000s", &b, t.Stdout, t.Stderr)
}

// lastResult is what the latest tool call returned, or "".
func lastResult(r fakevendor.Request) string {
	if len(r.ToolResults) == 0 {
		return ""
	}
	return r.ToolResults[len(r.ToolResults)-1]
}
