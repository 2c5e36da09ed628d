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
	for _, want := range []string{"no model is asked", "3 of 3 seats answered, from 3 vendors", "**Divergence**: anthropic prefers"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
	if n := strings.Count(string(out), "(sample answer)"); n != 4 {
		t.Errorf("%d of the 4 texts are labelled as samples", n)
	}
}
