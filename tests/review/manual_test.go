package review

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"claude-council/tests/sandbox"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func blockOnBug(prompt string) string {
	if strings.Contains(prompt, "+bug()") {
		return "BLOCKERS: 1\nBLOCKER: high | it calls bug | a.go\nQUOTE: bug()"
	}
	return "BLOCKERS: none"
}

// People want the review inside their own loops, where nobody can answer a question.
func TestTheSkillCanRunUnattended(t *testing.T) {
	var front struct {
		Description string
		Tools       string `yaml:"allowed-tools"`
		UserOnly    bool   `yaml:"disable-model-invocation"`
	}
	page := read(t, filepath.Join(sandbox.Root(), "skills", "council-review", "SKILL.md"))
	if err := yaml.Unmarshal([]byte(strings.Split(page, "---\n")[1]), &front); err != nil {
		t.Fatal(err)
	}
	if front.UserOnly || len(front.Description) >= 350 || !strings.Contains(front.Tools, "council run *") || strings.Contains(front.Tools, "AskUserQuestion") {
		t.Errorf("%+v", front)
	}
	w := sandbox.New(t)
	judges(w, blockOnBug)
	w.Write("PLAN.md", "Ship it.\n")
	for _, code := range []string{"a\n", "b\n", "c\n", "d\n"} {
		w.Write("PATH", code)
		w.Commit()
	}
	calls := regexp.MustCompile("`(--as [^`]+)`").FindAllStringSubmatch(page, -1)
	for _, call := range calls {
		args := append([]string{"run", "--skill-contract", "1"}, strings.Fields(call[1])...)
		if brief := w.Must("council", args...); !strings.Contains(brief, "- Outcome: ") {
			t.Errorf("%s:\n%s", call[1], brief)
		}
	}
	if len(calls) < 5 {
		t.Errorf("the skill shows %d calls", len(calls))
	}
}
