package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/tests/sandbox"
)

func TestFileInASubmoduleIsNotTheUsersOwn(t *testing.T) {
	w := sandbox.New(t)
	w.Write("theirs/gate.json", "{}")
	w.Must("sh", "-c", "cd theirs && git init -q && git add -A && git commit -qm commit")
	w.Commit()
	w.Write("mine/gate.json", "{}")
	if err := os.Symlink("mine", filepath.Join(w.Project, "linked")); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Locate(w.Project, w.Environ())
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]bool{"mine": true, "theirs": false, "linked": false} {
		if _, trusted, err := cfg.ReadProjectFile(t.Context(), filepath.Join(cfg.Root, dir, "gate.json")); trusted != want || err != nil {
			t.Errorf("%s: trusted is %v, %v", dir, trusted, err)
		}
	}
}
