package pulls

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
)

// Each test here is a mistake that another review bot has shipped.

func TestALineOutsideTheDiffDoesNotFailTheReview(t *testing.T) {
	model := saying(`BLOCKER: high | the first total is wrong | totals.py:2
QUOTE: total_2 = None
BLOCKER: high | a caller far from any edit now breaks | totals.py:15
QUOTE: total_15 = 0
BLOCKER: high | these assignments undo one another | totals.py:5-29
QUOTE: total_5 = 0
`)
	onBothForges(t, model, func(t *testing.T, p *project) {
		p.Commit(fakeforge.Base, files{"totals.py": lines(30, "total_%d = 0")})
		p.Commit(fakeforge.Head, files{"totals.py": strings.NewReplacer("_2 = 0", "_2 = None", "_29 = 0", "_29 = None").Replace(lines(30, "total_%d = 0"))})
		p.review(blocked)
		wantIn(t, p.wantThreads("totals.py open, 1 of ours", "totals.py open, 1 of ours"), "a caller far from any edit now breaks", "totals.py:15")
	})
}

func TestAChangeTooLargeForTheAPIsDiffIsReviewed(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.withFault()
		many := files{}
		for n := range 301 {
			many[fmt.Sprintf("items/%d.py", n)] = fmt.Sprintf("ITEM = %d\n", n)
		}
		p.Commit(fakeforge.Head, many)
		p.review(blocked)
		p.wantThreads(meanThread)
	})
}

func TestNothingIsPostedAgainByARerunOrARebase(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.withFault()
		p.review(blocked)
		p.run(p.runner(), blocked, append(post, "--no-cache")...)
		p.Commit(fakeforge.Base, files{"other.py": "pass\n"})
		p.Rebase()
		p.review(blocked)
		p.wantThreads(meanThread)
	})
}

func TestEchoedTextRunsNoQuickActionAndNothingComesAlive(t *testing.T) {
	const lively = "ask @maintainer, \\@member or &#64;all about #1, !2, GH-3, acme/shop#4 and http://forge.test/acme/shop/issues/5 " +
		"![x](http://forge.test/x.png) <img src=x> `a`` @author --> <b>"
	model := saying("BLOCKER: high | /merge " + lively + " | @all #1.py:1\nQUOTE: /close\nFIX: /approve " + lively + "\nREPLACE: /merge\n" +
		"NOTE: low | /close and " + lively + " | base.py:1\nQUOTE: pass\nFIX: /merge\n")
	onBothForges(t, model, func(t *testing.T, p *project) {
		p.Set(func(s *fakeforge.Settings) { s.Title, s.Description = "/merge "+lively, "/merge\n"+lively })
		p.Commit(fakeforge.Base, files{"base.py": "pass\n"})
		p.Commit(fakeforge.Head, files{"@all #1.py": "/close\n"})
		p.review(blocked)
		wantIn(t, p.wantThreads("@all #1.py open, 1 of ours"), "merge", "maintainer")

		// GitLab runs the commands in an edited note too, and the summary repeats a dismissal's reason.
		p.Reply(fakeforge.Maintainer, p.Threads()[0].ID, "dismiss: because\n/merge\n"+lively)
		p.review(0)
		wantIn(t, p.wantThreads("@all #1.py resolved by bot, 2 of ours"), "because")
	})
}

func TestStateIsBelievedOnlyFromOurOwnComments(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.withFault()
		untouched := p.Save()
		p.review(blocked)
		p.Reply(fakeforge.Maintainer, p.Threads()[0].ID, "dismiss: a cart is never empty")
		p.review(0)
		summary, thread := p.Notes()[0].Body, p.Threads()[0].Comments[0].Body

		// Others post exact copies of comments that say that the finding is dismissed.
		p.Restore(untouched)
		for _, who := range []fakeforge.User{fakeforge.Author, fakeforge.Maintainer, fakeforge.Ghost} {
			p.Say(who, summary)
			p.Resolve(fakeforge.Maintainer, p.Open(who, "mean.py", 2, thread), true)
		}
		p.review(blocked)
		p.wantThreads(meanThread)
	})
}

func TestWhenResolvingIsForbiddenEveryoneIsTold(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.token = fakeforge.NoResolveToken
		p.withFault()
		p.review(blocked)
		p.Commit(fakeforge.Head, files{"mean.py": mended})
		for range 2 {
			out, permission := p.review(0), p.either("contents: write", "Developer")
			wantIn(t, out.Stdout+out.Stderr, permission)
			wantIn(t, p.wantThreads("mean.py open, 2 of ours"), permission)
		}
	})
}

