package terminal

import (
	"runtime"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// zsh runs the end of a pipeline itself, and fish keeps a loop's input off its own standard input.
func TestAPipeIsToldFromALoopInOtherShells(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("there a pipe needs --stdin")
	}
	for shell, loop := range map[string]string{
		"zsh":  `seq 3 | while read -r n; do council ask --dry-run "About $n"; done`,
		"fish": `seq 3 | while read -l n; council ask --dry-run "About $n"; end`,
	} {
		w := sandbox.New(t)
		w.Install(shell)
		w.Vendors(nil, "aa")
		if out := w.Must(shell, "-c", loop); !strings.Contains(out, "\nAbout 3\n") {
			t.Errorf("a loop in %s lost its input:\n%s", shell, out)
		}
		if out := w.Must(shell, "-c", "seq 4711 4712 | council ask --dry-run Why; true"); !strings.Contains(out, "\n4712\n") {
			t.Errorf("a pipe in %s was not attached:\n%s", shell, out)
		}
	}
}
