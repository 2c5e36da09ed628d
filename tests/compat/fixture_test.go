// Package compat holds what released versions have stored, and which every later one must still read.
// The files in testdata are never edited or recorded again: a new format gets a directory of its own.
package compat

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sample"
	"claude-council/tests/sandbox"
)

// recordedAt is the test clock's time in every fixture.
var recordedAt = time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)

// project stands for the project's path in a fixture.
const project = "/project"

type world struct {
	*sandbox.World
	t      testing.TB
	server *fakevendor.Server
}

// newWorld has a host, and two providers of which the second objects.
func newWorld(t testing.TB) world {
	w := world{World: sandbox.New(t), t: t}
	w.Env["COUNCIL_HOST"] = "claude"
	w.Env["COUNCIL_SESSION_KEY"] = "one"
	w.server = w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		return fakevendor.Reply{Text: sample.Answer(r.Prompt, r.Name == "bb")}
	}, "aa", "bb")
	return w
}

func (w world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// open gives the library a clock that stands still, a while after the recording.
func (w world) open(later time.Duration) *council.Council {
	w.t.Helper()
	c, err := council.Open(w.t.Context(), council.Options{Dir: w.Project, Environ: w.Environ(), Now: func() time.Time { return recordedAt.Add(later) }})
	w.check(err)
	return c
}

func fixtures(t testing.TB, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*", pattern+".txtar"))
	if len(paths) == 0 {
		t.Fatalf("there is no fixture %s", pattern)
	}
	return paths
}

func each(t *testing.T, pattern string, test func(t *testing.T, w world, fixture string)) {
	for _, path := range fixtures(t, pattern) {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t), path)
		})
	}
}

func (w world) parse(fixture string) *txtar.Archive {
	archive, err := txtar.ParseFile(fixture)
	w.check(err)
	return archive
}

// put writes a private file that dates from the recording.
func (w world) put(path string, data []byte) {
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.check(os.WriteFile(path, data, 0o600))
	w.check(os.Chtimes(path, recordedAt, recordedAt))
}

// unpackRun puts a fixture's run into the project, and returns its directory.
// The paths in it stay those of another machine, as after the project has moved.
func (w world) unpackRun(fixture string) (dir string) {
	for _, file := range w.parse(fixture).Files {
		path := filepath.Join(w.Project, ".council", "runs", file.Name)
		if w.put(path, file.Data); filepath.Base(path) == "run.json" {
			dir = filepath.Dir(path)
		}
	}
	return dir
}

// files has the content of each file under dir, by its path from there.
func (w world) files(dir string) map[string]string {
	files := map[string]string{}
	w.check(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, readErr := os.ReadFile(filepath.Join(dir, path))
			files[path], err = string(data), readErr
		}
		return err
	}))
	return files
}

// doTasks plays the host, and continues the run.
func (w world) doTasks(c *council.Council, run *council.Run) *council.Run {
	w.t.Helper()
	for _, task := range run.Tasks {
		prompt, err := os.ReadFile(task.Prompt)
		w.check(err)
		w.Write(task.Reply, sample.Answer(string(prompt), false)+"\n")
	}
	run, err := c.Next(w.t.Context(), run.ID, council.NextOptions{})
	w.check(err)
	return run
}

func (w world) finish(c *council.Council, run *council.Run) *council.Run {
	w.t.Helper()
	for turns := 0; run.Status == "waiting" && turns < 20; turns++ {
		run = w.doTasks(c, run)
	}
	if run.Status != "completed" {
		w.t.Fatalf("the run is %s: %+v", run.Status, run)
	}
	return run
}
