package pulls

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"claude-council/tests/fakeforge"
)

func TestAFailureToPostLosesNoReviewAndNamesThePermission(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.token = fakeforge.ReadOnlyToken
		runner := p.runner()
		out := p.run(runner, 1, "review", "42", "--post")
		wantIn(t, out.Stdout, "mean divides by zero")
		wantIn(t, out.Stderr, p.either("pull-requests: write", "api scope"), "council result")

		asked := len(p.vendor.Requests())
		runner.Env[p.either("GITHUB_TOKEN", "GITLAB_TOKEN")] = fakeforge.BotToken
		p.run(runner, 0, "result", "last", "--post")
		if p.wantThreads(meanThread); len(p.vendor.Requests()) > asked {
			t.Error("the review was bought twice")
		}
	})
}

func TestAJobTokenIsSaidToBeTooWeakToPost(t *testing.T) {
	t.Parallel()
	p := newProject(t, fakeforge.GitLab, fakeforge.Reviewer)
	p.withFault()
	p.token = ""
	wantIn(t, p.run(p.runner(), 1, "review", "42", "--post").Stderr, "CI_JOB_TOKEN", "GITLAB_TOKEN")
}

func TestAServerErrorThatHadLandedIsNotPostedTwice(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.withFault()
		var failed sync.Map
		var failures atomic.Int64
		p.Intercept(func(r fakeforge.Request) fakeforge.Fault {
			if _, again := failed.LoadOrStore(r.Path+r.Body, true); again || !r.Write {
				return fakeforge.Fault{}
			}
			// Each write fails once, and only the first is truly lost.
			return fakeforge.Fault{Status: http.StatusBadGateway, Landed: failures.Add(1) > 1}
		})
		p.review(blocked)
		p.Commit(fakeforge.Head, files{"mean.py": mended})
		p.review(0)
		p.wantThreads("mean.py resolved by bot, 2 of ours")
	})
}

func TestARateLimitIsWaitedFor(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.Set(func(s *fakeforge.Settings) { s.WriteLimit, s.Window = 1, time.Second })
		var requests atomic.Int64
		p.Intercept(func(fakeforge.Request) fakeforge.Fault {
			if requests.Add(1) == 2 {
				return fakeforge.Fault{RetryAfter: 1, Hourly: p.Kind == fakeforge.GitHub}
			}
			return fakeforge.Fault{}
		})
		wantIn(t, p.review(blocked).Stderr, "waiting 1s for "+p.either("GitHub", "GitLab")+"'s rate limit to end") // to come back early is a violation
		p.wantThreads(meanThread)
	})
}

func TestAMergeRequestThatGitLabHasNotPreparedIsWaitedFor(t *testing.T) {
	t.Parallel()
	p := newProject(t, fakeforge.GitLab, fakeforge.Reviewer)
	p.withFault()
	p.Set(func(s *fakeforge.Settings) { s.Unprepared = 1 })
	p.review(blocked)
	p.wantThreads(meanThread)
}

func TestSomeoneElsesDraftOnOurAccountIsNotPublished(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.token = fakeforge.MaintainerToken
		p.Draft(fakeforge.Maintainer)
		runner := p.runner()
		if p.Kind == fakeforge.GitHub { // which allows no other review meanwhile
			wantIn(t, p.run(runner, 1, "review", "42", "--post").Stderr, "pending review")
		} else if p.run(runner, 0, "review", "42", "--post"); len(p.Threads()) != 1 {
			t.Errorf("want only our thread:\n%s", p)
		}
	})
}

func TestATokenGoesOnlyToItsOwnHost(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.Set(func(s *fakeforge.Settings) { s.Private = true })
		other := newProject(t, p.Kind, fakeforge.Reviewer)
		other.withFault()
		other.Set(func(s *fakeforge.Settings) { s.Private = true }) // so it asks git for a password

		// The other host is named by an argument, and by the only remote, in CI and at a desk.
		for remote, env := range map[string]map[string]string{other.CloneURL(): p.Env(p.token), other.Securely(other.CloneURL()): p.DeskEnv(p.token)} {
			w := p.machine(env)
			w.Must("sh", "-c", `git init -q && git remote add origin "$1"`, "sh", remote)
			for _, word := range []string{other.PullURL(), other.Securely(other.PullURL())} {
				if out := w.Run("council", "review", word, "--post"); out.Exit == 0 {
					t.Errorf("%s was reviewed:\n%s", word, out.Stdout)
				}
			}
			w.Run("council", "review", "42", "--post")
		}
		if slices.ContainsFunc(other.Requests(), func(r fakeforge.Request) bool { return r.Token != "" }) {
			t.Errorf("the other host got a token: %v", other.Requests())
		}

		p.review(blocked)
		p.wantThreads(meanThread)
		for _, r := range p.vendor.Requests() {
			if strings.Contains(fmt.Sprint(r.Header, string(r.Body)), p.token) {
				t.Errorf("%s got the token", r.Name)
			}
		}
	})
}
