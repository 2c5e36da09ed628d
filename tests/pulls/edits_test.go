package pulls

import (
	"strings"
	"testing"

	"claude-council/tests/fakeforge"
)

func TestAnEditThatOutdatesAThreadNeitherFixesNorDismissesItsFinding(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.Set(func(s *fakeforge.Settings) { s.ResolveOutdated = true })
		p.withFault()
		p.review(blocked)
		p.Commit(fakeforge.Head, files{"mean.py": strings.Replace(faulty, "sum(prices)", "float(sum(prices))", 1)})
		for range 2 {
			p.review(blocked)
			p.wantThreads(p.either(meanThread, "mean.py open, 2 of ours")) // GitLab had resolved it
		}

		// A person who resolves the outdated thread now does mean it.
		p.Resolve(fakeforge.Maintainer, p.Threads()[0].ID, true)
		p.review(0)
	})
}

func TestAReplyInAResolvedThreadDoesNotChangeWhoResolvedIt(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.withFault()
		p.review(blocked)
		thread, open := p.Threads()[0].ID, p.Save()
		p.Resolve(fakeforge.Author, thread, true)
		p.Reply(fakeforge.Maintainer, thread, "Why did you close this?")
		p.review(blocked)

		p.Restore(open)
		p.Resolve(fakeforge.Maintainer, thread, true)
		p.Reply(fakeforge.Author, thread, "Thanks!")
		p.review(0)
	})
}

func TestAFindingKeepsItsThreadThroughARenameAndIsFixedByADeletion(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.Commit(fakeforge.Base, files{"README.md": "A shop.\n"})
		p.Commit(fakeforge.Head, files{"mean.py": faulty})
		p.review(blocked)
		p.Commit(fakeforge.Head, files{"mean.py": "", "maths/moyenne é.py": faulty})
		p.Rebase()
		p.review(blocked)
		wantIn(t, p.wantThreads(meanThread), "maths/moyenne é.py:2")

		p.Commit(fakeforge.Head, files{"maths/moyenne é.py": ""})
		p.review(0)
		p.wantThreads("mean.py resolved by bot, 2 of ours")
	})
}

func TestADismissalTypedInABrowserOutlivesARebaseAndANearbyEdit(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(_ *testing.T, p *project) {
		p.Commit(fakeforge.Base, files{"mean.py": header + stub})
		p.Commit(fakeforge.Head, files{"mean.py": header + faulty})
		p.review(blocked)
		p.Reply(fakeforge.Maintainer, p.Threads()[0].ID, "> mean divides by zero\r\n\r\nThis is intended.\r\n")
		p.Commit(fakeforge.Base, files{"mean.py": "import os\n" + header + stub})
		p.Rebase()
		p.review(0)
		p.Commit(fakeforge.Head, files{"mean.py": "import os\nimport sys\n" + header + faulty})
		p.review(0)
		p.wantThreads("mean.py resolved by bot, 2 of ours")
	})
}
