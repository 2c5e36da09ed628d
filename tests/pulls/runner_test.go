// Package pulls drives the real command against strict mocks of GitHub and GitLab, as a CI job or a user would.
package pulls

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

type files = map[string]string

// project is a pull request on a forge, and the models that review it.
type project struct {
	*fakeforge.Forge
	t      *testing.T
	vendor *fakevendor.Server
	token  string
	// checkouts holds a directory for each commit that a runner has checked out, since a copy is faster than a fetch.
	checkouts map[string]string
}

func newProject(t *testing.T, kind fakeforge.Kind, model func(fakevendor.Request) fakevendor.Reply) *project {
	p := &project{Forge: fakeforge.Start(t, kind), t: t, vendor: fakevendor.Start(model), token: fakeforge.BotToken, checkouts: map[string]string{}}
	t.Cleanup(p.vendor.Close)
	return p
}

func onBothForges(t *testing.T, model func(fakevendor.Request) fakevendor.Reply, test func(*testing.T, *project)) {
	t.Parallel()
	for _, kind := range []fakeforge.Kind{fakeforge.GitHub, fakeforge.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, newProject(t, kind, model))
		})
	}
}

// either picks what holds on this project's forge.
func (p *project) either(gitHub, gitLab string) string {
	if p.Kind == fakeforge.GitHub {
		return gitHub
	}
	return gitLab
}

const (
	stub       = "def mean(prices):\n    raise NotImplementedError\n"
	faulty     = "def mean(prices):\n    return sum(prices) / len(prices)  # BUG: mean divides by zero\n"
	mended     = "def mean(prices):\n    return sum(prices) / max(len(prices), 1)\n"
	meanThread = "mean.py open, 1 of ours"
)

// header keeps what is added above it out of the hunks below it.
var header = lines(8, "# note %d")

// withFault opens the pull request, with one fault.
func (p *project) withFault() {
	p.Commit(fakeforge.Base, files{"mean.py": stub})
	p.Commit(fakeforge.Head, files{"mean.py": faulty})
}

var footerKey = regexp.MustCompile(`(?s).*(COUNCIL-BLOCKS-KEY: \w+)`)

// saying is a model that gives these findings whatever it is shown, and confirms every claim.
func saying(findings string) func(fakevendor.Request) fakevendor.Reply {
	return func(r fakevendor.Request) fakevendor.Reply {
		footer := fmt.Sprintf("BLOCKERS: %d\n%s", strings.Count(findings, "BLOCKER:"), findings)
		if claims := strings.Count(r.Prompt, "## Claim "); claims > 0 {
			footer = lines(claims, "CHECK: %d | confirmed | it is so")
		}
		return fakevendor.Reply{Text: footerKey.FindStringSubmatch(r.Prompt)[1] + "\n" + footer}
	}
}

func lines(count int, format string) string {
	var out strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&out, format+"\n", n)
	}
	return out.String()
}

// machine has the models' keys and an empty home. No file of the helper's there may come to hold a token.
func (p *project) machine(env map[string]string) *sandbox.World {
	w := sandbox.New(p.t)
	maps.Copy(w.Env, sandbox.VendorEnv(p.vendor, "openai", "gemini"))
	maps.Copy(w.Env, env)
	p.t.Cleanup(func() {
		if err := sandbox.Audit(w.Home); err != nil {
			p.t.Error(err)
		}
	})
	return w
}

// runner is a fresh CI machine, with a checkout of depth 1 that keeps no credentials.
func (p *project) runner() *sandbox.World {
	w := p.machine(p.Env(p.token))
	commit := w.Env[p.either("GITHUB_SHA", "CI_COMMIT_SHA")]
	if dir := p.checkouts[commit]; dir != "" {
		p.copy(w.Project, dir)
		return w
	}
	w.Must("sh", "-c", `git init -q --template= && git remote add origin "$1" && git fetch -q --depth=1 "$2" "$3" && git checkout -q FETCH_HEAD`, "sh",
		p.CloneURL(), strings.Replace(p.CloneURL(), "//", "//ci:"+fakeforge.BotToken+"@", 1), p.either("refs/pull/42/merge", "refs/merge-requests/42/head"))
	p.checkouts[commit] = p.t.TempDir()
	p.copy(p.checkouts[commit], w.Project)
	return w
}

func (p *project) copy(to, from string) {
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		p.t.Fatal(err)
	}
}

var post = []string{"review", "42", "--post", "--fail-on-block"}

// blocked is the exit code of a review that finds a blocker.
const blocked = 3

// review posts a review from a fresh runner.
func (p *project) review(exit int) sandbox.Outcome {
	p.t.Helper()
	return p.run(p.runner(), exit, post...)
}

func (p *project) run(w *sandbox.World, exit int, args ...string) sandbox.Outcome {
	p.t.Helper()
	out := w.Run("council", args...)
	if out.Exit != exit || strings.Contains(out.Stdout+out.Stderr, sandbox.KeyPrefix) {
		p.t.Fatalf("council %q: want exit %d and no token, got %d\n%s%s\n%s", args, exit, out.Exit, out.Stdout, out.Stderr, p)
	}
	return out
}

// wantThreads checks each of the bot's threads, in the order of their paths, and that it has one summary, which it returns.
func (p *project) wantThreads(want ...string) (summary string) {
	p.t.Helper()
	var got []string
	for _, thread := range p.Threads() {
		state := "open"
		if thread.Resolved() {
			state = "resolved by " + string(thread.ResolvedBy)
		}
		if thread.Comments[0].Author == fakeforge.Bot {
			got = append(got, fmt.Sprintf("%s %s, %d of ours", thread.Path, state, len(ours(thread.Comments))))
		}
	}
	slices.Sort(got)
	summaries := ours(p.Notes())
	if !slices.Equal(got, want) || len(summaries) != 1 {
		p.t.Fatalf("got %d summaries and the threads %q\nwant 1 and %q\n%s\n%s", len(summaries), got, want, p, p.calls())
	}
	if slices.ContainsFunc(p.Reviews(), func(r fakeforge.Review) bool { return r.Event != "COMMENT" }) || len(p.Alive()) > 0 {
		p.t.Fatalf("a review is more than a comment, or text came alive:\n%s", p)
	}
	return summaries[0].Body
}

func ours(comments []fakeforge.Comment) []fakeforge.Comment {
	return slices.DeleteFunc(comments, func(c fakeforge.Comment) bool { return c.Author != fakeforge.Bot })
}

func (p *project) threadOn(path string) fakeforge.Thread {
	p.t.Helper()
	for _, thread := range p.Threads() {
		if thread.Path == path {
			return thread
		}
	}
	p.t.Fatalf("no thread is on %s:\n%s", path, p)
	return fakeforge.Thread{}
}

func (p *project) writes() int {
	return len(slices.DeleteFunc(p.Requests(), func(r fakeforge.Request) bool { return !r.Write }))
}

// calls lists the last requests, for a failure's message.
func (p *project) calls() string {
	list, _ := p.Do("requests")
	return list[max(0, len(list)-1500):]
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
