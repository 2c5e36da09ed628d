//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// useLauncher makes the world find the helper as a user does, in the launcher's cache, and returns the launcher.
func useLauncher(t *testing.T, w *sandbox.World) string {
	t.Helper()
	delete(w.Env, "COUNCIL_BIN")
	launcher := filepath.Join(sandbox.Root(), "scripts", "council")
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	first := w.Command(launcher, "version")
	first.Env = append(first.Env, "PATH="+w.Env["PATH"]+":"+filepath.Dir(goTool), "GOPROXY=off", "GOTOOLCHAIN=local",
		"GOCACHE="+os.Getenv("GOCACHE"), "GOMODCACHE="+os.Getenv("GOMODCACHE"))
	if out := w.Finish(first); out.Exit != 0 {
		t.Fatal(out.Stderr)
	}
	return launcher
}

func TestOverhead(t *testing.T) {
	const slowest = 500 * time.Millisecond
	w := sandbox.New(t)
	w.Commit()
	w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		reply := fakevendor.Reply{Text: strings.Repeat("An answer of the usual length. ", 80)}
		if r.Name == "grok" && strings.Contains(r.Prompt, "slowly") {
			reply.Delay = slowest
		}
		return reply
	}, "openai", "anthropic", "gemini", "grok")
	launcher := useLauncher(t, w)
	ask := func(question string) func() *exec.Cmd {
		return func() *exec.Cmd { return w.Command(launcher, "ask", "--chair", "none", "--no-cache", question) }
	}

	instant := measure(t, 21, ask("UUID or BIGINT keys?"))
	atMost(t, "ask, four instant seats, launcher included: CPU", instant.cpuMS, 100, "ms")
	atMost(t, "ask, four instant seats, launcher included: peak memory", instant.peakMB, 60, "MB")
	alone := measure(t, 21, helper(w, "ask", "--chair", "none", "--no-cache", "UUID or BIGINT keys?"))
	record("ask, four instant seats, the helper alone: CPU", alone.cpuMS, "ms")
	slow := measure(t, 11, ask("UUID or BIGINT keys? Think slowly."))
	atMost(t, "ask, four seats: wall time beyond the slowest seat's", slow.wallMS-float64(slowest.Milliseconds()), 150, "ms")
}
