package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
)

// missing names the first member of old that now lacks, or has with another value. It may have more.
func missing(path string, old, now any) string {
	switch old := old.(type) {
	case map[string]any:
		members, _ := now.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(old)) {
			if lost := missing(path+"."+name, old[name], members[name]); lost != "" {
				return lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			return fmt.Sprintf("%s had %d items, and has %d", path, len(old), len(items))
		}
		for i := range old {
			if lost := missing(fmt.Sprint(path, ".", i), old[i], items[i]); lost != "" {
				return lost
			}
		}
	default:
		if !reflect.DeepEqual(old, now) {
			return fmt.Sprintf("%s was %v, and is %v", path, old, now)
		}
	}
	return ""
}

func TestStoredRunsOpenInEveryFormat(t *testing.T) {
	each(t, "*.*", func(t *testing.T, w world, fixture string) {
		dir := w.unpackRun(fixture)
		before := w.files(dir)
		stored := sandbox.Decode[council.Run](t, before["run.json"])
		reviews := stored.Protocol == council.Review || stored.Protocol == council.Plan
		show := func(format string) string {
			// A review that gates something has its own exit codes.
			out := w.Run("council", "result", stored.ID, "--format", format)
			if out.Exit != stored.GateExit(stored.Request.GateFlags) || strings.Contains(out.Stderr, "error:") {
				t.Errorf("%s: exit %d\n%s", format, out.Exit, out.Stderr)
			}
			return out.Stdout
		}

		printed := show("json")
		w.check(sandbox.CheckRun([]byte(printed)))
		if lost := missing("run", sandbox.Decode[any](t, before["run.json"]), sandbox.Decode[any](t, strings.ReplaceAll(printed, w.Project, project))); lost != "" {
			t.Error(lost)
		}
		wants := map[string]string{"brief": string(stored.Status), "markdown": string(stored.Status), "html": string(stored.Status), "toon": string(stored.Status), "rounds": `"aa"`}
		if reviews {
			wants["sarif"], wants["github"] = `"version": "2.1.0"`, "::"
		}
		for format, want := range wants {
			if out := show(format); !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, out)
			}
		}
		if listed := w.Must("council", "result"); !strings.Contains(listed, stored.ID) || !strings.Contains(listed, string(stored.Status)) {
			t.Errorf("it is listed as:\n%s", listed)
		}
		if !maps.Equal(before, w.files(dir)) || len(w.server.Requests()) > 0 {
			t.Error("reading it changed it, or asked a model")
		}
	})
}

func TestWaitingRunsComeToTheirRecordedEnd(t *testing.T) {
	each(t, "*.waiting", func(t *testing.T, w world, fixture string) {
		c := w.open()
		stored, err := c.Result(t.Context(), w.unpackRun(fixture))
		w.check(err)
		run := w.finish(c, stored)

		asked := 0
		for _, call := range run.Calls {
			if old, ok := stored.Call(call.ID); ok && !reflect.DeepEqual(old, call) {
				t.Errorf("%s was %+v, and is %+v", call.ID, old, call)
			} else if !ok && (call.Provider == "aa" || call.Provider == "bb") {
				asked++
			}
		}
		if got := len(w.server.Requests()); got != asked {
			t.Errorf("%d calls were open, and %d were made", asked, got)
		}
		then := newWorld(t)
		recorded := sandbox.Decode[map[string]any](t, then.files(then.unpackRun(strings.Replace(fixture, ".waiting", ".finished", 1)))["run.json"])
		now := sandbox.Decode[map[string]any](t, w.files(run.Dir)["run.json"])
		// A decision's plan is a sentence of ours, which a run that is continued gets in today's words.
		delete(recorded["result"].(map[string]any), "plan")
		for _, member := range []string{"result", "rounds"} {
			if lost := missing(member, recorded[member], now[member]); lost != "" {
				t.Error(lost)
			}
		}
		w.check(sandbox.Audit(filepath.Dir(w.Project)))
	})
}

func TestFinishedRunsCanBeFollowed(t *testing.T) {
	each(t, "*.finished", func(t *testing.T, w world, fixture string) {
		dir := w.unpackRun(fixture)
		question := sandbox.Decode[council.Run](t, w.files(dir)["run.json"]).Question
		w.Must("council", "ask", "--providers", "aa", "--follow", dir, "And then?")
		if !strings.Contains(w.server.Requests()[0].Prompt, question) {
			t.Errorf("the follow-up does not know of %q", question)
		}
	})
}

func TestAStoredDebateExpiresByTheClock(t *testing.T) {
	each(t, "debate.waiting", func(t *testing.T, w world, fixture string) {
		dir := w.unpackRun(fixture)
		w.age(dir, 25*time.Hour)
		_, err := w.open().Next(t.Context(), dir, council.NextOptions{})
		if err == nil || !strings.Contains(err.Error(), "has expired") {
			t.Errorf("got %v", err)
		}
	})
}

func TestARunOfANewerFormatIsRefusedAndLeftUntouched(t *testing.T) {
	each(t, "debate.*", func(t *testing.T, w world, fixture string) {
		dir := w.unpackRun(fixture)
		id, run := filepath.Base(dir), sandbox.Decode[map[string]any](t, w.files(dir)["run.json"])
		for _, calls := range []any{run["calls"], "kept in some new way"} {
			run["format"], run["calls"] = 999, calls
			newer, _ := json.Marshal(run)
			w.check(os.WriteFile(filepath.Join(dir, "run.json"), newer, 0o600))
			before := w.files(dir)
			for _, line := range []string{"result ID", "result --wait ID", "result cancel ID", "next ID", "reply ID caller --failed why", "debate turn ID Yes.", "ask --follow ID Why?"} {
				out := w.Run("council", strings.Fields(strings.Replace(line, "ID", id, 1))...)
				if out.Exit != 1 || !strings.Contains(out.Stderr, "BAD_RECORD: run "+id+" has format 999") || !strings.Contains(out.Stderr, "update the plugin") {
					t.Errorf("%s: exit %d\n%s", line, out.Exit, out.Stderr)
				}
			}
			// Nor is it pruned, however old and surplus it is.
			w.Env["COUNCIL_MAX_JOBS"] = "1"
			w.age(dir, 365*24*time.Hour)
			w.startAnother(w.open())
			if !maps.Equal(before, w.files(dir)) {
				t.Error("it was changed")
			}
		}
	})
}

func TestACallUnderAnotherSeatIsRefused(t *testing.T) {
	each(t, "ask.waiting", func(_ *testing.T, w world, fixture string) {
		dir := w.unpackRun(fixture)
		w.put(filepath.Join(dir, "run.json"), []byte(strings.Replace(w.files(dir)["run.json"], `"seat": "aa"`, `"seat": "cc"`, 1)))
		w.says(`BAD_RECORD: .* is not a run's record`, "next", dir)
	})
}
