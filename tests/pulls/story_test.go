//go:build unix

package pulls

import (
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"

	"claude-council/tests/fakeforge"
	"claude-council/tests/sandbox"
)

// push is a step of the story: what the author pushes, what people say, and how the review of it leaves the pull request.
type push struct {
	name        string
	commit, say func(*project)
	threads     []string
	summary     string
}

const (
	taxFault  = "RATE = 19  # BUG: the rate is a percentage where a fraction is needed\n"
	logFault  = "print(card)  # BUG: card numbers reach the log\n"
	shipFault = "while not sent: pass  # BUG: shipping spins forever\n"
)

var allOpen = []string{"log.py open, 1 of ours", meanThread, "ship.py open, 1 of ours", "tax.py open, 1 of ours"}

var story = []push{
	{
		name: "a fault",
		commit: func(p *project) {
			p.Commit(fakeforge.Base, files{"mean.py": header + stub, "README.md": "A shop.\n"})
			p.Commit(fakeforge.Head, files{"mean.py": header + faulty, "tax.py": taxFault, "log.py": logFault, "ship.py": shipFault})
		},
		threads: allOpen, summary: "4 blockers",
	},
	{
		name: "an unrelated change",
		commit: func(p *project) {
			p.Commit(fakeforge.Head, files{"README.md": "A small shop.\n", "tax.py": "import math\n" + taxFault})
		},
		threads: allOpen, summary: "`tax.py:2`",
	},
	{
		name: "a rebase",
		commit: func(p *project) {
			p.Commit(fakeforge.Base, files{"mean.py": "import os\nimport sys\n" + header + stub})
			p.Rebase()
		},
		threads: allOpen, summary: "`mean.py:12`",
	},
	{
		name:   "a dismissal",
		commit: func(p *project) { p.Commit(fakeforge.Head, files{"README.md": "A very small shop.\n"}) },
		say: func(p *project) {
			p.Reply(fakeforge.Maintainer, p.threadOn("tax.py").ID, "False positive: the caller divides by 100.")
			p.Resolve(fakeforge.Maintainer, p.threadOn("log.py").ID, true)
			p.Reply(fakeforge.Member, p.threadOn("ship.py").ID, "False positive.")
		},
		threads: []string{"log.py resolved by maintainer, 1 of ours", meanThread, "ship.py open, 2 of ours", "tax.py resolved by bot, 2 of ours"},
		summary: "2 blockers",
	},
	{
		name: "a fix",
		commit: func(p *project) {
			p.Commit(fakeforge.Head, files{"mean.py": "import os\nimport sys\n" + header + mended})
		},
		threads: []string{"log.py resolved by maintainer, 1 of ours", "mean.py resolved by bot, 2 of ours", "ship.py open, 2 of ours", "tax.py resolved by bot, 2 of ours"},
		summary: "1 blocker",
	},
}

func (s push) talk(p *project) {
	if s.say != nil {
		s.say(p)
	}
}

func (s push) reviewOn(p *project, runner *sandbox.World) {
	p.t.Helper()
	p.run(runner, blocked, post...)
	wantIn(p.t, p.wantThreads(s.threads...), s.summary)
}

func TestFivePushesLeaveNoDuplicateAndEachThreadRight(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.Set(func(s *fakeforge.Settings) { s.Private, s.PageSize = true, 1 })
		for _, step := range story {
			t.Log(step.name)
			step.commit(p)
			step.talk(p)
			asked := len(p.vendor.Requests())
			step.reviewOn(p, p.runner())
			if more := len(p.vendor.Requests()) - asked; step.name == "a rebase" && more > 0 {
				t.Errorf("a rebase cost %d calls", more)
			}
		}
		wantIn(t, p.threadOn("mean.py").Comments[1].Body, "Fixed")
		wantIn(t, p.wantThreads(story[4].threads...), "the caller divides by 100")

		writes, asked := p.writes(), len(p.vendor.Requests())
		if p.review(blocked); p.writes() > writes || len(p.vendor.Requests()) > asked {
			t.Errorf("with nothing new, a review wrote or asked a model:\n%s", p.calls())
		}
	})
}

// killAt reviews until the nth request to the API, which takes effect but is never answered. It is nil if the review ends sooner.
func (p *project) killAt(runner *sandbox.World, n int64) *fakeforge.Request {
	cmd := runner.Command("council", post...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var seen atomic.Int64
	var last atomic.Pointer[fakeforge.Request]
	started := make(chan struct{})
	p.Intercept(func(r fakeforge.Request) fakeforge.Fault {
		if seen.Add(1) != n {
			return fakeforge.Fault{}
		}
		<-started
		last.Store(&r)
		if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); err != nil {
			p.t.Error(err)
		}
		return fakeforge.Fault{Status: http.StatusBadGateway, Landed: true}
	})
	defer p.Intercept(nil)
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	close(started)
	_ = cmd.Wait()
	sandbox.Eventually(func() bool { all := p.Requests(); return all[len(all)-1].Status != 0 })
	if exit := cmd.ProcessState.ExitCode(); (exit == -1) != (last.Load() != nil) || exit != -1 && exit != blocked {
		p.t.Fatalf("the review that was to be killed at request %d ended with %s", n, cmd.ProcessState)
	}
	return last.Load()
}

// A kill at a write is followed by a fresh runner, both for the same push and, as when CI cancels a job, for the next.
// A kill at a read leaves the forge as the write before it did, so there the killed machine tries again, with whatever it has stored.
func TestFivePushesWithAKillAtEachRequest(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		var cancelled []fakeforge.State
		for _, step := range story {
			step.commit(p)
			whole := p.Save()
			for i, state := range cancelled {
				t.Logf("%s, after the job before was killed at its write %d", step.name, i+1)
				p.Restore(state)
				step.talk(p)
				step.reviewOn(p, p.runner())
			}
			p.Restore(whole)
			step.talk(p)
			whole, cancelled = p.Save(), nil
			for n := int64(1); ; n++ {
				p.Restore(whole)
				runner := p.runner()
				request := p.killAt(runner, n)
				if request == nil {
					break
				}
				t.Logf("%s, killed at request %d: %s %s", step.name, n, request.Method, request.Path)
				if request.Write {
					cancelled, runner = append(cancelled, p.Save()), p.runner()
				}
				step.reviewOn(p, runner)
			}
			if p.wantThreads(step.threads...); len(cancelled) == 0 {
				t.Fatalf("%s: no write was interrupted", step.name)
			}
		}
	})
}
