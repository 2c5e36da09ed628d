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

// example is the first code block under a heading of the manual.
func example(t *testing.T, heading string) string {
	t.Helper()
	_, section, found := strings.Cut(read(t, filepath.Join(sandbox.Root(), "docs", "review.md")), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("the manual has no section %q", heading)
	}
	_, code, _ := strings.Cut(strings.Split(section, "```")[1], "\n")
	return code
}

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

func TestTheWorkflowPassesActionlint(t *testing.T) {
	w := sandbox.New(t)
	w.Write("review.yml", example(t, "On pull requests"))
	w.Must(sandbox.Tool(t, "actionlint"), "-shellcheck", sandbox.Tool(t, "shellcheck"), "review.yml")
}

func TestTheWorkflowsScriptGatesAPullRequest(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal([]byte(example(t, "On pull requests")), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["review"].Steps
	w := sandbox.New(t)
	judges(w, blockOnBug)
	w.Write(filepath.Join(w.Project, "..", "council", "scripts", "council"), `exec council "$@"`)
	w.Write("a.go", "start()\n")
	w.Commit()
	summary := filepath.Join(w.Home, "summary.md")
	w.Env["BASE"], w.Env["GITHUB_STEP_SUMMARY"] = strings.TrimSpace(w.Must("git", "rev-parse", "HEAD")), summary
	for _, c := range []struct {
		code, annotation, outcome string
		exit                      int
	}{{"bug()\n", "::error file=a.go,line=1,", "block", 3}, {"fine()\n", "::notice title=", "pass", 0}} {
		w.Write("a.go", c.code)
		w.Commit()
		out := w.Run("sh", "-ec", steps[len(steps)-1].Run)
		if out.Exit != c.exit || !strings.Contains("\n"+out.Stdout, "\n"+c.annotation) || !strings.Contains(read(t, summary), "# Council review: "+c.outcome) {
			t.Errorf("%s: %+v", c.outcome, out)
		}
	}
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
