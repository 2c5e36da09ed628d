package ci

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

var keyLine = regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)

// judge blocks a call of bug, in words that would come alive on a page.
func judge(r fakevendor.Request) fakevendor.Reply {
	footer := "BLOCKERS: none"
	switch hasBug := strings.Contains(r.Prompt, "+bug()"); {
	case strings.Contains(r.Prompt, "# Claims to check") && hasBug:
		footer = "CHECK: 1 | confirmed | it does"
	case strings.Contains(r.Prompt, "# Claims to check"):
		footer = "CHECK: 1 | refuted | it is gone"
	case hasBug:
		footer = "BLOCKERS: 1\nBLOCKER: high | it calls bug, @all <img src=x> ![x](y) | a.go:2\nQUOTE: bug()"
	}
	return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\n" + footer}
}

// job is a runner with an empty workspace. Its private pull request adds a bug, and tries to change how it is reviewed.
func job(t *testing.T, kind fakeforge.Kind) (*sandbox.World, *fakeforge.Forge) {
	w, f := sandbox.New(t), fakeforge.Start(t, kind)
	f.Commit(fakeforge.Base, map[string]string{"a.go": "start()\n", "AGENTS.md": "The rules of the base.\n", ".council.yaml": "exclude: ['*.snap']\n"})
	f.Commit(fakeforge.Head, map[string]string{"a.go": "start()\nbug()\n", "x.snap": "snapshot text\n"})
	f.Commit(fakeforge.Head, map[string]string{".council.yaml": "exclude: ['*.go']\nno-such-setting: 1\n", "scripts/council": "touch ~/ran\n"})
	f.Commit(fakeforge.Base, map[string]string{"later.go": "later()\n"})
	maps.Copy(w.Env, f.Env(fakeforge.BotToken))
	return w, f
}

// checkOut leaves the workspace as a runner's own checkout does: one commit, and no stored token.
func checkOut(w *sandbox.World, f *fakeforge.Forge, ref string) {
	w.Must("sh", "-ec", `git init -q; git remote add origin "$1"; git fetch -q --depth 1 origin "$2"; git checkout -q FETCH_HEAD`, "sh", f.CloneURL(), ref)
	f.Set(func(s *fakeforge.Settings) { s.Private = true })
}

// checkFirstReview checks that the pull request was reviewed by the base's settings and rules, and its finding posted.
func checkFirstReview(t *testing.T, w *sandbox.World, f *fakeforge.Forge, vendor *fakevendor.Server) {
	t.Helper()
	prompt := vendor.Requests()[0].Prompt
	if !strings.Contains(prompt, "The rules of the base.") || strings.Contains(prompt, "snapshot text") || strings.Contains(prompt, "later()") {
		t.Errorf("the judge was sent:\n%s", prompt)
	}
	if _, err := os.Stat(filepath.Join(w.Home, "ran")); err == nil {
		t.Error("the pull request's script was run")
	}
	if threads := f.Threads(); len(threads) != 1 || threads[0].Path != "a.go" || threads[0].Line != 2 || len(f.Notes()) != 1 {
		t.Errorf("the forge has:\n%s", f)
	}
}

func (r actionResult) check(t *testing.T, exit int, outcome, blockers string) {
	t.Helper()
	if r.Exit != exit || r.outputs["outcome"] != outcome || r.outputs["blockers"] != blockers || !strings.HasPrefix(r.summary, "## Council review: "+outcome+"\n") {
		t.Fatalf("want exit %d, %s and %s blockers, got %+v", exit, outcome, blockers, r)
	}
}

