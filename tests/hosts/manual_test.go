package hosts

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestTheManualsLinesInstallUpdateAndRemove(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(sandbox.Root(), "docs", "hosts.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			lines := regexp.MustCompile(`(?m)^`+h.String()+` plugin .+`).FindAllString(string(manual), -1)
			if len(lines) != 3 {
				t.Fatalf("the manual has the lines %q", lines)
			}
			s := open(t, h, fromGit)
			s.Install(h.String())
			offered := func() bool {
				turn := s.prompt(fakevendor.InTurn(says("Hello.")), "Hello.")
				return strings.Contains(shown(turn.exchanges[0].Request), "second-opinion")
			}
			if s.Must("sh", "-ec", lines[2]); offered() {
				t.Error("the plugin was not removed")
			}
			if s.Must("sh", "-ec", strings.Replace(lines[0], "SOURCE", s.source, 1)+" && "+lines[1]); !offered() {
				t.Error("the plugin was not installed")
			}
		})
	}
}
