package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestGateOnWarnsOfAWrongKey(t *testing.T) {
	w := sandbox.New(t)
	server := w.Vendors(func(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{} }, "openai", "gemini")
	server.OnLookup(func(r fakevendor.Request) (reply fakevendor.Reply) {
		if r.Key() == sandbox.KeyPrefix+"openai" {
			reply.Status = http.StatusUnauthorized
		}
		return reply
	})
	w.Commit()
	out := w.Must("council", "gate", "on")
	if !regexp.MustCompile(`- openai .*it would fail: .*OPENAI_API_KEY`).MatchString(out) || strings.Count(out, "would fail") != 1 || len(server.Requests()) > 0 {
		t.Errorf("after %d paid calls, gate on said:\n%s", len(server.Requests()), out)
	}
}
