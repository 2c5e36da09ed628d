package forge

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/markdown"
	"claude-council/helper/internal/patch"
	"claude-council/tests/fakeforge"
)

// fixture is a client, and the mock that it talks to.
type fixture struct {
	Forge
	*testing.T
	mock   *fakeforge.Forge
	cfg    *config.Config
	client *client
	target Target
}

// The pull request adds new.go, and puts two lines above the three of old.go.
var (
	newFile = &patch.File{New: "new.go", Hunks: "@@ -0,0 +1,70 @@\n" + strings.Repeat("+n\n", 70)}
	oldFile = &patch.File{Old: "old.go", New: "old.go", Hunks: "@@ -1,3 +1,5 @@\n+x\n+y\n a\n b\n c\n"}
)

// onBoth runs a test against each forge.
func onBoth(t *testing.T, test func(*fixture)) {
	t.Parallel()
	for _, kind := range []fakeforge.Kind{fakeforge.GitHub, fakeforge.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			f := &fixture{T: t, mock: fakeforge.Start(t, kind)}
			f.mock.Commit(fakeforge.Base, map[string]string{"old.go": "a\nb\nc\n"})
			f.mock.Commit(fakeforge.Head, map[string]string{"old.go": "x\ny\na\nb\nc\n", "new.go": strings.Repeat("n\n", 70)})
			f.signIn(fakeforge.BotToken)
			test(f)
		})
	}
}

func (f *fixture) signIn(token string, more ...string) {
	var variables []string
	for name, value := range f.mock.Env(token) {
		variables = append(variables, name+"="+value)
	}
	f.cfg = checkout(f.T, slices.Concat(variables, more, []string{"PATH=" + os.Getenv("PATH")}), nil)
	var err error
	f.Forge, f.target, err = Find(f.Context(), f.cfg, "", nil)
	must(f.T, err)
	switch forge := f.Forge.(type) {
	case *github:
		f.client = forge.client
	case *gitlab:
		f.client = forge.client
	}
	skipWaits(f.client)
}

func (f *fixture) pick(gitHub, gitLab string) string {
	return map[Kind]string{GitHub: gitHub, GitLab: gitLab}[f.target.Kind]
}

func (f *fixture) equal(got, want any) {
	f.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.Errorf("\n got %v\nwant %v", got, want)
	}
}

func (f *fixture) fails(err error, denied bool, want string) {
	f.Helper()
	if got := explained(err); !strings.Contains(got, want) || errors.Is(err, ErrDenied) != denied {
		f.Errorf("got %q, want %q", got, want)
	}
}

func (f *fixture) draft(file *patch.File, first, last int, suggestion ...string) Draft {
	position, ok := Locate(file, first, last)
	f.equal(ok, true)
	return Draft{Position: position, Body: fmt.Sprint("On line ", last), Suggestion: suggestion}
}

func (f *fixture) open(drafts ...Draft) (refused []int, err error) {
	pr, err := f.PullRequest(f.Context())
	must(f.T, err)
	return f.Open(f.Context(), pr, drafts)
}

// onLines lists the threads that are on a line.
func (f *fixture) onLines() []Thread {
	threads, err := f.Threads(f.Context())
	must(f.T, err)
	return slices.DeleteFunc(threads, func(t Thread) bool { return t.Path == "" })
}

func TestReadAndFetch(t *testing.T) {
	onBoth(t, func(f *fixture) {
		head := f.mock.Commit(fakeforge.Head, map[string]string{"more.go": "m\n"})
		f.mock.Set(func(s *fakeforge.Settings) { s.Title, s.Description, s.Private = "T", "a\r\nb", true })
		pr, err := f.PullRequest(f.Context())
		must(f.T, err)
		f.equal([]any{pr.Title, pr.Description, pr.URL, pr.Author.Login, pr.Open, pr.Draft, pr.Fork, pr.Base.Ref, pr.Head.Branch, pr.Head.SHA},
			[]any{"T", "a\nb", f.mock.PullURL(), "author", true, false, false, "refs/heads/main", "feature", head})

		fetch := []string{"fetch", f.target.CloneURL(), pr.Head.Ref, pr.Base.Ref}
		if _, _, err := f.cfg.Repo.Exec(f.Context(), "", fetch...); err == nil {
			f.Error("git needed no token")
		}
		repo := f.Authorize(f.cfg.Repo.WithConfig("credential.helper=store"))
		if _, _, err := repo.Exec(f.Context(), "", "fetch", strings.Replace(f.mock.CloneURL(), "127.0.0.1", "localhost", 1)); err == nil {
			f.Error("git gave the token to a host of another name")
		}
		_, _, err = repo.Exec(f.Context(), "", fetch...)
		must(f.T, err)
		changed, _, err := repo.Exec(f.Context(), "", "diff", "--name-only", pr.Base.SHA+"..."+pr.Head.SHA)
		must(f.T, err)
		f.equal(strings.Fields(changed), "[more.go new.go old.go]")
		if _, err := os.Stat(f.cfg.Dir + "/.git-credentials"); err == nil {
			f.Error("git stored the token")
		}
	})
}

