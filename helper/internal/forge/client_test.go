package forge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-council/helper/internal/fault"
)

const secret = "made-up-token"

// skipWaits gives a client a clock that only its waits move, and returns those.
func skipWaits(c *client) *[]time.Duration {
	waits, now := new([]time.Duration), time.Unix(1_000_000, 0)
	c.now = func() time.Time { return now }
	c.sleep = func(_ context.Context, d time.Duration) error {
		*waits, now = append(*waits, d), now.Add(d)
		return nil
	}
	return waits
}

func serve(t *testing.T, handler http.HandlerFunc) (*client, *[]time.Duration) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c := newClient(Target{Kind: GitLab, Origin: server.URL, Repo: "g/p", Number: 1},
		token{value: secret, source: "GITLAB_TOKEN", header: privateTokenHeader}, "sign in", server.Client().Transport)
	return c, skipWaits(c)
}

func TestTheTokenStaysOnItsHost(t *testing.T) {
	other, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another host got %s", r.URL) })
	c, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.Origin, http.StatusTemporaryRedirect)
		case r.URL.Path == "/renamed":
			http.Redirect(w, r, "/list?"+r.URL.RawQuery, http.StatusMovedPermanently)
		case r.FormValue("page") == "":
			w.Header().Set("Link", fmt.Sprintf(`<%[1]s/x?page=9>; rel="last", <%[1]s/x?page=2>; rel="next"`, other.Origin))
			fmt.Fprint(w, "[1]")
		default:
			fmt.Fprintf(w, "[%s]", r.FormValue("page"))
		}
	})
	if got, err := listPages[int](t.Context(), c, call{url: c.Origin + "/renamed"}); err != nil || !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := c.do(t.Context(), call{url: c.Origin + "/away"}, nil); !hasStatus(err, http.StatusTemporaryRedirect) {
		t.Errorf("a redirect to another host gave %v", err)
	}
	if _, err := c.do(t.Context(), call{method: http.MethodPost, url: c.Origin + "/renamed"}, nil); !hasStatus(err, http.StatusMovedPermanently) {
		t.Errorf("a write that was redirected to a read gave %v", err)
	}
}

func TestFailures(t *testing.T) {
	const spent = "Date=Thu, 01 Jan 1970 00:01:40 GMT|X-Ratelimit-Remaining=0|X-Ratelimit-Reset="
	for _, test := range []struct {
		status                    int
		header, body, waits, want string
		denied                    bool
	}{
		{429, "Retry-After=7", "Retry later", "[7s 7s 7s 7s]", "rate limit; try again in a few", false},
		{403, spent + "130", "{}", "[30s 30s 30s 30s]", "rate limit", false},
		{403, spent + "3100", "{}", "[]", "ends in 50 minutes", false},
		{403, "", `{"message": "You have exceeded a secondary rate limit"}`, "[1m0s 2m0s 4m0s]", "rate limit", false},
		{200, "Retry-After=2", `{"errors": [{"type": "RATE_LIMITED"}]}`, "[2s 2s 2s 2s]", "rate limit", false},
		{502, "", "<html>", "[500ms 1s 2s 4s]", "HTTP 502; check that", false},
		{200, "", `{"errors": [{"message": "Something went wrong"}]}`, "[500ms 1s 2s 4s]", "Something went wrong", false},
		{401, "", `{"message": "bad\n\u001b[2J` + secret + `"}`, "[]", "HTTP 401 bad [token]; the token from GITLAB_TOKEN is wrong", true},
		{403, "", `{"error": "insufficient_scope"}`, "[]", "insufficient_scope; the token from GITLAB_TOKEN needs a scope", true},
		{400, "", `{"message": {"base":["no"]}, "errors": ["a", {"message": "b"}]}`, "[]", `{"base":["no"]}: a: b`, false},
		{200, "", "<html>Sign in", "[]", "not what its API gives", false},
	} {
		c, waits := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			for field := range strings.SplitSeq(test.header, "|") {
				if name, value, ok := strings.Cut(field, "="); ok {
					w.Header().Set(name, value)
				}
			}
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		_, err := c.do(t.Context(), call{url: c.Origin, query: true, needs: "a scope"}, new(object))
		if got := explained(err); !strings.Contains(got, test.want) || fmt.Sprint(*waits) != test.waits || errors.Is(err, ErrDenied) != test.denied {
			t.Errorf("%d %s: waited %v, and got %q", test.status, test.body, *waits, got)
		}
	}
}

func explained(err error) string {
	if err == nil {
		return "no error"
	}
	return err.Error() + "; " + fault.From(err).Help
}

func TestAnswersAreBounded(t *testing.T) {
	for padding, want := range map[int]string{0: "more than 200 pages", 8 << 20: "larger than 64 MB"} {
		page := "[]" + strings.Repeat(" ", padding)
		c, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", `</?page=1>; rel="next"`)
			_, _ = io.WriteString(w, page)
		})
		if _, err := listPages[int](t.Context(), c, call{url: c.Origin}); !strings.Contains(explained(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWritesArePaced(t *testing.T) {
	c, waits := serve(t, func(http.ResponseWriter, *http.Request) {})
	for i := range 2 * (burst + 3) {
		_, err := c.do(t.Context(), call{url: c.Origin, write: i%2 == 0}, nil)
		must(t, err)
	}
	if got := fmt.Sprint(*waits); got != "[1s 1s 1s]" {
		t.Errorf("waited %s", got)
	}
}

func TestGitLabsDiffMayLagBehindAPush(t *testing.T) {
	old, head := strings.Repeat("a", 40), strings.Repeat("b", 40)
	for _, diffs := range [][]string{{"", old, head}, slices.Repeat([]string{old}, maxAttempts)} {
		want := diffs[len(diffs)-1] == head
		c, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"sha": %q, "target_branch": "main", "diff_refs": {"base_sha": %q, "head_sha": %q}}`, head, old, diffs[0])
			diffs = diffs[1:]
		})
		if pr, err := (&gitlab{client: c, project: c.Origin}).PullRequest(t.Context()); (err == nil) != want || want && pr.Head.SHA != head {
			t.Errorf("got %+v, %v", pr, err)
		}
	}
}

func TestAPushThatResolvesIsNobodysDecision(t *testing.T) {
	for pushedAt, want := range map[string]string{"10:00:00": "", "09:00:00": "dev"} {
		var discussion gitlabDiscussion
		must(t, json.Unmarshal(fmt.Appendf(nil, `{"notes": [
			{"body": "Wrong.", "resolved": true, "resolved_by": {"id": 2, "username": "dev"}, "resolved_at": "2026-01-01T10:00:00.4Z"},
			{"body": "Private.", "internal": true},
			{"body": "changed this line in version 2 of the diff", "system": true, "author": {"id": 2}, "created_at": "2026-01-01T%sZ"}]}`, pushedAt), &discussion))
		if got := (&gitlab{client: new(client)}).thread(discussion); !got.Resolved || got.ResolvedBy.Login != want || len(got.Comments) != 1 {
			t.Errorf("pushed at %s: got %+v", pushedAt, got)
		}
	}
}
