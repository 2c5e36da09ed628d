package mcp

import (
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestAToolReturnsInTimeAndItsRunGoesOn(t *testing.T) {
	t.Parallel()
	w, released := sandbox.New(t), make(chan struct{})
	vendors := w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		select {
		case <-released:
		case <-r.Gone:
		}
		return fakevendor.Reply{Text: "Take UUID."}
	}, "aa")
	w.Env["COUNCIL_HOST_WAIT"] = "0.1"
	c := connect(t, w)
	mustHold(t, c.must("start", input{"words": "UUID?"}), "ask: running")
	mustHold(t, c.must("result", input{"run": "last", "wait": true}), "ask: running")
	close(released)
	w.Env["COUNCIL_HOST_WAIT"] = "0"
	mustHold(t, w.Run("council", "result", "--wait", "last").Stdout, "`, completed, ", "Take UUID.")
	if calls := len(vendors.Requests()); calls != 1 {
		t.Errorf("%d calls were paid for, want 1", calls)
	}
}
