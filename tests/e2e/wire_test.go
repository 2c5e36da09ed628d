package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// The world's own retry delay is a hundredth of a second, so only the header can explain the wait.
func TestNoRetryComesBeforeTheTimeThatTheVendorNames(t *testing.T) {
	t.Parallel()
	seconds := func(now time.Time) (http.Header, time.Time) {
		return http.Header{"Retry-After": {"1"}}, now.Add(time.Second)
	}
	asks := map[string]func(now time.Time) (header http.Header, earliest time.Time){
		"anthropic": seconds, "gemini": seconds, "grok": seconds, "ollama": seconds,
		"openai": func(now time.Time) (http.Header, time.Time) {
			return http.Header{"Retry-After-Ms": {"800"}}, now.Add(800 * time.Millisecond)
		},
		"studio": func(now time.Time) (http.Header, time.Time) {
			date := now.Add(2 * time.Second).Truncate(time.Second)
			return http.Header{"Retry-After": {date.UTC().Format(http.TimeFormat)}}, date
		},
	}
	const names = "anthropic,gemini,grok,ollama,openai,studio"
	var allowed sync.Map
	w := sandbox.New(t)
	server := w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		header, earliest := asks[r.Name](time.Now())
		first, again := allowed.LoadOrStore(r.Name, earliest)
		if !again {
			return fakevendor.Reply{Status: http.StatusTooManyRequests, Header: header, Text: "Slow down."}
		}
		if early := time.Until(first.(time.Time)); early > 0 {
			t.Errorf("%s was asked again %s too soon", r.Name, early)
		}
		return fakevendor.Reply{Text: "42"}
	}, strings.Split(names, ",")...)

	out := w.Run("council", "ask", "--providers", names, "--chair", "none", "Why?")
	if calls := len(server.Requests()); !strings.Contains(out.Stderr, "COUNCIL_DONE ok=6 total=6") || calls != 12 {
		t.Errorf("%d calls:\n%s", calls, out.Stderr)
	}
}

func TestStatusLooksForEachOllamaModelThatIsNamed(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	server := w.Vendors(fakevendor.InTurn(fakevendor.Reply{}), "ollama=qwen3")
	server.OnLookup(func(r fakevendor.Request) fakevendor.Reply {
		if r.Model == "qwen3" {
			return fakevendor.Reply{Status: http.StatusNotFound, Body: `{"error":"model 'qwen3' not found"}`}
		}
		return fakevendor.Reply{}
	})
	for roster, want := range map[string]string{
		"": "ollama pull qwen3", "ollama:llama3,ollama:qwen3": "ollama pull qwen3", "ollama:llama3": "running, with llama3",
	} {
		w.Env["COUNCIL_PROVIDERS"] = roster
		if out := w.Run("council", "status"); !strings.Contains(out.Stdout, want) {
			t.Errorf("with the roster %q, no %q in:\n%s", roster, want, out.Stdout)
		}
	}
	if calls := len(server.Requests()); calls > 0 {
		t.Errorf("%d model calls", calls)
	}
}
