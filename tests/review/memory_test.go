package review

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// module is a file of some functions, each of which calls one of the shared library's.
func module(file, from, to int) string {
	var code strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&code, "def report_%d_%d(orders):\n    prices = [lookup_%d(order) for order in orders]\n    total_%d_%d = sum(prices)\n"+
			"    return total_%[1]d_%[2]d / max(len(prices), 1)\n\n", file, n, (file+n)%40, file, n)
	}
	return code.String()
}

func TestOneLineFixSendsAQuarterOfTheTokens(t *testing.T) {
	const fault, mended = "return total_7_6 / len(prices)", "return total_7_6 / max(len(prices), 1)"
	for _, raisers := range []string{"openai", "openai gemini anthropic"} {
		t.Run("raised by "+raisers, func(t *testing.T) {
			w := sandbox.New(t)
			var library strings.Builder
			for n := range 40 {
				fmt.Fprintf(&library, "def lookup_%d(order):\n    if order.price is None:\n        raise ValueError(order.name)\n    return order.price * %[1]d\n\n", n)
			}
			w.Write("library.py", library.String())
			w.Write("AGENTS.md", strings.Repeat("Keep money in whole cents, and never round before the end.\n", 20))
			for file := range 20 {
				w.Write(fmt.Sprintf("report%d.py", file), module(file, 0, 4))
			}
			w.Commit()
			for file := range 20 {
				w.Write(fmt.Sprintf("report%d.py", file), strings.Replace(module(file, 0, 10), mended, fault, 1))
			}
			var sent atomic.Int64
			w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
				sent.Add(int64(len(r.System) + len(r.Prompt)))
				if strings.Count(r.Prompt, "Keep money in whole cents") != 20 {
					t.Errorf("%s was not shown the project's rules", r.Name)
				}
				footer, hasFault := "BLOCKERS: none", strings.Contains(r.Prompt, "+    "+fault)
				switch isCheck := strings.Contains(r.Prompt, "# Claims to check"); {
				case isCheck && strings.Contains(r.Prompt, "+    "+mended):
					footer = "CHECK: 1 | refuted | line 34 divides by at least 1"
				case isCheck:
					footer = "CHECK: 1 | confirmed | a new customer has no orders"
				case hasFault && strings.Contains(raisers, r.Name):
					footer = "BLOCKERS: 1\nBLOCKER: high | report_7_6 divides by zero without orders | report7.py:34\nQUOTE: " + fault
				}
				return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\n" + footer}
			}, "openai", "gemini", "anthropic")
			review := func(outcome, state string) int64 {
				run := sandbox.Decode[struct {
					Material struct{ Files []struct{ Path string } }
					Result   struct {
						Outcome  string
						Findings []struct{ State string }
					}
				}](t, w.Must("council", "review", "--format", "json"))
				if found := run.Result.Findings; run.Result.Outcome != outcome || len(found) != 1 || found[0].State != state || len(run.Material.Files) != 20 {
					t.Fatalf("want %s with one finding that is %s in 20 files, got %+v", outcome, state, run)
				}
				return sent.Swap(0)
			}
			first := review("block", "open")
			w.Write("report7.py", module(7, 0, 10))
			second := review("pass", "fixed")
			t.Logf("%d bytes, then %d: %.1f%%", first, second, 100*float64(second)/float64(first))
			if second*4 > first {
				t.Error("the second review sent more than a quarter")
			}
		})
	}
}
