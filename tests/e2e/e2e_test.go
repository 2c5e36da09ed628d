// Package e2e drives the real helper against a fake model server. README.md describes the scenarios' commands.
package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/sandbox"
)

func TestScenarios(t *testing.T) {
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		if !area.IsDir() {
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", area.Name()), Cmds: commands, RequireUniqueNames: true,
				Setup: func(env *testscript.Env) error { return setUp(t, env) },
			})
		})
	}
}

// setUp makes the scenario's files the project, with the home directory outside it.
func setUp(t *testing.T, env *testscript.Env) error {
	world, s := sandbox.New(t), newScenario(t, env.WorkDir)
	env.Vars = slices.Concat(world.Environ(), []string{
		"WORK=" + env.WorkDir, "ROOT=" + sandbox.Root(), "BIN=" + world.Bin, "OUTSIDE=" + world.Project, "$=$",
		"RUNS=" + sandbox.RunsPattern(world.Home),
	})
	env.Values[scenarioKey{}] = s
	env.Defer(func() {
		s.server.Close()
		for _, dir := range []string{env.WorkDir, world.Home} {
			if err := sandbox.Audit(dir); err != nil && !s.damaged {
				t.Errorf("%s: %v", filepath.Base(env.WorkDir), err)
			}
		}
	})
	return nil
}
