//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// keenHost loads second-opinion whenever it hears "council:" or "opinion".
const keenHost = `#!/bin/sh
skill=../plugin/skills/second-opinion/SKILL.md
[ "$1" != exec ] || skill=.agents/skills/second-opinion/SKILL.md
case "$*" in
*council:* | *opinion*) while IFS= read -r line; do echo "$line"; done <"$skill" ;;
*) echo "I answered it myself." ;;
esac
`

func withHost(t *testing.T, name, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
}

func TestHitsMissesAndFalseAlarmsAreToldApart(t *testing.T) {
	for _, name := range []string{"claude", "copilot", "codex"} {
		withHost(t, name, keenHost)
		var out strings.Builder
		if err := check(t.Context(), &out, "../../..", name, ""); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{
			`want none, got second-opinion: "What's your opinion of Tailwind\?"`,
			`want council-this, got none: "council this: should we raise prices\?"`,
			`want codex-council, got second-opinion`,
			name + ` loaded the right skill for 8 of 53 prompts, and none for 27 of 29 near misses`,
		} {
			if !regexp.MustCompile(want).MatchString(out.String()) {
				t.Errorf("no %s in:\n%s", want, &out)
			}
		}
		if strings.Contains(out.String(), "Get a second opinion") {
			t.Errorf("a hit is listed as a miss:\n%s", &out)
		}
	}
}

func TestAHostThatFailsGetsNoScore(t *testing.T) {
	withHost(t, "claude", "#!/bin/sh\necho 'Please log in' >&2\nexit 1\n")
	var out strings.Builder
	err := check(t.Context(), &out, "../../..", "claude", "none")
	if err == nil || !strings.Contains(err.Error(), "Please log in") || out.Len() > 0 {
		t.Errorf("error %v, output %q", err, &out)
	}
}