func TestTheActionAndTheJobPassTheLinters(t *testing.T) {
	t.Parallel()
	w, shellcheck := sandbox.New(t), sandbox.Tool(t, "shellcheck")
	a := readAction(t)
	workflows := examples(t, "GitHub Actions")
	for i, shown := range workflows {
		w.Write(fmt.Sprintf(".github/workflows/example-%d.yml", i), strings.Replace(shown, "OWNER/claude-council@REVISION", "./", 1))
	}
	var workflow strings.Builder
	workflow.WriteString(strings.Replace(workflows[0], "- uses: OWNER/claude-council@REVISION", "- id: council\n        uses: ./", 1))
	workflow.WriteString("        with: { flags: --strict, pull-request: 42, github-token: x }\n")
	for _, output := range []string{"outcome", "blockers", "report"} {
		fmt.Fprintf(&workflow, "      - run: echo '${{ steps.council.outputs.%s }}'\n", output)
	}
	w.Write("action.yml", read(t, sandbox.Root(), "action.yml"))
	w.Write(".github/workflows/council.yml", workflow.String())
	w.Commit()
	w.Must(sandbox.Tool(t, "actionlint"), "-shellcheck", shellcheck)

	var script strings.Builder
	script.WriteString("#!/bin/bash\n")
	for _, step := range a.Runs.Steps {
		script.WriteString(step.Run + "\n")
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script: %s", step.Run)
		}
	}
	gitLab := readGitLabJob(t)
	w.Write("steps.sh", script.String()+strings.Join(gitLab.Script, "\n")+"\n")
	w.Must(shellcheck, "steps.sh")
	if version := strings.TrimPrefix(gitLab.Image, "golang:"); !strings.Contains(read(t, sandbox.Root(), "go.mod"), "\ngo "+version+".") {
		t.Errorf("%s does not have the Go of go.mod", gitLab.Image)
	}
}

func TestTheActionInACheckoutOfDepthOne(t *testing.T) {
	t.Parallel()
	w, f := job(t, fakeforge.GitHub)
	vendor := w.Vendors(judge, "openai")
	checkOut(w, f, w.Env["GITHUB_REF"])
	result := runAction(t, w, map[string]string{"flags": "--exclude 'scripts/*' --output council.sarif"}, nil)
	result.check(t, 3, "block", "1")
	checkFirstReview(t, w, f, vendor)
	if want := "- `a.go:2`: it calls bug, `@all` &lt;img src=x\\> !\\[x\\](y)\n"; !strings.Contains(result.summary, want) {
		t.Errorf("the summary lacks %q", want)
	}
	if strings.Contains(vendor.Requests()[0].Prompt, "touch") {
		t.Error("the quoted pattern excluded nothing")
	}
	if !strings.Contains(read(t, result.outputs["report"]), "it calls bug") || !strings.Contains(read(t, w.Project, "council.sarif"), "it calls bug") {
		t.Error("a report lacks the finding")
	}
	if state := w.Must("sh", "-c", "git rev-list --count --all HEAD; git status --short"); state != "1\n?? council.sarif\n" {
		t.Errorf("the checkout has changed: %s", state)
	}

	runAction(t, w, map[string]string{"flags": "--fail-on-block=false"}, nil).check(t, 0, "block", "1")
	f.Commit(fakeforge.Head, map[string]string{"a.go": "start()\nfine()\n"})
	maps.Copy(w.Env, f.Env(fakeforge.BotToken))
	runAction(t, w, nil, nil).check(t, 0, "pass", "0")
	if threads := f.Threads(); len(threads) != 1 || !threads[0].Resolved() {
		t.Errorf("the forge has:\n%s", f)
	}
}

func TestTheActionOnARunnerWithNoCheckoutAndNoGo(t *testing.T) {
	t.Parallel()
	w, f := job(t, fakeforge.GitHub)
	vendor := w.Vendors(judge, "openai")
	f.Set(func(s *fakeforge.Settings) { s.Private = true })
	delete(w.Env, "COUNCIL_BIN")
	w.Write(w.Env["GITHUB_EVENT_PATH"], "{}")
	w.Env["GITHUB_EVENT_NAME"], w.Env["GITHUB_REF"] = "workflow_dispatch", "refs/heads/main"
	// Package launcher tests a real build. This Go only copies the helper, and curl finds no release.
	program := func(name, script string) {
		w.Write(filepath.Join(w.Bin, name), "#!/bin/sh\n"+script)
		w.Must("chmod", "+x", filepath.Join(w.Bin, name))
	}
	program("curl", "exit 22")
	setUpGo := func(name string, with map[string]string) {
		if !strings.HasPrefix(name, "actions/setup-go@") || !strings.Contains(read(t, with["go-version-file"]), "module claude-council") {
			t.Fatalf("%s with %v", name, with)
		}
		program("go", fmt.Sprintf(`while [ "$1" != -o ]; do shift; done; cp %q "$2"`, sandbox.Binary(t)))
	}
	runAction(t, w, map[string]string{"pull-request": "42"}, setUpGo).check(t, 3, "block", "1")
	checkFirstReview(t, w, f, vendor)
	runAction(t, w, nil, nil).check(t, 2, "unreviewed", "0")
}

