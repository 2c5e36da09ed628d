package clis

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func (tr *trial) cancelled(t *testing.T) {
	tr.leavesNoProcess(t, func(*exec.Cmd) { tr.Must("council", "result", "cancel", "last") })
}

func (tr *trial) helperKilled(t *testing.T) {
	tr.leavesNoProcess(t, func(helper *exec.Cmd) { _ = helper.Process.Kill() })
}

// leavesNoProcess ends a run while the CLI waits for its model.
func (tr *trial) leavesNoProcess(t *testing.T, end func(helper *exec.Cmd)) {
	if runtime.GOOS != "linux" {
		t.Skip("it looks for processes in /proc")
	}
	earlier := len(tr.server.Requests())
	helper := tr.Command("council", "ask", "--providers", tr.provider, "PART:stalled")
	if err := helper.Start(); err != nil {
		t.Fatal(err)
	}
	waiting := sandbox.Eventually(func() bool {
		return slices.ContainsFunc(tr.server.Requests()[earlier:], func(r fakevendor.Request) bool { return part(r) == "stalled" })
	})
	if running := tr.processes(); !waiting || len(running) < 2 {
		t.Fatalf("the CLI is not waiting for its model; running: %q", running)
	}
	end(helper)
	_ = helper.Wait()
	if !sandbox.Eventually(func() bool { return len(tr.processes()) == 0 }) {
		t.Errorf("still running: %q", tr.processes())
	}
}

// processes are the command lines of all that runs in the trial's world, whose TMPDIR is its own.
func (tr *trial) processes() (running []string) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		if environ, _ := os.ReadFile(dir + "/environ"); bytes.Contains(environ, []byte("TMPDIR="+tr.Env["TMPDIR"])) {
			command, _ := os.ReadFile(dir + "/cmdline")
			running = append(running, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return running
}
