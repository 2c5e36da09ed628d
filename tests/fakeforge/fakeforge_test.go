package fakeforge

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"claude-council/tests/sandbox"
)

const (
	pulls  = "/repos/acme/shop/pulls/42"
	issues = "/repos/acme/shop/issues/42/comments"
	merges = "/projects/acme%2Fshop/merge_requests/42"
)

func numbered(from, to int) (lines string) {
	for n := from; n <= to; n++ {
		lines += fmt.Sprintln("line", n)
	}
	return lines
}

// started has a pull request that adds new.txt, and in a.txt adds line 3 and removes the old line 20, in two hunks.
func started(t *testing.T, kind Kind) *Forge {
	t.Parallel()
	f := Start(t, kind)
	f.Commit(Base, map[string]string{"a.txt": numbered(1, 30), "same.txt": "same\n"})
	f.Commit(Head, map[string]string{"a.txt": numbered(1, 2) + "added\n" + numbered(3, 19) + numbered(21, 30), "new.txt": "new\n"})
	return f
}

type reply struct {
	status int
	body   string
	header http.Header
}

func send(t *testing.T, token, method, url, body string) reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	check(err)
	request.Header.Set("Content-Type", "application/json")
	if token == JobToken {
		request.Header.Set("Job-Token", token)
	} else {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	check(err)
	return reply{response.StatusCode, string(data), response.Header}
}

func (r reply) want(t *testing.T, status int, part string) reply {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %s\nwant %d with %q", r.status, r.body, status, part)
	}
	return r
}

func wantViolation(t *testing.T, f *Forge, want bool) {
	t.Helper()
	if got := f.Violations(); (len(got) > 0) != want {
		t.Errorf("the violations are %q", got)
	}
}

func query(t *testing.T, f *Forge, token, query string) reply {
	t.Helper()
	body, err := json.Marshal(object{"query": query})
	check(err)
	return send(t, token, "POST", f.GraphQL(), string(body))
}

func TestGitHubChecksAReviewAgainstTheSchemaAndTheDiff(t *testing.T) {
	f := started(t, GitHub)
	for comment, refusal := range map[string]string{
		`"line":3`:                "",
		`"line":20,"side":"LEFT"`: "",
		`"line":6,"start_line":1,"start_side":"RIGHT"`: "",
		`"line":7`:                                              "part of the diff",
		`"line":3,"side":"right"`:                               "part of the diff",
		`"line":"3"`:                                            "want integer",
		`"line":3,"startLine":1`:                                "startLine",
		`"subject_type":"file"`:                                 "subject_type",
		`"line":3,"start_line":1`:                               "start_side",
		`"line":1,"path":"same.txt"`:                            "could not be resolved",
		`"line":3,"start_line":3,"start_side":"RIGHT"`:          "must precede",
		`"line":20,"start_line":3,"start_side":"RIGHT"`:         "same hunk",
		`"line":3,"body":"` + strings.Repeat("é", 65_537) + `"`: "too long",
	} {
		status, threads := 200, len(f.Threads())+2
		if refusal != "" {
			status, threads = 422, threads-2
		}
		send(t, BotToken, "POST", f.API()+pulls+"/reviews",
			`{"event":"COMMENT","body":"b","comments":[{"path":"new.txt","line":1,"body":"b"},{"path":"a.txt","body":"b",`+comment+`}]}`).want(t, status, refusal)
		wantViolation(t, f, refusal != "")
		if got := len(f.Threads()); got != threads {
			t.Errorf("%.40s: %d threads, want %d", comment, got, threads)
		}
	}
	for _, bad := range [][3]string{
		{"/reviews", `{"event":"APPROVE"}`, "not permitted"},
		{"/reviews", `{"event":"COMMENT"}`, "blank"},
		{"/reviews", `{"event":"comment","body":"b"}`, "must be one of"},
		{"/comments", `{"body":"b","path":"a.txt","line":3}`, "commit_id"},
		{"/comments", `{"body":"b","path":"a.txt","line":3,"commit_id":"abc"}`, "not part of the pull request"},
		{"/comments?limit=1", `{}`, "no parameter"},
	} {
		send(t, BotToken, "POST", f.API()+pulls+bad[0], bad[1]).want(t, 422, bad[2])
		wantViolation(t, f, true)
	}
	send(t, BotToken, "POST", f.API()+pulls+"/reviews", `{"body":"b"}`).want(t, 200, "PENDING")
	send(t, BotToken, "POST", f.API()+pulls+"/reviews", `{"event":"COMMENT","body":"b"}`).want(t, 422, "one pending review")
}

