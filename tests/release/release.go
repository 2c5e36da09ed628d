// Package release runs scripts/release on a copy of the checkout, for the tests that install what it makes.
package release

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	plugin "claude-council"
	"claude-council/tests/sandbox"
)

// Native is the platform that the tests run on.
const Native = runtime.GOOS + "_" + runtime.GOARCH

// Maintainer has Go, and a repository whose one commit is the checkout as it stands.
type Maintainer struct{ *sandbox.World }

// New makes a maintainer, whose repository is the world's project.
func New(t testing.TB) Maintainer {
	t.Helper()
	sandbox.Tool(t, "goreleaser")
	w := sandbox.New(t)
	settings, err := exec.Command("go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(w.Env, sandbox.Decode[map[string]string](t, string(settings)))
	w.Env["PATH"] += ":" + filepath.Join(w.Env["GOROOT"], "bin")
	w.Env["GOPROXY"], w.Env["GOTOOLCHAIN"], w.Env["COUNCIL_TEST_TOOLS"] = "off", "local", os.Getenv("COUNCIL_TEST_TOOLS")
	// Go's telemetry would go on writing to the home while the test removes it.
	w.Must("go", "telemetry", "off")
	w.Must("sh", "-ec", `tar -C "$0" --exclude=./.git --exclude=./.council --exclude=./dist --exclude=testdata -cf - . | tar -xf -`, sandbox.Root())
	w.Commit()
	return Maintainer{w}
}

// Script is the maintainer's scripts/release.
func (m Maintainer) Script() string { return filepath.Join(m.Project, "scripts", "release") }

// Build makes the release for a platform, and pins it if given addresses.
func (m Maintainer) Build(platform string, addresses ...string) {
	m.Must(m.Script(), append([]string{"--targets", platform}, addresses...)...)
}

// Dist is the directory of the files to be published.
func (m Maintainer) Dist() string { return filepath.Join(m.Project, "dist") }

// Archive is the path of a platform's archive, or of the one called "skills".
func (m Maintainer) Archive(kind string) string {
	extension := ".tar.gz"
	if strings.HasPrefix(kind, "windows") {
		extension = ".zip"
	}
	return filepath.Join(m.Dist(), "claude-council_"+plugin.Version()+"_"+kind+extension)
}

// Tag is the release's tag.
func Tag() string { return "v" + plugin.Version() }

// Unpack extracts a tar archive into dir, for a user who then has no helper but what it brings.
func Unpack(w *sandbox.World, archive, dir string) {
	w.Must("sh", "-ec", `mkdir -p "$1"; tar -xzf "$0" -C "$1"; rm -f "$2/council"`, archive, dir, w.Bin)
	delete(w.Env, "COUNCIL_BIN")
}