func TestAThreadsLife(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.mock.Draft(fakeforge.Maintainer)
		summary, err := f.Comment(f.Context(), "First.")
		must(f.T, err)
		must(f.T, f.Edit(f.Context(), summary, markdown.Inert("/merge\n@all #1 <img src=x>")))
		f.equal([]any{summary.Ours(), len(f.mock.Notes()), f.mock.Notes()[0].Body}, []any{true, 1, "\\/merge\n`@all` `#1` &lt;img src=x\\>"})

		refused, err := f.open(f.draft(newFile, 1, 1), f.draft(oldFile, 2, 4, "```", "/merge"))
		must(f.T, err)
		f.equal(refused, "[]")
		f.equal(fakeforge.Suggestions(f.mock.Threads()[1].Comments[0].Body), []fakeforge.Suggestion{{Label: f.pick("suggestion", "suggestion:-2+0"), Code: "```\n/merge\n"}})

		thread := f.onLines()[1]
		must(f.T, f.Reply(f.Context(), thread, "Fixed."))
		must(f.T, f.Edit(f.Context(), thread.Comments[0], "Edited."))
		must(f.T, f.SetResolved(f.Context(), thread, true))
		thread = f.onLines()[1]
		f.equal([]any{thread.Path, thread.Line, thread.Resolved, thread.ResolvedBy.Us, thread.Comments[0].Body, thread.Comments[0].Ours(), thread.Comments[1].Body},
			"[old.go 4 true true Edited. true Fixed.]")
		f.equal(thread.Comments[0].Author.Login, f.mock.Login(fakeforge.Bot))
		must(f.T, f.SetResolved(f.Context(), thread, false))
		thread = f.onLines()[1]
		f.equal([]any{thread.Resolved, thread.ResolvedBy == User{}, f.mock.Alive()}, "[false true []]")
	})
}

func TestWhoSaidWhatOverManyPages(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.mock.Set(func(s *fakeforge.Settings) { s.PageSize = 2 })
		people := []fakeforge.User{fakeforge.Maintainer, fakeforge.Author, fakeforge.Member, fakeforge.Stranger, fakeforge.Ghost}
		first := f.mock.Open(fakeforge.Bot, "new.go", 1, "Ours.")
		for _, who := range people {
			f.mock.Say(who, "Ours.")
			f.mock.Reply(who, first, "No.")
			f.mock.Open(who, "new.go", 2, "Theirs.")
		}
		f.mock.Resolve(fakeforge.Maintainer, first, true)
		threads, err := f.Threads(f.Context())
		must(f.T, err)
		f.equal(len(threads), 11)
		ours := slices.DeleteFunc(threads, func(t Thread) bool { return !t.Comments[0].Ours() })
		f.equal([]any{len(ours), ours[0].ResolvedBy.Login, ours[0].ResolvedBy.Us}, "[1 maintainer false]")
		var writers []bool
		for _, user := range append([]User{{}, ours[0].ResolvedBy}, authors(ours[0].Comments[1:])...) {
			can, err := f.CanWrite(f.Context(), user)
			must(f.T, err)
			writers = append(writers, can)
		}
		f.equal(writers, "[false true true false false false false]")

		f.mock.Edit(fakeforge.Maintainer, first, "Forged.")
		f.equal(f.onLines()[0].Comments[0].Ours(), f.pick("false", "true"))
	})
}

func authors(comments []Comment) (users []User) {
	for _, comment := range comments {
		users = append(users, comment.Author)
	}
	return users
}

func TestAFailedWriteIsMadeOnce(t *testing.T) {
	onBoth(t, func(f *fixture) {
		empty := f.mock.Save()
		for _, landed := range []bool{true, false} {
			f.mock.Restore(empty)
			var last string
			f.mock.Intercept(func(r fakeforge.Request) (fault fakeforge.Fault) {
				if r.Write && r.Body != last {
					last, fault = r.Body, fakeforge.Fault{Status: http.StatusBadGateway, Landed: landed}
				}
				return fault
			})
			summary, err := f.Comment(f.Context(), "Summary.\n")
			must(f.T, err)
			_, err = f.open(f.draft(newFile, 1, 1), f.draft(newFile, 2, 2, "m"))
			must(f.T, err)
			_, err = f.open(f.draft(newFile, 3, 3))
			must(f.T, err)
			for range 2 { // the same words again are another reply
				must(f.T, f.Reply(f.Context(), f.onLines()[0], "Fixed."))
				must(f.T, f.Edit(f.Context(), summary, "Edited."))
			}
			must(f.T, f.SetResolved(f.Context(), f.onLines()[0], true))
			notes, threads := f.mock.Notes(), f.mock.Threads()
			f.equal([]any{len(notes), notes[0].Body, len(threads), len(threads[0].Comments), threads[0].Resolved()}, "[1 Edited. 3 3 true]")
		}
	})
}

