//go:build bench

package app

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/history"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/tests/sandbox"
)

type labelledFinding struct {
	Title, Path, Label string
	Line               int
}

// TestGrader measures a real model as the grader of an eval, on the labelled findings of the regressions set. It writes
// each prompt to NN.md in COUNCIL_BENCH_GRADER, and scores the replies that it finds there as NN.reply.
func TestGrader(t *testing.T) {
	dir := os.Getenv("COUNCIL_BENCH_GRADER")
	if dir == "" {
		t.Skip("COUNCIL_BENCH_GRADER names no directory")
	}
	data, err := os.ReadFile(filepath.Join(sandbox.Data(t, "regressions"), "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	prompts, replies, agreed, graded := 0, 0, 0, 0
	for line := range strings.Lines(string(data)) {
		var c struct {
			Change, Fix string
			Findings    []labelledFinding
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		c.Findings = slices.DeleteFunc(c.Findings, func(f labelledFinding) bool { return f.Label == "unjudged" })
		if c.Fix == "" || len(c.Findings) == 0 {
			continue
		}
		prompts++
		rand.New(rand.NewPCG(uint64(prompts), 0)).Shuffle(len(c.Findings), func(i, j int) { c.Findings[i], c.Findings[j] = c.Findings[j], c.Findings[i] })
		name := filepath.Join(dir, fmt.Sprintf("%02d", prompts))
		same, err := gradeByFiles(t, name, history.Case{Change: c.Change, Fix: &c.Fix}, c.Findings)
		t.Logf("labels of %02d: %v", prompts, slice.Map(c.Findings, func(f labelledFinding) string { return f.Label }))
		if _, missing := os.Stat(name + ".reply"); missing != nil {
			continue
		}
		replies++
		for i, f := range c.Findings {
			if graded++; err == nil && same[i] == (f.Label == "hit") {
				agreed++
			} else {
				fmt.Printf("%02d, finding %d: labelled %s, and not graded so (%v)\n", prompts, i+1, f.Label, err)
			}
		}
	}
	fmt.Printf("%d prompts in %s, %d replies; the grader agrees with %d of %d labels (at least 90%%)\n", prompts, dir, replies, agreed, graded)
	if 10*agreed < 9*graded || replies > 0 && replies < prompts {
		t.Error("the grader agrees too seldom, or replies are missing")
	}
}

// gradeByFiles grades as an eval does, with a seat that writes its first prompt to name.md and answers from name.reply.
func gradeByFiles(t *testing.T, name string, c history.Case, labelled []labelledFinding) ([]bool, error) {
	t.Helper()
	clones := filepath.SplitList(os.Getenv("COUNCIL_BENCH_REPOS"))
	i := slices.IndexFunc(clones, func(dir string) bool { return exec.Command("git", "-C", dir, "cat-file", "-e", *c.Fix).Run() == nil })
	if i < 0 {
		t.Skipf("COUNCIL_BENCH_REPOS names no clone with %s", *c.Fix)
	}
	asked := false
	seat := provider.Func(func(_ context.Context, req provider.Request) (provider.Reply, error) {
		reply, err := os.ReadFile(name + ".reply")
		if asked || err != nil {
			reply = []byte("No reply was recorded.")
		}
		if asked {
			return provider.Reply{Text: string(reply)}, nil
		}
		asked = true
		p := req.Prompt
		return provider.Reply{Text: string(reply)}, os.WriteFile(name+".md", []byte(p.System+"\n\n"+p.Context+"\n\n"+p.Task+"\n"), 0o644)
	})
	council, err := Open(t.Context(), Options{
		Dir: clones[i], Environ: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}, Providers: map[string]provider.Provider{"files": seat},
	})
	if err != nil {
		t.Fatal(err)
	}
	var found []record.Finding
	for _, f := range labelled {
		found = append(found, record.Finding{Title: f.Title, Place: record.Place{Path: f.Path, Line: f.Line}})
	}
	e := evaluation{Council: council, Result: &eval.Result{Grader: "files"}, base: request.Request{Chair: request.ChairNone, NoCache: true}, seatsNamed: true}
	run, _, err := e.grade(t.Context(), c, "judge", found, math.Inf(1))
	if err != nil {
		t.Fatal(err)
	}
	return eval.Grades(run, len(found))
}
