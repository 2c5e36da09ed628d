package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// standIns are for the programs that the examples pipe from or name as seats.
var standIns = map[string]string{
	"go":      "echo FAIL",
	"kubectl": "echo 'panic: out of memory'",
	"gh":      "git diff",
	"jq":      "cat",
	"edit":    `echo '[{"id": "risks", "label": "Risks", "instruction": ["Find the risks."]}]' >"$1"; echo 'A queue.' >"$2"`,
}

// project is a user's, with every file and provider that the examples name.
func project(t *testing.T) (*sandbox.World, *fakevendor.Server) {
	t.Helper()
	w := sandbox.New(t)
	vendors := w.Vendors(oblige, "openai", "gemini", "grok", "codex", "claude", "copilot", "grok-cli")
	for _, cli := range []string{"CODEX", "CLAUDE", "COPILOT", "GROK_CLI"} {
		w.Env["COUNCIL_"+cli+"_KIND"], w.Env["COUNCIL_"+cli+"_PRICE"] = "openai", "1/1"
	}
	for name, script := range standIns {
		if err := os.WriteFile(filepath.Join(w.Bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	w.Env["EDITOR"] = "edit"
	for name := range strings.FieldsSeq("schema.sql plan.md PLAN.md trace.txt docs/rfc.md src/db.go src/billing/ledger.go migrations/1.sql") {
		w.Write(name, "as it was\n")
	}
	w.Write(".council.yaml", "verbosity: brief\n")
	w.Commit()
	w.Must("sh", "-ec", `echo mended >>schema.sql; git commit -qam "Fix a regression from $(git rev-parse HEAD)"
		git update-ref refs/remotes/origin/main HEAD; git checkout -q -b work
		echo committed >>src/db.go; git commit -qam work; echo uncommitted >>src/db.go`)
	return w, vendors
}

// openMergeRequest makes the project's branch merge request 42 on a mock forge.
func openMergeRequest(t *testing.T, w *sandbox.World) {
	t.Helper()
	forge := fakeforge.Start(t, fakeforge.GitLab)
	w.Env["GITLAB_HOST"], w.Env["GITLAB_TOKEN"] = forge.URL, fakeforge.MaintainerToken
	w.Must("git", "remote", "add", "upstream", forge.CloneURL())
	w.Must("git", "push", "-q", "upstream", "origin/main:refs/heads/"+fakeforge.Base, "HEAD:refs/heads/"+fakeforge.Head)
}

// A page's examples run in order, in one project, and each has to succeed.
func TestTheExamplesRun(t *testing.T) {
	t.Parallel()
	ours := regexp.MustCompile(`(?m)(^|[(|] ?|scripts/)council [a-z]`)
	local := strings.NewReplacer("/path/to/claude-council/", "", "scripts/council", sandbox.Root()+"/scripts/council", "…", sandbox.KeyPrefix+"example")
	for _, p := range pages(t, manualPages...) {
		t.Run(p.path, func(t *testing.T) {
			t.Parallel()
			var w *sandbox.World
			for _, block := range p.blocks("sh") {
				// Scripts to be saved, such as the pre-push hook, and the unpacking of a release have tests of their own.
				if !ours.MatchString(block) || strings.HasPrefix(block, "#!") || strings.Contains(block, ".tar.gz") {
					continue
				}
				if w == nil {
					var vendors *fakevendor.Server
					w, vendors = project(t)
					w.Must("council", "ask", "An earlier question?")
					w.Env["FAKE_URL"] = vendors.URL("example")
				}
				if strings.Contains(block, "review 42") && w.Env["GITLAB_HOST"] == "" {
					openMergeRequest(t, w)
				}
				script := regexp.MustCompile(`https?://\S+`).ReplaceAllLiteralString(local.Replace(block), "$FAKE_URL")
				if out := w.Run("bash", "-exo", "pipefail", "-c", script); out.Exit != 0 {
					t.Errorf("exit %d\n%s", out.Exit, out.Stderr)
				}
			}
		})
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
