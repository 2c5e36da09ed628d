//go:build unix

package launcher_test

import (
	"strings"
	"sync"
	"testing"
)

const (
	launcher = "plugin/scripts/council"
	building = "building the helper"
)

func TestBuildsOnFirstUseOnly(t *testing.T) {
	c := newCheckout(t)
	c.expect(c.run(launcher, []string{"GOOS=plan9"}, "a b", "", "$(x) *"), outcome{"v1[a b][][$(x) *]input", building, 0})
	c.expect(c.run(launcher, []string{"STATUS=3"}, "a"), outcome{"v1[a]input", "", 3})
	if got := c.builds(); got != "GOOS= GOCACHE=\n" {
		t.Errorf("builds: %q", got)
	}
}

func TestBuildsAgainWhenTheSourceChanges(t *testing.T) {
	c := newCheckout(t)
	c.run(launcher, nil)
	c.write("plugin/helper/main_test.go", "no part of the helper")
	c.write("plugin/helper/main.go", "v1")
	c.expect(c.run(launcher, nil), outcome{"v1[]input", "", 0})
	c.write("plugin/helper/main.go", "v2")
	c.expect(c.run(launcher, nil), outcome{"v2[]input", building, 0})
	c.write("plugin/helper/prompts/ask.md", "embedded")
	c.expect(c.run(launcher, nil), outcome{"v2[]input", building, 0})
}

func TestTwoFirstUsesAtOnce(t *testing.T) {
	c := newCheckout(t)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { c.expect(c.run(launcher, []string{"TOGETHER=1"}), outcome{"v1[]input", building, 0}) })
	}
	both.Wait()
	c.expect(c.run(launcher, nil), outcome{"v1[]input", "", 0})
}

func TestThroughSymlinks(t *testing.T) {
	c := newCheckout(t)
	c.link("../"+launcher, "near/council")
	c.link(c.path("near/council"), "far/away/council")
	c.expect(c.run("far/away/council", nil), outcome{"v1[]input", building, 0})
}

func TestWithoutGo(t *testing.T) {
	c := newCheckout(t)
	noGo := c.withoutGo()
	c.expect(c.run(launcher, noGo), outcome{"", "help: install Go 1.", 1})
	c.run(launcher, nil)
	c.expect(c.run(launcher, noGo), outcome{"v1[]input", "", 0})
}

func TestFailedBuildLeavesNothing(t *testing.T) {
	c := newCheckout(t)
	c.write("plugin/helper/main.go", "broken")
	c.expect(c.run(launcher, nil), outcome{"", "main.go: syntax error\nerror: NO_HELPER: ", 1})
	if left := c.cached(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	c := newCheckout(t)
	// Not even root can write beneath a file.
	home, tmp := "HOME="+c.path("home/.keep"), "TMPDIR="+c.path("tmp/.keep")
	c.expect(c.run(launcher, []string{home}), outcome{"v1[]input", building, 0})
	c.expect(c.run(launcher, []string{home}), outcome{"v1[]input", "", 0})
	if got := c.builds(); !strings.Contains(got, "GOCACHE="+c.path("tmp")) {
		t.Errorf("builds: %q", got)
	}
	c.expect(c.run(launcher, []string{home, tmp}), outcome{"", "status` once outside any sandbox, or set XDG_CACHE_HOME", 1})
}

func TestCouncilBin(t *testing.T) {
	c := newCheckout(t)
	c.write("own helper", "#!/bin/sh\nprintf 'own %s' \"$1\"")
	c.expect(c.run(launcher, []string{"COUNCIL_BIN=" + c.path("own helper")}, "a b"), outcome{"own a b", "", 0})
	c.expect(c.run(launcher, []string{"COUNCIL_BIN=" + c.path("home")}), outcome{"", "which is not a program", 1})
}

func TestLegacyScripts(t *testing.T) {
	c := newCheckout(t)
	c.run(launcher, nil)
	for script, command := range map[string]string{
		"query-council.sh": "[ask][--format][rounds][--chair][none][--stdin=false]", "format-output.sh": "[render]", "check-status.sh": "[status]",
	} {
		c.link(c.path("plugin/scripts/"+script), "links/"+script)
		for _, dir := range []string{"plugin/scripts/", "links/"} {
			c.expect(c.run(dir+script, []string{"STATUS=2"}, "a b"), outcome{"v1" + command + "[a b]input", "", 2})
		}
	}
}