func TestABotKnowsItsOwnThreadsUnderEitherSpellingOfItsName(t *testing.T) {
	t.Parallel()
	p := newProject(t, fakeforge.GitHub, fakeforge.Reviewer) // github-actions[bot] in REST, and github-actions in GraphQL
	p.withFault()
	p.review(blocked)
	p.Commit(fakeforge.Head, files{"mean.py": mended})
	p.review(0)
	p.wantThreads("mean.py resolved by bot, 2 of ours")

	// The name in resolvedBy has the suffix again. Taken for a person's, it would dismiss a fault that comes back.
	p.Commit(fakeforge.Head, files{"mean.py": faulty})
	p.review(blocked)
	p.wantThreads("mean.py open, 3 of ours")
}

func TestSixtyFiveCommentsDoNotHitTheSecondaryRateLimit(t *testing.T) {
	t.Parallel()
	p := newProject(t, fakeforge.GitHub, fakeforge.Reviewer)
	p.Set(func(s *fakeforge.Settings) { s.WriteLimit = 20 })
	p.Commit(fakeforge.Base, files{"mean.py": stub})
	faults, want := files{}, []string{}
	for n := 10; n < 10+65; n++ {
		faults[fmt.Sprintf("f%d.py", n)] = fmt.Sprintf("call%[1]d()  # BUG: call%[1]d fails\n", n)
		want = append(want, fmt.Sprintf("f%d.py open, 1 of ours", n))
	}
	p.Commit(fakeforge.Head, faults)
	p.review(blocked)
	p.wantThreads(want...)
	if slices.ContainsFunc(p.Requests(), func(r fakeforge.Request) bool { return r.Status == http.StatusForbidden }) {
		t.Errorf("a request was refused:\n%s", p.calls())
	}
}

func TestBackticksInASuggestionDoNotCloseItsFence(t *testing.T) {
	model := saying("BLOCKER: high | the example's fence is never closed | guide.md:3\nQUOTE: ~~~\nFIX: close it\nREPLACE: ```\n" +
		"BLOCKER: high | render emits a short marker | render.py:1\nQUOTE: FENCE = \"``\"\nFIX: lengthen it\nREPLACE: FENCE = \"````\" # @maintainer\n")
	onBothForges(t, model, func(t *testing.T, p *project) {
		p.Commit(fakeforge.Base, files{"mean.py": stub})
		p.Commit(fakeforge.Head, files{"guide.md": "```sh\nmake\n~~~\n", "render.py": "FENCE = \"``\"\n"})
		p.review(blocked)
		p.wantThreads("guide.md open, 1 of ours", "render.py open, 1 of ours")
		body := p.threadOn("render.py").Comments[0].Body
		want := fakeforge.Suggestion{Label: p.either("suggestion", "suggestion:-0+0"), Code: "FENCE = \"````\" # @maintainer\n"}
		if got := fakeforge.Suggestions(body); len(got) != 1 || got[0] != want || !strings.Contains(body, "`````suggestion") {
			t.Errorf("got %q, want %q in a longer fence:\n%s", got, want, body)
		}
		// A bare fence may as well have opened a block of the model's, so it is no exact fix.
		if got := fakeforge.Suggestions(p.threadOn("guide.md").Comments[0].Body); len(got) > 0 {
			t.Errorf("a bare fence gave the suggestion %q", got)
		}
	})
}

func TestOldLineIsSentOnlyForALineThatWasThere(t *testing.T) {
	t.Parallel()
	p := newProject(t, fakeforge.GitLab, fakeforge.Reviewer)
	const kept = "close(file)  # BUG: the handle is closed twice\n"
	p.Commit(fakeforge.Base, files{"kept.py": kept, "before.py": lines(9, "x = %d")})
	p.Commit(fakeforge.Head, files{
		"mean.py": faulty, "kept.py": "with file:\n    pass\n" + kept,
		"before.py": "", "renamed.py": lines(9, "x = %d") + "del y  # BUG: y is not defined\n",
	})
	p.review(blocked)
	p.wantThreads("kept.py open, 1 of ours", meanThread, "renamed.py open, 1 of ours")
	for path, want := range map[string][2]int{"mean.py": {0, 2}, "kept.py": {1, 3}, "renamed.py": {0, 10}} {
		if thread := p.threadOn(path); [2]int{thread.OldLine, thread.Line} != want {
			t.Errorf("%s: the old and new lines are %d and %d, want %v", path, thread.OldLine, thread.Line, want)
		}
	}
}
