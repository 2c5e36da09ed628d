package sandbox

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Racing holds when the tests, and so the helper, are built with the race detector.
var Racing = func() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// watchForRaces has reports written to files, so that they fail the test also
// where the helper runs detached, is killed, or has its output thrown away.
func (w *World) watchForRaces() {
	dir := w.t.TempDir()
	w.Env["GORACE"] = `atexit_sleep_ms=0 log_path="` + filepath.Join(dir, "race") + `"`
	w.t.Cleanup(func() {
		reports, _ := filepath.Glob(filepath.Join(dir, "race.*"))
		for _, path := range reports {
			report, _ := os.ReadFile(path)
			w.t.Errorf("the helper has a data race:\n%s", report)
		}
	})
}
