//go:build unix

package config_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"claude-council/helper/internal/config"
)

func TestFileInASubmoduleIsNotTheUsersOwn(t *testing.T) {
	dir, env := t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	setUp := exec.Command("sh", "-ec", `
		commit() { git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm commit; }
		mkdir theirs mine
		(cd theirs; echo {} >gate.json; commit)
		commit
		echo {} >mine/gate.json
		ln -s mine linked`)
	setUp.Dir, setUp.Env = dir, env
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cfg, err := config.Locate(dir, env)
	if err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]bool{"mine": true, "theirs": false, "linked": false} {
		if _, trusted, err := cfg.ReadProjectFile(t.Context(), filepath.Join(cfg.Root, folder, "gate.json")); trusted != want || err != nil {
			t.Errorf("%s: trusted is %v, %v", folder, trusted, err)
		}
	}
}
