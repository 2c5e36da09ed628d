package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

func TestDemoShowsLabelledSamples(t *testing.T) {
	t.Parallel()
	// The script needs Go, and itself gives the helper an environment built from nothing.
	out, err := exec.CommandContext(t.Context(), filepath.Join(sandbox.Root(), "scripts", "demo")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"no model is asked", "3 of 3 seats answered, from 3 vendors", "anthropic would make UUIDv7", "gpt-sample", "claude-sample", "gemini-sample"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
