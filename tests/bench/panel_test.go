//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// instantCodex reads its prompt and answers, so that most of the cost is the helper's.
const instantCodex = `#!/bin/sh
cat >/dev/null
echo '{"type":"thread.started","thread_id":"01a2ae11-5162-7790-abcd-e06b815ff564"}
{"type":"item.completed","item":{"type":"agent_message","text":"Nothing that matters."}}
{"type":"turn.completed"}'
`

// The figures include the fake CLI unless they say otherwise, and all but the first run resume their threads.
func TestPanel(t *testing.T) {
	w := sandbox.New(t)
	w.Commit()
	if err := os.WriteFile(filepath.Join(w.Bin, "codex"), []byte(instantCodex), 0o755); err != nil {
		t.Fatal(err)
	}
	panel := func(n int, context string) func() *exec.Cmd {
		roles := make([]string, n)
		for i := range roles {
			roles[i] = fmt.Sprintf(`{"id": "role-%d", "label": "Role %[1]d", "instruction": ["Look for what the others miss."]}`, i)
		}
		return func() *exec.Cmd {
			dir, _, _ := strings.Cut(w.Must("council", "stage"), "\n")
			w.Write(dir+"/roles.json", "["+strings.Join(roles, ",")+"]")
			w.Write(dir+"/context.md", context)
			// With a quorum of all, a role that is lost fails the run.
			return w.Command("council", "panel", "--roles-file", dir+"/roles.json", "--context-file", dir+"/context.md", "--quorum", fmt.Sprint(n))
		}
	}
	const line = "OBSERVED: the worker retries a job while its first attempt runs\n"

	together, cli := measure(t, 11, panel(24, line)).cpuMS, measure(t, 41, func() *exec.Cmd { return w.Command("codex") }).cpuMS
	record("panel, 24 roles on an instant CLI: CPU", together, "ms")
	atMost(t, "panel, 24 roles: CPU without that of 24 runs of the CLI alone", together-24*cli, 150, "ms")
	large := measure(t, 5, panel(6, strings.Repeat(line, 10<<20/len(line))))
	atMost(t, "panel, a context of 10 MiB to 6 roles: peak memory", large.peakMB, 100, "MB")
	record("panel, a context of 10 MiB to 6 roles: CPU", large.cpuMS, "ms")
	many := measure(t, 3, panel(500, line))
	record("panel, 500 roles: CPU", many.cpuMS, "ms")
	record("panel, 500 roles: peak memory", many.peakMB, "MB")
}
