// Package sandbox gives tests an environment built from nothing, the helper, and the pinned programs.
package sandbox

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root is the checkout's top directory.
var Root = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".claude-plugin")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the checkout")
})

// Missing skips a test for want of a program, but fails it in CI, where everything is installed.
func Missing(t testing.TB, program string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing; scripts/install-tools installs it", program)
	}
	t.Skipf("%s is missing; scripts/test installs it", program)
}

// Tool is the path of a program that tests/tools.txt pins.
func Tool(t testing.TB, program string) string {
	t.Helper()
	return filepath.Join(ToolDir(t, program), "bin", program)
}

// ToolDir is where scripts/install-tools has put an entry of tests/tools.txt.
func ToolDir(t testing.TB, program string) string {
	t.Helper()
	pins, err := os.ReadFile(filepath.Join(Root(), "tests", "tools.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(pins)) {
		if pin := strings.Fields(line); len(pin) >= 4 && pin[0] == program {
			version, _, _ := strings.Cut(pin[3], "=")
			dir := filepath.Join(os.Getenv("COUNCIL_TEST_TOOLS"), program+"-"+version)
			if _, err := os.Stat(filepath.Join(dir, ".installed")); err != nil {
				Missing(t, program)
			}
			return dir
		}
	}
	t.Fatalf("tests/tools.txt does not pin %s", program)
	return ""
}

// Data is the directory of a public data set. Those belong to others and are no
// part of the project (docs/benchmarks.md names them), so without it the test skips.
func Data(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared", "data", name)
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("the data set %s is not in ../shared/data, and is no part of the project", name)
	}
	return dir
}

// shared makes something once for all test processes of this checkout, and returns its path.
func shared(name string, build func(path string) error) (string, error) {
	checkout := sha256.Sum256([]byte(Root()))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("council-test-%d-%x", os.Getuid(), checkout[:4]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	return path, build(path)
}

// builds holds a func() (string, error) for each package.
var builds sync.Map

// Build compiles a program of the checkout as the launcher would, or with the race detector if the tests have it.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		name, cgo := filepath.Base(pkg), "CGO_ENABLED=0"
		if Racing {
			name, cgo = "racing-"+name, "CGO_ENABLED=1"
		}
		return shared(name, func(path string) error {
			build := exec.Command("go", "build", fmt.Sprint("-race=", Racing), "-trimpath", "-tags", "urfave_cli_no_docs", "-ldflags=-s -w", "-o", path, pkg)
			build.Dir, build.Env = Root(), append(os.Environ(), cgo)
			if out, err := build.CombinedOutput(); err != nil {
				return fmt.Errorf("building %s: %w\n%s", pkg, err, out)
			}
			return nil
		})
	}))
	path, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Binary is the helper.
func Binary(t testing.TB) string {
	t.Helper()
	return Build(t, "./helper/cmd/council")
}

// withheld programs are on a test's PATH only when it puts them there.
var withheld = []string{"claude", "codex", "copilot", "gemini", "grok", "kimi", "agy", "ollama", "council", "go", "node"}

// systemPath is a directory of links to the system's own utilities.
var systemPath = sync.OnceValues(func() (string, error) {
	return shared("path", func(dir string) error {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		programs, _ := filepath.Glob("/usr/bin/*")
		more, _ := filepath.Glob("/bin/*")
		git, _ := exec.LookPath("git")
		for _, program := range slices.Concat([]string{git}, programs, more) {
			if !slices.Contains(withheld, filepath.Base(program)) {
				_ = os.Symlink(program, filepath.Join(dir, filepath.Base(program))) // the first of a name stays
			}
		}
		return nil
	})
})