func TestGraphQLIsCheckedAgainstTheSchema(t *testing.T) {
	f := started(t, GitHub)
	first := f.Open(Bot, "a.txt", 3, "one")
	f.Open(Ghost, "new.txt", 1, "two")
	pull := func(fields string) reply {
		return query(t, f, BotToken, `{repository(owner:"acme",name:"shop"){pullRequest(number:42){`+fields+`}}}`)
	}
	const authors = `{nodes{comments(first:1){nodes{author{login ...on Bot{__typename}}}}} pageInfo{hasNextPage endCursor}}`
	pull(`reviewThreads(first:1)`+authors).want(t, 200, `{"__typename":"Bot","login":"github-actions"}}]}}],"pageInfo":{"endCursor":"1","hasNextPage":true}`)
	pull(`reviewThreads(first:1,after:"1")`+authors).want(t, 200, `{"author":null}]}}],"pageInfo":{"endCursor":"2","hasNextPage":false}`)
	for fields, refusal := range map[string]string{
		`reviewThreads(first:1){nodes{resolved}}`: "Cannot query field",
		`reviewThreads(first:"1"){totalCount}`:    "Int cannot represent",
		`reviewThreads{nodes{id}}`:                "MISSING_PAGINATION",
		`reviewThreads(first:101){nodes{id}}`:     "MISSING_PAGINATION",
	} {
		pull(fields).want(t, 200, refusal)
		wantViolation(t, f, true)
	}

	resolve := fmt.Sprintf(`mutation{resolveReviewThread(input:{threadId:"PRRT_%d"}){thread{isResolved}}}`, first)
	query(t, f, NoResolveToken, resolve).want(t, 200, "FORBIDDEN")
	pull(`reviewThreads(first:1){nodes{isResolved}}`).want(t, 200, `"isResolved":false`)
	query(t, f, BotToken, resolve).want(t, 200, `"isResolved":true`)

	f.Commit(Base, map[string]string{"a.txt": "top\n" + numbered(1, 30)})
	f.Rebase()
	f.Commit(Head, map[string]string{"new.txt": "newer\n"})
	pull(`reviewThreads(first:2){nodes{line isOutdated}}`).want(t, 200, `[{"isOutdated":false,"line":4},{"isOutdated":true,"line":null}]`)
}

func TestGitLabChecksAPositionAgainstTheDiff(t *testing.T) {
	f := started(t, GitLab)
	refs := sandbox.Decode[struct {
		Refs json.RawMessage `json:"diff_refs"`
	}](t, send(t, BotToken, "GET", f.API()+merges, "").body).Refs
	for position, refusal := range map[string]string{
		`"new_line":3`:                                       "",
		`"old_line":20`:                                      "",
		`"old_line":3,"new_line":4`:                          "",
		`"position_type":"file"`:                             "",
		`"new_line":4`:                                       "line_code",
		`"old_line":4,"new_line":4`:                          "line_code",
		`"old_line":0,"new_line":3`:                          "line_code",
		`"new_line":3,"old_path":""`:                         "old_path] is missing",
		`"new_line":3,"head_sha":"abc"`:                      "no version",
		`"new_line":3,"line":3`:                              "no parameter",
		`"new_line":3,"line_range":{"start":{"type":"new"}}`: "needs a type and a line_code",
		`"old_path":"new.txt","new_path":"new.txt","old_line":1,"new_line":1`: "line_code",
	} {
		status := 201
		if refusal != "" {
			status = 400
		}
		send(t, BotToken, "POST", f.API()+merges+"/discussions",
			`{"body":"b","position":`+string(refs[:len(refs)-1])+`,"position_type":"text","old_path":"a.txt","new_path":"a.txt",`+position+`}}`).want(t, status, refusal)
		wantViolation(t, f, refusal != "")
	}
	send(t, BotToken, "POST", f.API()+merges+"/draft_notes", `{"body":"b"}`).want(t, 400, "no parameter body")
	wantViolation(t, f, true)
	f.Draft(Bot)
	send(t, BotToken, "POST", f.API()+merges+"/draft_notes/bulk_publish", "").want(t, 204, "")
	if threads := f.Threads(); len(threads) != 5 {
		t.Errorf("want four threads and the old draft:\n%s", f)
	}
}

