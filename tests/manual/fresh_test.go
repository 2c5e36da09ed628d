package manual

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// install gives the reader Go, or programs that tests/tools.txt pins.
func (s *terminal) install(programs ...string) {
	s.t.Helper()
	if !slices.Equal(programs, []string{"go"}) {
		s.w.Install(programs...)
		s.w.Env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
		return
	}
	settings, err := exec.Command("go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	s.check(err)
	maps.Copy(s.w.Env, sandbox.Decode[map[string]string](s.t, string(settings)))
	s.w.Env["PATH"] += ":" + filepath.Join(s.w.Env["GOROOT"], "bin")
	s.w.Env["GOPROXY"], s.w.Env["GOTOOLCHAIN"], s.w.Env["GOFLAGS"] = "off", "local", "-buildvcs=false"
	// Go's telemetry would go on writing to the home while the test removes it.
	s.w.Must("go", "telemetry", "off")
}

// The reader has git, Go and keys, and no helper.
func TestTheReadmeOnAFreshMachine(t *testing.T) {
	t.Parallel()
	readme, source := pages(t, "README.md")[0], t.TempDir()
	s := openTerminal(t, page{})
	s.install("go")
	s.w.Must("sh", "-ec", `cd "$1"; tar -C "$0" --exclude=./.git --exclude=./.council --exclude=./dist --exclude=./tests -cf - . | tar -xf -
		git init -q; git add -A; git commit -qm Publish`, sandbox.Root(), source)
	s.check(os.Remove(filepath.Join(s.w.Bin, "council")))
	delete(s.w.Env, "COUNCIL_BIN")
	s.w.Env["PATH"] += ":" + filepath.Join(s.w.Home, ".local", "bin")

	blocks := readme.allBlocks()
	install := blocks[slices.IndexFunc(blocks, func(b block) bool { return b.note == "run by "+t.Name() })]
	printed := strings.Join(s.run("set -e\n"+strings.ReplaceAll(install.body, "SOURCE", source)), "\n")
	if s.status != 0 || !regexp.MustCompile(`(?s)building the helper.*would go to openai`).MatchString(printed) {
		t.Fatalf("exit %d\n%s", s.status, printed)
	}
	for i, command := range []string{"$ council review\n", "$ council ask "} {
		if !strings.HasPrefix(blocks[i].body, command) {
			t.Fatalf("the README does not lead with %s", command)
		}
		s.replay(blocks[i])
	}
}
