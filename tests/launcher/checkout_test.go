//go:build unix

// Package launcher_test runs scripts/council and the scripts that call it.
package launcher_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// standInGo builds, in no time, a helper that prints the version in its source,
// each argument in brackets, and its input. With TOGETHER, it waits for a second build.
const standInGo = `#!/bin/sh
[ "$1" = build ] || { echo "go version stand-in"; exit; }
while [ "$1" != -o ]; do shift; done
cat >/dev/null
echo "GOOS=$GOOS GOCACHE=$GOCACHE" >>"$BUILDS"
echo '#!/bin/sh' >"$2"
while [ -n "$TOGETHER" ] && [ "$(wc -l <"$BUILDS")" -lt 2 ]; do sleep 0.05; done
if grep -q broken helper/main.go; then echo "main.go: syntax error"; exit 1; fi
echo "printf $(cat helper/main.go); printf '[%s]' \"\$@\"; cat; exit \${STATUS:-0}" >>"$2"
chmod +x "$2"
`

// checkout is a small copy of the plugin, with a home and a PATH of its own. Every path in it has a space.
type checkout struct {
	t   *testing.T
	top string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, filepath.Join(t.TempDir(), "my files")}
	for _, name := range []string{
		"scripts/council", "scripts/first-use", "scripts/identity", "scripts/query-council.sh", "scripts/format-output.sh", "scripts/check-status.sh",
		"go.mod", "go.sum", "version.go", ".claude-plugin/plugin.json",
	} {
		c.write("plugin/"+name, string(must(os.ReadFile("../../"+name))))
	}
	c.write("plugin/helper/main.go", "v1")
	c.write("go/go", standInGo)
	for _, name := range []string{"builds", "home/.keep", "tmp/.keep"} {
		c.write(name, "")
	}
	// Only these are on PATH, so that the machine's Go is not.
	for tool := range strings.FieldsSeq("sh cat chmod cksum cut dirname find grep id mkdir mktemp mv readlink rm sed sleep sort uname wc") {
		c.link(must(exec.LookPath(tool)), "bin/"+tool)
	}
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c checkout) path(name string) string { return filepath.Join(c.top, name) }

func (c checkout) create(name string, create func(path string) error) {
	c.t.Helper()
	if err := os.MkdirAll(filepath.Dir(c.path(name)), 0o700); err != nil {
		c.t.Fatal(err)
	}
	if err := create(c.path(name)); err != nil {
		c.t.Fatal(err)
	}
}

func (c checkout) write(name, content string) {
	// A process forked while a script is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	c.create(name, func(path string) error { return os.WriteFile(path, []byte(content), 0o700) })
}

func (c checkout) link(target, name string) {
	c.create(name, func(path string) error { return os.Symlink(target, path) })
}

// builds has a line for each build so far.
func (c checkout) builds() string { return string(must(os.ReadFile(c.path("builds")))) }

type outcome struct {
	stdout, stderr string
	status         int
}

// run starts a script, with "input" on stdin. env overrides the checkout's own variables.
func (c checkout) run(script string, env []string, args ...string) outcome {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(c.t.Context(), c.path(script), args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.path("tmp"), strings.NewReader("input"), &stdout, &stderr
	cmd.Env = append([]string{
		"PATH=" + c.path("go") + ":" + c.path("bin"), "HOME=" + c.path("home"), "TMPDIR=" + c.path("tmp"), "BUILDS=" + c.path("builds"),
	}, env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		c.t.Error(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect checks an outcome. Its stderr has to hold want's, or be empty if that is.
func (c checkout) expect(got, want outcome) {
	c.t.Helper()
	if got.stdout != want.stdout || got.status != want.status || !strings.Contains(got.stderr, want.stderr) || want.stderr == "" && got.stderr != "" {
		c.t.Errorf("got %+v\nwant %+v", got, want)
	}
}
