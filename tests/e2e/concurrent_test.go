package e2e

import (
	"fmt"
	"regexp"
	"sync"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestSimultaneousRunsDoNotMix(t *testing.T) {
	t.Parallel()
	const runs = 50
	w, ticket := sandbox.New(t), regexp.MustCompile(`ticket \d+`)
	// No answer is given until every run has asked, so that all fifty overlap.
	var asked sync.WaitGroup
	asked.Add(2 * runs)
	w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		asked.Done()
		asked.Wait()
		return fakevendor.Reply{Text: r.Name + " on " + ticket.FindString(r.Prompt)}
	}, "aa", "bb")

	var all sync.WaitGroup
	for i := range runs {
		all.Go(func() { w.Run("council", "ask", "--chair", "none", fmt.Sprint("The same words, ticket ", i)) })
	}
	all.Wait()

	listed := sandbox.Decode[council.Listing](t, w.Must("council", "result", "--format", "json")).Runs
	if len(listed) != runs {
		t.Fatalf("%d runs are stored", len(listed))
	}
	for _, entry := range listed {
		run := sandbox.Decode[council.Run](t, w.Must("council", "result", entry.ID, "--format", "json"))
		if len(run.Calls) != 2 {
			t.Errorf("%s has %d calls", run.ID, len(run.Calls))
		}
		for _, call := range run.Calls {
			if want := call.Seat + " on " + ticket.FindString(run.Question); call.Text != want {
				t.Errorf("%s holds %q, not %q", run.ID, call.Text, want)
			}
		}
	}
}
