package compat

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"claude-council/helper/council"
	"claude-council/tests/sample"
)

var record = flag.String("record", "", "store the runs that this directory of testdata does not have yet")

func TestEveryJobHasItsFixtures(t *testing.T) {
	for _, job := range sample.Jobs {
		if *record != "" {
			newWorld(t).record(job)
		}
		fixtures(t, job.Name+".waiting")
		fixtures(t, job.Name+".finished")
	}
}

// record keeps a run as it waits for its host for the last time, and as it has ended.
func (w world) record(job sample.Job) {
	args := job.SetUp(w.t, w.World, []string{"aa", "bb", "host"})
	c := w.open(0)
	run, err := c.Start(w.t.Context(), w.request(c, job.Protocol(), args[1:]))
	w.check(err)
	var waiting []byte
	for run.Status == "waiting" {
		waiting, run = w.pack(run), w.doTasks(c, run)
	}
	for state, archive := range map[string][]byte{"waiting": waiting, "finished": w.pack(w.finish(c, run))} {
		path := filepath.Join("testdata", *record, job.Name+"."+state+".txtar")
		if _, err := os.Stat(path); err != nil && archive != nil {
			w.check(os.MkdirAll(filepath.Dir(path), 0o755))
			w.check(os.WriteFile(path, archive, 0o644))
		}
	}
}

func (w world) request(c *council.Council, protocol string, args []string) council.Request {
	question, flags := "", []council.Flag{{Name: "seed", Text: "1"}}
	for _, arg := range args {
		if given, isFlag := strings.CutPrefix(arg, "--"); isFlag {
			name, value, _ := strings.Cut(given, "=")
			flags = append(flags, council.Flag{Name: name, Text: cmp.Or(value, "true")})
		} else {
			question = arg
		}
	}
	req, err := c.NewRequest(council.Protocol(protocol), question, flags...)
	w.check(err)
	return req
}

// pack leaves out what no version reads back: prompts, reports, the log, and what belongs to closed tasks and rounds.
func (w world) pack(run *council.Run) []byte {
	var archive txtar.Archive
	files := w.files(run.Dir)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		open := slices.ContainsFunc(run.Tasks, func(t council.Task) bool { return strings.HasPrefix(name, "tasks/"+t.ID+".") })
		if open || slices.Contains([]string{".gitignore", "run.json", "material.json", "done"}, name) || strings.HasPrefix(name, "calls/") && !run.Status.Final() {
			archive.Files = append(archive.Files, txtar.File{Name: run.ID + "/" + name, Data: []byte(strings.ReplaceAll(files[name], w.Project, project))})
		}
	}
	return txtar.Format(&archive)
}
