//go:build unix

package launcher_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	plugin "claude-council"
)

func TestRealBuild(t *testing.T) {
	c := newCheckout(t)
	c.link(must(filepath.Abs("../../scripts/council")), "council")
	goEnv := func(name string) string {
		return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
	}
	env := []string{
		"PATH=" + filepath.Join(goEnv("GOROOT"), "bin") + ":" + c.path("bin"),
		"GOCACHE=" + goEnv("GOCACHE"), "GOMODCACHE=" + goEnv("GOMODCACHE"), "GOPROXY=off", "GOTOOLCHAIN=local",
	}
	// Go's telemetry would go on writing to the home while the test removes it.
	for _, dir := range []string{".config", "Library/Application Support"} {
		c.write("home/"+dir+"/go/telemetry/mode", "off")
	}
	first := c.run("council", env, "version")
	if first.status != 0 || !strings.Contains(first.stdout, plugin.Version()) || !strings.Contains(first.stderr, building) {
		t.Fatalf("%+v", first)
	}
	c.expect(c.run("council", env, "version"), outcome{first.stdout, "", 0})
}
