package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestWrappingKeepsHyphenatedWordsWhole(t *testing.T) {
	const address = "https://example.com/a-b"
	line := "Add --no-auto-context or --budget 2 for gpt-6.2-sol, as " + ansi.SetHyperlink(address) + "this" + ansi.ResetHyperlink() + " says."
	for width := len("--no-auto-context") + 1; width < 80; width++ {
		lines := wrapLine(line, width)
		wrapped := strings.Join(lines, "\n")
		if !slices.Equal(strings.Fields(ansi.Strip(wrapped)), strings.Fields(ansi.Strip(line))) || slices.Contains(lines, "") || !strings.Contains(wrapped, address) {
			t.Errorf("at width %d: %q", width, lines)
		}
	}
}
