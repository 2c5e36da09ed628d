package review

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// hooked is a repository with no commit yet, a remote, and one judge, who blocks a call of bug.
type hooked struct {
	*sandbox.World
	t      *testing.T
	server *fakevendor.Server
	page   string
}

// fileWithBug matches the last name of a file before the call.
var fileWithBug = regexp.MustCompile(`(?s).*\b(\w\.go)\b.*?\+bug\(\)`)

func newHooked(t *testing.T) hooked {
	w := sandbox.New(t)
	w.Must("sh", "-ec", `git init -q -b main; git init -q --bare ~/remote; git remote add origin ~/remote`)
	server := w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		footer := blockOnBug(r.Prompt)
		if file := fileWithBug.FindStringSubmatch(r.Prompt); file != nil {
			footer = strings.Replace(footer, "a.go", file[1], 1)
		}
		if strings.Contains(r.Prompt, "# Claims to check") {
			footer = "CHECK: 1 | refuted | the call is gone"
			if strings.Contains(r.Prompt, "+bug()") {
				footer = "CHECK: 1 | confirmed | it does"
			}
		}
		return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\n" + footer}
	}, "openai")
	return hooked{w, t, server, read(t, filepath.Join(sandbox.Root(), "docs", "gate.md"))}
}

// git runs a script that ends in a commit or a push, and returns the prompts that its hook sent to the judge.
func (h hooked) git(wantDone bool, script string) (prompts string) {
	h.t.Helper()
	before := len(h.server.Requests())
	out := h.Run("sh", "-ec", script)
	if blocked := strings.Contains(out.Stdout+out.Stderr, "it calls bug") && out.Exit != 0; wantDone && out.Exit != 0 || !wantDone && !blocked {
		h.t.Fatalf("%s: %+v", script, out)
	}
	for _, r := range h.server.Requests()[before:] {
		if strings.Contains(r.Prompt, "private()") {
			h.t.Fatalf("%s sent what is only on disk:\n%s", script, r.Prompt)
		}
		if !strings.Contains(r.Prompt, "# Claims to check") {
			prompts += r.Prompt
		}
	}
	return prompts
}

// added checks the calls that the prompts show as added, such as "a() b()".
func (h hooked) added(prompts, want string) {
	h.t.Helper()
	var got []string
	for _, match := range regexp.MustCompile(`(?m)\+(\w+\(\))$`).FindAllStringSubmatch(prompts, -1) {
		got = append(got, match[1])
	}
	if strings.Join(got, " ") != want {
		h.t.Fatalf("the judge was shown %q, want %q", got, want)
	}
}

func (h hooked) checkCommits() {
	h.Write("notes.go", "private()\n")
	h.git(false, `echo 'bug()' >a.go; git add a.go; git commit -m first`)
	h.added(h.git(true, `echo 'a()' >a.go; echo 'b()' >b.go; git add a.go b.go; echo 'private()' >>a.go; git commit -m first`), "a() b()")
	// These two give their hook a temporary index.
	h.git(false, `echo 'bug()' >a.go; git commit -am all`)
	h.added(h.git(true, `echo 'private()' >a.go; git add a.go; echo 'c()' >b.go; git commit -m only b.go`), "c()")
}

func (h hooked) checkPushes() {
	const commit = `commit() { echo "$2" >"$1"; git add "$1"; git commit -qnm "$1"; }; `
	h.Must("git", "reset", "-q", "--hard")
	h.git(false, commit+`commit b.go 'bug()'; git push origin main`)
	// The refused push was reviewed whole, so the judge gets only the fix.
	h.added(h.git(true, commit+`commit b.go 'd()'; git push origin main`), "d()")
	h.git(false, commit+`git checkout -qb topic; commit c.go 'bug()'; commit d.go 'e()'; git push origin topic`)
	// The branch that is pushed need not be checked out.
	h.added(h.git(true, commit+`commit c.go 'f()'; git checkout -q main; echo 'private()' >a.go; git push origin topic`), "f()")
	h.added(h.git(true, commit+`git checkout -qf topic; commit e.go 'g()'; git push origin topic`), "g()")
	h.added(h.git(true, `echo 'h()' >e.go; git commit -qna --amend -m again; git push -f origin topic`), "h()")
	h.added(h.git(true, `git push origin topic:main; git push origin :topic`), "")
}

func TestPreCommitStopsABadCommitAndABadPush(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	h.Install("pre-commit")
	source := filepath.Join(h.Home, "claude council")
	h.Must("sh", "-ec", `mkdir "$2"; cp -R "$1/.pre-commit-hooks.yaml" "$1/scripts" "$2"; cd "$2"
		git init -q; git add .; git commit -qm hooks; git tag v1`, "sh", sandbox.Root(), source)
	_, config, _ := strings.Cut(h.page, "```yaml\n")
	config, _, _ = strings.Cut(config, "```")
	h.Write(".pre-commit-config.yaml", strings.NewReplacer("SOURCE", source, "REVISION", "v1").Replace(config))
	h.Must("sh", "-ec", "pre-commit install; git add .pre-commit-config.yaml")
	h.checkCommits()
	h.checkPushes()
	h.added(h.git(true, `COUNCIL_MEMORY=off pre-commit run --hook-stage pre-push --from-ref main --to-ref topic`), "f() e() h()")
}

func TestPlainGitHooksDoTheSame(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\.git/hooks/.*)` \\| `(.*)` \\|$").FindAllStringSubmatch(h.page, -1) {
		h.Write(row[1], "#!/bin/sh\n"+strings.Replace(row[2], "/path/to/claude-council", sandbox.Root(), 1)+"\n")
		h.Must("chmod", "+x", row[1])
	}
	h.checkCommits()
	h.checkPushes()
	// Each branch of one push is reviewed.
	h.git(false, `git checkout -qb x; echo 'x()' >a.go; git commit -qnam x; git checkout -qb y topic; echo 'bug()' >a.go; git commit -qnam y; git push origin x y`)
}