func TestGitLabRunsQuickActionsOnPostingAndEditing(t *testing.T) {
	f := started(t, GitLab)
	send(t, BotToken, "POST", f.API()+merges+"/notes", `{"body":"/close"}`).want(t, 202, "")
	send(t, BotToken, "POST", f.API()+merges+"/notes", "{\"body\":\"```\\n/merge\\n```\\n\\\\/merge\\n\\n> /merge\"}").want(t, 201, "")
	send(t, BotToken, "PUT", fmt.Sprint(f.API(), merges, "/notes/", f.Notes()[0].ID), `{"body":"a\n/ME\rRGE\nb"}`).want(t, 200, `"body":"a\nb"`)
	if got, want := f.Alive(), []Effect{{QuickAction, "/close"}, {QuickAction, "/MERGE"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatComesAlive(t *testing.T) {
	for body, want := range map[string][]Effect{
		"`@a #1 <b>` <!-- @a <b> --> &lt;b> @\u200ba\n```\n@a\n```": nil,
		`\@a and &#64;b`:              {{Mention, "@a"}, {Mention, "@b"}},
		`\#1, GH-2, o/r#3`:            {{Reference, "#1"}, {Reference, "GH-2"}, {Reference, "o/r#3"}},
		"http://x.test/o/r/issues/4":  {{Reference, "http://x.test/o/r/issues/4"}},
		"[![a](p.png)](u)":            {{Link, "u"}, {Picture, "p.png"}},
		"<!-- a --><img src=p.png>":   {{HTML, "img"}, {Picture, "p.png"}},
		"```\n```\n@a <kbd>\n```\n@b": {{HTML, "kbd"}, {Mention, "@a"}},
	} {
		if got := effects(GitHub, body); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
}

func TestTokensPagesLimitsAndFaults(t *testing.T) {
	for _, kind := range []Kind{GitHub, GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			f := started(t, kind)
			notes := f.API() + pick(kind, issues, merges+"/notes")
			post := func(token string) reply { return send(t, token, "POST", notes, `{"body":"b"}`) }
			post("wrong").want(t, 401, "")
			post(ReadOnlyToken).want(t, 403, pick(kind, "not accessible by integration", "insufficient_scope"))
			send(t, pick(kind, BotToken, JobToken), "GET", f.API()+"/user", "").want(t, pick(kind, 403, 401), "")

			f.Intercept(func(Request) Fault { return Fault{Status: 502, Landed: true} })
			post(BotToken).want(t, 502, "")
			f.Intercept(nil)
			saved := f.Save()
			post(BotToken).want(t, 201, "")
			if f.Restore(saved); len(f.Notes()) != 1 {
				t.Errorf("want the note that had landed:\n%s", f)
			}

			for range 30 {
				f.Say(Stranger, "more")
			}
			next, _, _ := strings.Cut(send(t, BotToken, "GET", notes, "").header.Get("Link"), ">")
			last := send(t, BotToken, "GET", strings.TrimPrefix(next, "<"), "")
			if got := len(sandbox.Decode[[]any](t, last.body)); got != pick(kind, 1, 11) || last.header.Get("Link") != "" {
				t.Errorf("the last page has %d notes, and the link %q", got, last.header.Get("Link"))
			}

			f.Set(func(s *Settings) { s.Private, s.WriteLimit, s.Window = true, 1, time.Hour })
			send(t, StrangerToken, "GET", notes, "").want(t, 404, "")
			post(BotToken).want(t, 201, "")
			if post(BotToken).want(t, pick(kind, 403, 429), "").header.Get("Retry-After") == "" {
				t.Error("the rate limit has no Retry-After")
			}
			wantViolation(t, f, false)
			post(BotToken)
			wantViolation(t, f, true)
		})
	}
}

func TestGitFetchesThePullRequestOfAPrivateProjectOnlyWithAToken(t *testing.T) {
	f := started(t, GitLab)
	f.Set(func(s *Settings) { s.Private = true })
	r := newRepo(t.TempDir(), GitLab)
	fetch := func(url string) error {
		_, err := r.try("", "-c", "core.askPass=true", "fetch", "--depth=1", url, "refs/merge-requests/42/head")
		return err
	}
	if fetch(f.CloneURL()) == nil {
		t.Error("git fetched without a token")
	}
	if err := fetch(strings.Replace(f.CloneURL(), "//", "//oauth2:"+BotToken+"@", 1)); err != nil {
		t.Fatal(err)
	}
	if got := r.git("show", "FETCH_HEAD:new.txt"); got != "new" {
		t.Errorf("new.txt is %q", got)
	}
}