func TestABadPositionCostsOnlyItsOwnThread(t *testing.T) {
	onBoth(t, func(f *fixture) {
		outside := Draft{Position: Position{Path: "old.go", oldPath: "old.go", First: 99, Last: 99}, Body: "Outside."}
		refused, err := f.open(f.draft(newFile, 1, 1), outside, f.draft(oldFile, 5, 5))
		must(f.T, err)
		f.equal([]any{refused, len(f.mock.Threads()), len(f.mock.Violations())}, f.pick("[[1] 2 2]", "[[1] 2 1]"))
	})
}

func TestManyThreadsAndARateLimit(t *testing.T) {
	onBoth(t, func(f *fixture) {
		var drafts []Draft
		for line := 1; line <= 65; line++ {
			drafts = append(drafts, f.draft(newFile, line, line))
		}
		_, err := f.open(drafts...)
		must(f.T, err)
		f.equal([]int{len(f.mock.Threads()), len(f.mock.Reviews())}, f.pick("[65 2]", "[65 0]"))

		f.signIn(fakeforge.BotToken)
		f.client.now, f.client.sleep = time.Now, sleep
		limit := fakeforge.Fault{RetryAfter: 1}
		f.mock.Intercept(func(fakeforge.Request) (fault fakeforge.Fault) {
			fault, limit = limit, fakeforge.Fault{}
			return fault
		})
		_, err = f.Comment(f.Context(), "Summary.")
		must(f.T, err)
		f.equal(len(f.mock.Notes()), 1)
	})
}

func TestErrorsNameWhatIsMissing(t *testing.T) {
	onBoth(t, func(f *fixture) {
		f.mock.Open(fakeforge.Bot, "new.go", 1, "Ours.")
		_, err := f.Comment(f.Context(), strings.Repeat("x", MaxBody+1))
		f.fails(err, false, "a comment holds 65536")
		if f.target.Kind == GitHub {
			f.mock.Draft(fakeforge.Bot)
			_, err = f.open(f.draft(newFile, 1, 1), f.draft(newFile, 2, 2))
			f.fails(err, false, "submit or discard the review")
		}

		f.signIn(fakeforge.ReadOnlyToken)
		_, err = f.open(f.draft(newFile, 1, 1), f.draft(newFile, 2, 2))
		f.fails(err, true, f.pick("GITHUB_TOKEN needs the permission pull-requests: write", "GITLAB_TOKEN needs the api scope"))
		f.signIn(fakeforge.NoResolveToken)
		f.fails(f.SetResolved(f.Context(), f.onLines()[0], true), true, f.pick("contents: write", "the Developer role"))
		f.signIn("expired")
		_, err = f.PullRequest(f.Context())
		f.fails(err, true, ": HTTP 401 "+f.pick("Bad credentials", "Unauthorized")+"; the token from "+f.pick("GITHUB", "GITLAB")+"_TOKEN is wrong or has expired")

		f.signIn("")
		_, err = f.PullRequest(f.Context())
		must(f.T, err)
		_, err = f.Threads(f.Context())
		f.fails(err, true, f.pick("there is no token for this host; set GITHUB_TOKEN", "CI_JOB_TOKEN can read only"))
		f.mock.Set(func(s *fakeforge.Settings) { s.Private = true })
		f.signIn("", "CI_JOB_TOKEN=")
		_, err = f.PullRequest(f.Context())
		f.fails(err, false, "if the repository is private, set "+f.pick("GITHUB_TOKEN", "GITLAB_TOKEN"))
	})
}

func TestAPrivateCertificate(t *testing.T) {
	onBoth(t, func(f *fixture) {
		api := f.pick("GITHUB_API_URL=", "CI_API_V4_URL=") + strings.Replace(f.mock.API(), f.mock.URL, f.mock.Secure, 1)
		f.signIn(fakeforge.BotToken, api)
		_, err := f.PullRequest(f.Context())
		f.fails(err, false, "if you trust this server")
		f.signIn(fakeforge.BotToken, api, f.pick("NODE_EXTRA_CA_CERTS=", "CI_SERVER_TLS_CA_FILE=")+f.mock.CertFile)
		_, err = f.PullRequest(f.Context())
		must(f.T, err)
	})
}
