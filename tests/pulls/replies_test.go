package pulls

import (
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
)

// lastWord is the newest comment in the first thread.
func (p *project) lastWord() string {
	comments := p.Threads()[0].Comments
	return comments[len(comments)-1].Body
}

func TestOverrulingTheAuthorDismissesNothingAndTheWayToDismissIsSaidOnce(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.review(blocked)
		thread, open := p.Threads()[0].ID, p.Save()
		p.Reply(fakeforge.Maintainer, thread, "No, it is real.")
		p.review(blocked)
		p.wantThreads(meanThread)

		p.Reply(fakeforge.Author, thread, "false positive")
		p.review(blocked)
		wantIn(t, p.lastWord(), "only from someone with write access")

		p.Restore(open)
		for _, reply := range []string{"No.", "I think this is fine"} {
			p.Reply(fakeforge.Maintainer, thread, reply)
			p.review(blocked)
			wantIn(t, p.wantThreads("mean.py open, 2 of ours"), "`dismiss`")
		}
		wantIn(t, p.Threads()[0].Comments[2].Body, "This stays open. No reply here was a clear dismissal. If it is no problem, someone with write access can reply `dismiss`")
	})
}

func TestEveryWayToTakeADismissalBack(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.review(blocked)
		thread := p.Threads()[0].ID
		id := regexp.MustCompile("`([0-9a-f]{6})`").FindStringSubmatch(p.lastWord())[1]
		p.Reply(fakeforge.Maintainer, thread, "This is intended")
		unheard := p.Save()
		for _, takeBack := range []func(){
			func() { p.Reply(fakeforge.Maintainer, thread, "Sorry, I was wrong, this is a real bug. Please fix.") },
			func() { p.Say(fakeforge.Maintainer, "reopen "+id) },
		} {
			takeBack()
			p.review(blocked)
			wantIn(t, p.lastWord(), "The dismissal was taken back")
			p.Restore(unheard)
		}

		p.review(0)
		wantIn(t, p.lastWord(), "reopen this thread or reply `reopen`")
		p.Resolve(fakeforge.Maintainer, thread, false)
		reopened := p.Save()
		for range 2 {
			p.review(blocked)
			p.wantThreads("mean.py open, 3 of ours")
		}
		if word := p.lastWord(); !strings.Contains(word, "taken back") || strings.Contains(word, " now.") {
			t.Errorf("want the reason, and no word of a move: %s", word)
		}

		// A dismissal after the reopening stands, until its code changes.
		p.Restore(reopened)
		p.Reply(fakeforge.Maintainer, thread, "dismiss: it was right after all")
		for range 2 {
			p.review(0)
			p.wantThreads("mean.py resolved by bot, 3 of ours")
		}
		p.Commit(fakeforge.Head, files{"mean.py": strings.Replace(faulty, "sum(prices)", "float(sum(prices))", 1)})
		p.review(blocked)
		wantIn(t, p.lastWord(), "The dismissal has ended, because this code changed")
	})
}

func TestAThreadThatWeMayNotResolveIsNotTakenForReopened(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.token = fakeforge.NoResolveToken
		p.withFault()
		p.review(blocked)
		thread := p.Threads()[0].ID
		p.Reply(fakeforge.Maintainer, thread, "dismiss: never empty")
		for range 2 {
			p.review(0)
			p.wantThreads("mean.py open, 2 of ours")
		}
		p.Resolve(fakeforge.Maintainer, thread, true)
		p.review(0)
		p.Resolve(fakeforge.Maintainer, thread, false)
		p.review(blocked)
	})
}
