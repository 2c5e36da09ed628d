package mcp

import (
	"strings"
	"sync/atomic"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestAFailedRoleIsAskedAgainOnlyOnRequest(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	var mended atomic.Bool
	vendors := w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if r.Name == "bb" && !mended.Load() {
			return fakevendor.Reply{Status: 400, Text: "broken"}
		}
		return agree(r)
	}, "aa", "bb")
	c := connect(t, w)
	mustHold(t, c.must("start", input{"as": "panel", "words": "Why is stats slow?"}), "partial", `"again":true`)
	mended.Store(true)
	mustHold(t, c.must("continue", input{"run": "last"}), "partial")
	mustHold(t, c.must("continue", input{"run": "last", "again": true}), "3 of 3", "bb agrees.")
	if asked := len(vendors.Requests()); asked != 4 {
		t.Errorf("three roles and one retry took %d calls", asked)
	}
	mustHold(t, c.must("result", input{"run": "slow stats"}), "# Council runs", "Why is stats slow?")
}

func TestADebateTakesAFileAndStopsThroughTheTool(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	vendors := w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if strings.Contains(r.Prompt, "You chair") {
			return fakevendor.Reply{Text: "Run it at night."}
		}
		return fakevendor.Reply{Text: "It is safe.\nVERDICT: AGREE"}
	}, "aa", "bb")
	w.Write("schema.sql", "create table orders;\n")
	c := connect(t, w)
	mustHold(t, c.must("start", input{"words": "argue: UUID?"}), "FILE: PATH", "STOP")
	c.must("continue", input{"run": "last", "task": "caller", "reply": "FILE: schema.sql"})
	mustHold(t, vendors.Requests()[2].Prompt, "create table orders;")
	mustHold(t, c.must("continue", input{"run": "last", "task": "caller", "reply": "STOP"}), "stopped", "Run it at night.")
}
