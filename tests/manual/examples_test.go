package manual

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

var update = flag.Bool("update", false, "rewrite the outputs in the pages' console blocks")

// A page's blocks run in order, in one shell in the sample shop. docs/contributing.md has the rules.
func TestTheExamples(t *testing.T) {
	t.Parallel()
	for _, p := range pages(t, manualPages...) {
		t.Run(strings.TrimSuffix(filepath.Base(p.path), ".md"), func(t *testing.T) {
			t.Parallel()
			s := openTerminal(t, p)
			var revised strings.Builder
			copied := 0
			for _, b := range p.allBlocks() {
				name, isFile := strings.CutPrefix(b.note, "file ")
				switch {
				case strings.HasPrefix(b.note, "run by "):
				case isFile:
					s.w.Write(strings.Replace(name, "~", s.w.Home, 1), s.real(b.body)[1:])
				case b.language == "setup" || b.language == "sh":
					s.mustRun(b.body, b.note == "fails")
				case b.language == "console":
					revised.WriteString(p.text[copied:b.start] + s.replay(b))
					copied = b.end
				}
			}
			if text := revised.String() + p.text[copied:]; *update && text != p.text {
				if now := pages(t, p.path)[0]; now.text != p.text {
					t.Fatal("the page was edited meanwhile")
				}
				s.check(os.WriteFile(filepath.Join(sandbox.Root(), p.path), []byte(text), 0o644))
			}
		})
	}
}

// replay runs a console block, and returns it with the true outputs.
func (s *terminal) replay(b block) string {
	s.t.Helper()
	var lines []string
	examples, failed := b.examples(), false
	for i, e := range examples {
		printed := s.run(e.command())
		statusShown := i+1 < len(examples) && strings.Contains(examples[i+1].typed, "$?")
		if failed = failed || s.status != 0; s.status != 0 && b.note != "fails" && !statusShown {
			s.t.Errorf("%s\nexits with %d:\n%s", e.typed, s.status, strings.Join(printed, "\n"))
		}
		// A blank line may stand between two commands.
		shown := e.shown
		for len(shown) > 0 && shown[len(shown)-1] == "" {
			shown = shown[:len(shown)-1]
		}
		revised := revise(shown, printed)
		if !slices.Equal(revised, shown) && !*update {
			s.t.Errorf("%s\nis shown with:\n%s\n\nbut prints:\n%s\n\nscripts/update-manual rewrites it", e.typed, strings.Join(shown, "\n"), strings.Join(revised, "\n"))
		}
		lines = slices.Concat(lines, []string{e.typed}, revised, e.shown[len(shown):])
	}
	if b.note == "fails" && !failed {
		s.t.Errorf("nothing fails in:\n%s", b.body)
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestNoCommandBlockIsLeftOut(t *testing.T) {
	t.Parallel()
	command, tests := regexp.MustCompile(`(?m)^(\$ |(council|git|export|go) [a-zA-Z-]|scripts/)`), ""
	for _, p := range pages(t, "tests/*/*_test.go", "helper/*/*_test.go") {
		tests += p.text
	}
	for _, p := range pages(t, manualPages...) {
		blocks := slices.DeleteFunc(p.allBlocks(), func(b block) bool { return b.language == "setup" })
		if fences := regexp.MustCompile("(?m)^[ >]+```").FindString(regexp.MustCompile("(?ms)^````console.*?^````$|^```console.*?^```$").ReplaceAllString(p.text, "")); fences != "" {
			t.Errorf("%s: no test sees an indented block", p.path)
		}
		for _, b := range blocks {
			runner, elsewhere := strings.CutPrefix(b.note, "run by ")
			switch {
			case elsewhere:
				if !strings.Contains(tests, "func "+runner+"(") && !exists(runner) {
					t.Errorf("%s: there is no test or file %s", p.path, runner)
				}
			case strings.HasPrefix(b.note, "file "):
			case b.note != "" && b.note != "fails":
				t.Errorf("%s: unknown note %q", p.path, b.note)
			case b.language == "console" && !strings.HasPrefix(b.body, "$ "):
				t.Errorf("%s: a console block must begin with a command:\n%s", p.path, b.body)
			case b.language != "console" && b.language != "sh" && command.MatchString(b.body) && p.path != "docs/reference.md",
				slices.Contains([]string{"bash", "shell", "zsh", "fish"}, b.language):
				t.Errorf("%s: nothing runs this block:\n%s", p.path, b.body)
			}
		}
	}
}

func TestTheExampleSettingsLoad(t *testing.T) {
	t.Parallel()
	for _, p := range everyPage(t) {
		for _, block := range p.blocks("yaml") {
			// The files of GitHub Actions, GitLab CI and pre-commit have tests of their own.
			if regexp.MustCompile(`(?m)^(jobs|include|repos):`).MatchString(block) {
				continue
			}
			w := sandbox.New(t)
			w.Write(filepath.Join(w.Home, ".config", "council", "config.yaml"), block)
			if out := w.Run("council", "ask", "--dry-run", "Why?"); strings.Contains(out.Stderr, "BAD_") {
				t.Errorf("%s:\n%s%s", p.path, block, out.Stderr)
			}
		}
	}
}