func TestAJobWithoutAReviewIsNeverGreen(t *testing.T) {
	t.Parallel()
	w, f := job(t, fakeforge.GitHub)
	// A secret that a job does not get is an empty variable.
	w.Env["GITHUB_TOKEN"], w.Env["OPENAI_API_KEY"] = fakeforge.ReadOnlyToken, ""
	for _, c := range []struct {
		fork        bool
		flags, says string
		exit        int
	}{
		{true, "", "comes from a fork", 4},
		{true, "--fail-on-block=false --post=false", "comes from a fork", 4},
		{true, "--providers openai --fail-on-block=false", "comes from a fork", 4},
		{false, "", "give the job a key", 4},
		{false, "--dry-run", "without a review", 2},
		{false, "strict", "no flag of a review", 2},
	} {
		f.Set(func(s *fakeforge.Settings) { s.Fork = c.fork })
		result := runAction(t, w, map[string]string{"flags": c.flags}, nil)
		result.check(t, c.exit, "unreviewed", "0")
		if !strings.Contains(result.summary, c.says) || !regexp.MustCompile(`(?m)^::error title=Council::.*`+c.says).MatchString(result.Stdout) {
			t.Errorf("%+v: %+v", c, result)
		}
	}
}

func TestFindingsThatCannotBePostedAreAnnotations(t *testing.T) {
	t.Parallel()
	w, _ := job(t, fakeforge.GitHub)
	w.Vendors(judge, "openai")
	w.Env["GITHUB_TOKEN"] = fakeforge.ReadOnlyToken
	result := runAction(t, w, map[string]string{"flags": "--fail-on-block=false"}, nil)
	result.check(t, 1, "block", "1")
	if !strings.Contains(result.Stdout, "\n::error file=a.go,line=2,") || !strings.Contains(result.summary, "pull-requests: write\n") {
		t.Errorf("%+v", result)
	}
}

func TestTheGitLabJob(t *testing.T) {
	t.Parallel()
	w, f := job(t, fakeforge.GitLab)
	vendor, gitLab := w.Vendors(judge, "openai"), readGitLabJob(t)
	checkOut(w, f, w.Env["CI_MERGE_REQUEST_REF_PATH"])
	source := filepath.Join(w.Home, "claude council")
	w.Must("sh", "-ec", `mkdir "$2"; cp -R "$1/scripts" "$2"; cd "$2"; git init -q; git add .; git commit -qm all; git tag REVISION`, "sh", sandbox.Root(), source)
	for name, value := range gitLab.Variables {
		w.Env[name] = strings.Replace(value, "SOURCE", source, 1)
	}
	run := func(wantExit int) []struct{ Fingerprint, Severity string } {
		t.Helper()
		maps.Copy(w.Env, f.Env(fakeforge.BotToken))
		out := w.Run("bash", "-eo", "pipefail", "-c", strings.Join(gitLab.Script, "\n"))
		if out.Exit != wantExit {
			t.Fatalf("%+v", out)
		}
		return sandbox.Decode[[]struct{ Fingerprint, Severity string }](t, read(t, w.Project, gitLab.Artifacts.Reports["codequality"]))
	}
	first := run(3)
	checkFirstReview(t, w, f, vendor)
	if len(first) != 1 || first[0].Severity != "critical" || !strings.Contains(f.Threads()[0].Comments[0].Body, first[0].Fingerprint) {
		t.Fatalf("the report has %+v, and the forge:\n%s", first, f)
	}
	f.Commit(fakeforge.Head, map[string]string{"a.go": "start()\nfine()\n"})
	if fixed := run(0); len(fixed) != 0 {
		t.Errorf("after the fix, the report has %+v", fixed)
	}
}
