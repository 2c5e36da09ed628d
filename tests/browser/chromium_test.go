// Package browser tries the HTML report in a real Chromium, on runs with sample answers.
package browser

import (
	"os"
	"path/filepath"
	"testing"

	"claude-council/tests/sandbox"
)

// chromium opens a page from a file, as a user would, and returns what the browser prints.
func chromium(t *testing.T, page string, args ...string) string {
	t.Helper()
	program, w := sandbox.Tool(t, "chromium"), sandbox.New(t)
	w.Write("report.html", page)
	// Chromium's socket lies in TMPDIR, and a test's own directory is too long a path for one.
	short, err := os.MkdirTemp("", "chromium") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(short) })
	w.Env["TMPDIR"] = short
	args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir="+filepath.Join(w.Home, "profile"), "--virtual-time-budget=3000")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	return w.Must(program, append(args, "file://"+filepath.Join(w.Project, "report.html"))...)
}
