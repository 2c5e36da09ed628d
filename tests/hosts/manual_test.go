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

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(sandbox.Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualsHeadlessCopilot(t *testing.T) {
	t.Parallel()
	s := open(t, copilot{}, fromGit)
	s.Vendors(vendorSays, "gemini", "grok")
	command := sandbox.Tool(t, "copilot") + find(readPage(t, "docs/hosts.md"), "(?s)sh\ncopilot( --agent .*?)```")
	turn := s.converse(obedient{host: copilot{}, words: "Kafka, NATS or Pulsar?"}.answer, s.Command("sh", "-ec", command))
	if run := s.lastRun(); run.Status != "completed" || !strings.Contains(turn.Stdout, presented) {
		t.Errorf("the run is %s", run.Status)
	}
}

func TestTheManualsLinesInstallUpdateAndRemove(t *testing.T) {
	manual := readPage(t, "docs/hosts.md")
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			lines := regexp.MustCompile(`(?m)^`+h.String()+` plugin .+`).FindAllString(manual, -1)
			if len(lines) != 3 {
				t.Fatalf("the manual has the lines %q", lines)
			}
			if !strings.Contains(readPage(t, "README.md"), "\n"+lines[0]+"\n") {
				t.Errorf("the README lacks %q", lines[0])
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
