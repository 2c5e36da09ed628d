package e2e

import (
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

func TestCompletionInEachShell(t *testing.T) {
	t.Parallel()
	// Each script completes the line in $1, and prints the offers.
	shells := map[string]string{
		"bash": `eval "$(council completion bash)"; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _council; printf '%s\n' "${COMPREPLY[@]}"`,
		"zsh":  `eval "$(council completion zsh)"; compadd() { print -l -- ${(P)2}; }; words=(${=1}); CURRENT=$#words; $_comps[council]`,
		"fish": `council completion fish | source; complete --do-complete $argv[-1]`,
	}
	lines := map[string]string{
		"council rev":                   "review",
		"council ask why --dry":         "--dry-run",
		"council result --format sa":    "sarif",
		"council next la":               "last",
		"council ask --roles devil,sim": "devil,simplicity",
		"council vote -m perp":          "perplexity",
	}
	for shell, script := range shells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w := sandbox.New(t)
			if shell != "bash" {
				w.Install(shell)
			}
			for line, want := range lines {
				if got := strings.TrimSpace(w.Must(shell, "-c", script, shell, line)); got != want {
					t.Errorf("%q offers %q, not %q", line, got, want)
				}
			}
		})
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	names := strings.Fields(w.Must("council", "complete", "--", ""))
	if len(names) < 15 {
		t.Fatalf("the commands are only %q", names)
	}
	for _, name := range names {
		if help := w.Must("council", name, "--help"); !strings.Contains(help, "Examples:\n  council "+name) {
			t.Errorf("%s has no example:\n%s", name, help)
		}
	}
}
