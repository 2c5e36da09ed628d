// Package library uses helper/council as another program would.
package library

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func open(t *testing.T, options council.Options) *council.Council {
	t.Helper()
	options.Dir, options.Environ = t.TempDir(), []string{"COUNCIL_RETRY_DELAY=0.001", "HOME=" + t.TempDir()}
	c, err := council.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// says answers every call alike, after the run's key line if the prompt has one.
func says(text string) council.ProviderFunc {
	return func(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
		return council.ProviderReply{Text: regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+\n`).FindString(req.Task) + text}, nil
	}
}

var hangs = council.ProviderFunc(func(ctx context.Context, _ council.ProviderRequest) (council.ProviderReply, error) {
	<-ctx.Done()
	return council.ProviderReply{}, ctx.Err()
})

func TestAStrictGateNeedsEveryJudge(t *testing.T) {
	crashes := council.ProviderFunc(func(context.Context, council.ProviderRequest) (council.ProviderReply, error) { panic("oops") })
	for name, c := range map[string]struct {
		second council.Provider
		status council.JudgeStatus
		exit   int
	}{
		"passes":  {says("BLOCKERS: none"), council.JudgeOK, 0},
		"blocks":  {says("BLOCKERS: 1\nBLOCKER: high | step two loses the rows"), council.JudgeOK, council.ExitBlocked},
		"rambles": {says("Looks fine."), council.JudgeUnknown, council.ExitUnconfirmed},
		"crashes": {crashes, council.JudgeFailed, council.ExitUnconfirmed},
	} {
		t.Run(name, func(t *testing.T) {
			judges := map[string]council.Provider{"aa": says("BLOCKERS: none"), "bb": c.second}
			run, err := open(t, council.Options{Providers: judges}).Start(t.Context(), council.Request{Protocol: council.Plan, Question: "Copy, then drop."})
			if err != nil {
				t.Fatal(err)
			}
			if status, exit := run.Result.Judges[1].Status, run.GateExit(council.GateFlags{Strict: true}); status != c.status || exit != c.exit {
				t.Errorf("got %s and exit %d, want %s and %d", status, exit, c.status, c.exit)
			}
		})
	}
}

func TestAnInterruptedRunGoesOnWithoutAskingTwice(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var quickCalls atomic.Int32
	c := open(t, council.Options{
		Providers: map[string]council.Provider{
			"quick": council.ProviderFunc(func(ctx context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
				quickCalls.Add(1)
				return says("CHOICE: B")(ctx, req)
			}),
			"slow": council.ProviderFunc(func(call context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
				if call.Value(resumed{}) == nil {
					return hangs(call, req)
				}
				return says("CHOICE: B")(call, req)
			}),
		},
		Observe: func(e council.Event) {
			if e.Seat == "quick" && e.Status == string(council.CallOK) {
				interrupt()
			}
		},
	})
	run, err := c.Start(ctx, council.Request{
		Protocol: council.Vote, Question: "Which?", Providers: []string{"quick", "slow"},
		VoteOptions: council.VoteOptions{Options: []string{"tea", "coffee"}, All: true},
	})
	if failure, ok := errors.AsType[*council.Error](err); !ok || failure.Code != "INTERRUPTED" || run.Status != council.Interrupted {
		t.Fatalf("got %v", err)
	}
	if run, err = c.Next(context.WithValue(t.Context(), resumed{}, true), run.ID, council.NextOptions{}); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(run.Result.Votes["B"], quickCalls.Load()); got != "[quick slow] 1" {
		t.Errorf("votes for B and calls to quick: %s", got)
	}
}

type resumed struct{}

func TestADeadlineEndsARunWithWhatItHas(t *testing.T) {
	c := open(t, council.Options{Providers: map[string]council.Provider{"aa": says("42"), "bb": hangs}, Deadline: time.Now().Add(time.Second)})
	run, err := c.Start(t.Context(), council.Request{Question: "Why?"})
	if err != nil {
		t.Fatal(err)
	}
	if run.Status != council.Partial || run.Calls[0].Text != "42" || run.Calls[1].Error.Kind != council.FailureTimeout {
		t.Errorf("got %s with %+v", run.Status, run.Calls)
	}
}

func TestOneCouncilServesManyRunsAtOnce(t *testing.T) {
	c := open(t, council.Options{Providers: map[string]council.Provider{
		"echo": council.ProviderFunc(func(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
			return council.ProviderReply{Text: regexp.MustCompile(`Question \d`).FindString(req.Context)}, nil
		}),
	}})
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			question := fmt.Sprint("Question ", i)
			if run, err := c.Start(t.Context(), council.Request{Question: question}); err != nil || run.Calls[0].Text != question {
				t.Errorf("%s: got %+v, %v", question, run, err)
			}
		})
	}
	if runs.Wait(); len(c.List().Runs) != 8 {
		t.Errorf("%d runs are listed", len(c.List().Runs))
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(sandbox.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The released program is a frozen copy. It must keep working whatever the manual shows today.
func TestTheManualsPrograms(t *testing.T) {
	released := readFile(t, "tests/library/testdata/gate-2026.12.0.go.txt")
	t.Run("released", func(t *testing.T) { checkGateProgram(t, released) })

	_, current, _ := strings.Cut(readFile(t, "docs/scripting.md"), "```go\n")
	current, _, _ = strings.Cut(current, "```")
	if current != released {
		t.Run("current", func(t *testing.T) { checkGateProgram(t, current) })
	}
}

// checkGateProgram builds a program in a module of its own, by the manual's steps, and runs it as a gate.
func checkGateProgram(t *testing.T, program string) {
	w, module := sandbox.New(t), t.TempDir()
	w.Write(filepath.Join(module, "main.go"), program)
	// These stand in for `go mod tidy`, which needs the network.
	w.Write(filepath.Join(module, "go.mod"), strings.Replace(readFile(t, "go.mod"), "module claude-council", "module example.com/gate", 1))
	w.Write(filepath.Join(module, "go.sum"), readFile(t, "go.sum"))
	goCommand(t, module, "mod", "edit", "-require=claude-council@v0.0.0", "-replace=claude-council="+sandbox.Root())
	goCommand(t, module, "build", "-o", filepath.Join(w.Bin, "gate"), ".")

	w.Commit()
	w.Write("db.go", "drop()\n")
	if got := w.Run("gate"); got.Exit != 1 || !strings.Contains(got.Stderr, "no provider") {
		t.Errorf("without a provider: %+v", got)
	}
	w.Vendors(blockingJudge, "openai", "gemini")
	if got := w.Run("gate"); got.Exit != council.ExitBlocked || got.Stdout != "db.go:1: it drops the table (corroborated)\n" {
		t.Errorf("with a blocker: %+v", got)
	}
}

func blockingJudge(r fakevendor.Request) fakevendor.Reply {
	key := regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`).FindString(r.Prompt)
	return fakevendor.Reply{Text: key + "\nBLOCKERS: 1\nBLOCKER: high | it drops the table | db.go:1"}
}
