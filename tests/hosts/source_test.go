// Package hosts installs the plugin into the real Claude Code, Copilot CLI and
// Codex, and drives each with a scripted model. README.md has the recipe.
package hosts

import (
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"claude-council/tests/sandbox"
)

// scratch holds what the tests share: Copilot unpacks 235 MB of itself on first use.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "council-hosts-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// publisher puts the plugin in dir, and returns what the user gives to `marketplace add`.
type publisher interface {
	publish(t *testing.T, w *sandbox.World, dir string) string
}

// source is a way to offer the checkout as it stands.
type source string

const (
	fromDirectory source = "directory"
	fromGit       source = "git"
)

var sources = []source{fromDirectory, fromGit}

func (from source) publish(t *testing.T, w *sandbox.World, dir string) string {
	t.Helper()
	w.Must("sh", "-ec", `mkdir -p "$2"; tar -C "$1" --exclude=.git --exclude=.council --exclude=./tests -cf - . | tar -C "$2" -xf -`, "sh", sandbox.Root(), dir)
	if from == fromDirectory {
		return dir
	}
	w.Must("sh", "-ec", `cd "$1"; git init -q -b main; git add -A; git commit -q -m release`, "sh", dir)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	w.Must("git", "clone", "-q", "--bare", dir, dir+".git")
	server := httptest.NewServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(dir), "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	return server.URL + "/" + filepath.Base(dir) + ".git"
}
