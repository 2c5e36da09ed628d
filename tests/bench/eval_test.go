//go:build bench

package bench

import (
	"crypto/sha1"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

type minedCase struct{ Change, Fix string }

var dryEval = []string{"eval", "--dry-run", "--format", "json"}

// TestEvalMining times a whole dry run on 100,000 commits. Each is a squashed pull request, and one in twenty names a cause.
func TestEvalMining(t *testing.T) {
	const commits, perRegression = 100000, 20
	w := worldOfOneJudge(t)
	var stream strings.Builder
	for i := 1; i <= commits; i++ {
		message := fmt.Sprintf("core: change step %d (#%d)\n\nThe step now reads its input once, and keeps what the next one needs.\nSee #%d for the plan.\n\n", i, i, i/2)
		if i%perRegression == 0 {
			message += fmt.Sprintf("This fixes a regression introduced in #%d.\n\n", i-7)
		}
		message += fmt.Sprintf("Change-Id: I%x\nSigned-off-by: test <test@example.com>\n", sha1.Sum([]byte(message)))
		content := fmt.Sprintf("package p\n\nconst step = %d\n", i)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.com> %d +0000\ndata %d\n%sM 644 inline d%d/f%d.go\ndata %d\n%s\n",
			1_000_000_000+i*600, len(message), message, i%50, i%41, len(content), content)
	}
	w.Must("git", "init", "-q", "-b", "main")
	load := w.Command("git", "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	if out, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	found := sandbox.Decode[struct{ Cases []minedCase }](t, w.Must("council", dryEval...)).Cases
	if fixed := len(slices.DeleteFunc(found, func(c minedCase) bool { return c.Fix == "" })); fixed != commits/perRegression {
		t.Fatalf("found %d regressions of %d", fixed, commits/perRegression)
	}
	log := measure(t, 5, func() *exec.Cmd { return w.Command("git", "log") })
	mining := measure(t, 5, func() *exec.Cmd { return w.Command("council", dryEval...) })
	record("git log of 100,000 commits", log.wallMS, "ms")
	record("eval --dry-run on them", mining.wallMS, "ms")
	record("eval --dry-run on them, memory", mining.peakMB, "MB")
	record("eval --dry-run on them, CPU as a multiple of git log's", mining.cpuMS/log.cpuMS, "times")
	atMost(t, "eval --dry-run on them, as a multiple of git log", mining.wallMS/log.wallMS, 3, "times")
}

// TestEvalRecall needs a clone of each repository of the data set in COUNCIL_BENCH_REPOS. Bare ones will do.
func TestEvalRecall(t *testing.T) {
	w, found, clones := worldOfOneJudge(t), map[minedCase]bool{}, filepath.SplitList(os.Getenv("COUNCIL_BENCH_REPOS"))
	var recall coverage
	mined := map[string]bool{}
	for _, c := range readLines[struct{ Repo, Change, Fix string }](t, "regressions", "cases.jsonl") {
		if !mined[c.Repo] {
			i := slices.IndexFunc(clones, func(dir string) bool { return w.Command("git", "-C", dir, "cat-file", "-e", c.Change).Run() == nil })
			if i < 0 {
				t.Skipf("COUNCIL_BENCH_REPOS names no clone of %s", c.Repo)
			}
			mined[c.Repo], w.Project = true, t.TempDir()
			w.Must("git", "clone", "-q", "--shared", "--no-checkout", clones[i], ".")
			for _, c := range sandbox.Decode[struct{ Cases []minedCase }](t, w.Must("council", dryEval...)).Cases {
				found[c] = true
			}
		}
		if c.Fix != "" {
			recall.add(found[minedCase{c.Change, c.Fix}])
		}
	}
	atLeast(t, fmt.Sprintf("listed regressions found with their fix, %d of %d", recall.shown, recall.all), recall.percent(), 80, "%")
}
