package fakeforge

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// repo is the project's bare repository.
type repo struct {
	dir, pullRef string
	// versions has an entry for each push to either branch, the newest last.
	versions []version
	diffs    map[string][]fileDiff
}

// version is the pull request's commits at one time. merge is the test merge, and empty on a conflict.
type version struct{ base, head, mergeBase, merge string }

var gitEnv = []string{
	"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_AUTHOR_NAME=author", "GIT_AUTHOR_EMAIL=author@example.com", "GIT_COMMITTER_NAME=author", "GIT_COMMITTER_EMAIL=author@example.com",
}

const gitConfig = `[core]
	bare = true
[http]
	receivepack = true
[receive]
	autogc = false
[uploadpack]
	allowReachableSHA1InWant = true
	allowFilter = true
`

func newRepo(dir string, kind Kind) *repo {
	r := &repo{dir: filepath.Join(dir, "shop.git"), pullRef: fmt.Sprint(pick(kind, "refs/pull/", "refs/merge-requests/"), Number), diffs: map[string][]fileDiff{}}
	check(os.MkdirAll(filepath.Join(r.dir, "objects"), 0o755))
	check(os.MkdirAll(filepath.Join(r.dir, r.pullRef), 0o755))
	r.write("HEAD", "ref: refs/heads/"+Base)
	r.write("config", gitConfig)
	return r
}

func (r *repo) write(name, content string) {
	check(os.WriteFile(filepath.Join(r.dir, name), []byte(content+"\n"), 0o644))
}

func (r *repo) try(input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.dir, gitEnv, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s%s", args, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func (r *repo) git(args ...string) string {
	out, err := r.try("", args...)
	check(err)
	return out
}

// tip reads a branch without starting git, since each request asks. Nothing here packs refs.
func (r *repo) tip(branch string) string {
	sha, _ := os.ReadFile(filepath.Join(r.dir, "refs", "heads", branch))
	return strings.TrimSpace(string(sha))
}

// now is the zero version until both branches exist.
func (r *repo) now() version {
	if len(r.versions) == 0 {
		return version{}
	}
	return r.versions[len(r.versions)-1]
}

// sync has the pull request follow its branches, and reports whether they have moved.
func (r *repo) sync() bool {
	v := version{base: r.tip(Base), head: r.tip(Head)}
	if v.base == "" || v.head == "" || v.base == r.now().base && v.head == r.now().head {
		return false
	}
	v.mergeBase, _ = r.try("", "merge-base", v.base, v.head)
	r.write(r.pullRef+"/head", v.head)
	if tree, err := r.try("", "merge-tree", "--write-tree", v.base, v.head); err == nil {
		v.merge = r.git("commit-tree", "-m", "Merge", "-p", v.base, "-p", v.head, tree)
		r.write(r.pullRef+"/merge", v.merge)
	}
	r.versions = append(r.versions, v)
	return true
}

// Commit pushes a commit to Base or Head, which begins at Base, and returns its name. An empty text deletes a file.
func (f *Forge) Commit(branch string, files map[string]string) string {
	defer f.lock()()
	var stream strings.Builder
	stream.WriteString("commit refs/heads/" + branch + "\ncommitter author <author@example.com> now\ndata 6\nChange\n")
	if parent := cmp.Or(f.repo.tip(branch), f.repo.tip(Base)); parent != "" {
		stream.WriteString("from " + parent + "\n")
	}
	for path, content := range files {
		if content == "" {
			fmt.Fprintf(&stream, "D %q\n", path)
		} else {
			fmt.Fprintf(&stream, "M 644 inline %q\ndata %d\n%s\n", path, len(content), content)
		}
	}
	_, err := f.repo.try(stream.String(), "fast-import", "--quiet", "--date-format=now")
	check(err)
	return f.repo.tip(branch)
}

// Rebase force-pushes Head's changes as one commit on top of Base, and returns its name. No ref leads to the old commits afterwards.
func (f *Forge) Rebase() string {
	defer f.lock()()
	now := f.repo.now()
	head := f.repo.git("commit-tree", "-m", "Rebased", "-p", now.base, now.merge+"^{tree}")
	f.repo.write("refs/heads/"+Head, head)
	return head
}

func (f *Forge) serveGit(w http.ResponseWriter, r *http.Request) {
	unlock, token, status := f.lock(), tokenOf(r), http.StatusOK
	if f.hiddenFrom(grants[token]) {
		status = http.StatusUnauthorized
	}
	f.requests = append(f.requests, Request{Method: r.Method, Path: r.URL.RequestURI(), Token: token, Git: true, Status: status})
	unlock()
	if status != http.StatusOK {
		w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
		w.WriteHeader(status)
		return
	}
	git, err := exec.LookPath("git")
	check(err)
	r.URL.Path = strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/"+Project), ".git")
	r.TransferEncoding = nil // package cgi refuses a chunked body, though git can read one
	backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: append([]string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + f.repo.dir}, gitEnv...)}
	backend.ServeHTTP(w, r)
}
