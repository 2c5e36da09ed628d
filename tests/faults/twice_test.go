//go:build linux

package faults

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sample"
	"claude-council/tests/sandbox"
)

// usualVendors answer at length, and serve what a model has read before from their cache.
type usualVendors struct {
	// reasoning is each vendor's, in tokens.
	reasoning map[string]int

	mu     sync.Mutex
	read   map[string][]string
	tokens int
}

func (v *usualVendors) serve(request fakevendor.Request) fakevendor.Reply {
	const bytesPerToken, leastCached = 4, 1024
	answer := sample.Answer(request.Prompt, request.Name == "gemini")
	if !strings.HasPrefix(answer, "{") {
		answer = strings.Repeat("The queue has to keep its order when a consumer restarts. ", 40) + "\n\n" + answer
	}
	reply := fakevendor.Reply{Text: answer}
	generate(request, &reply, v.reasoning[request.Name], bytesPerToken)

	v.mu.Lock()
	defer v.mu.Unlock()
	prompt := request.System + request.Prompt
	for _, earlier := range v.read[request.Name] {
		if shared := sharedPrefix(earlier, prompt) / bytesPerToken; shared >= leastCached {
			reply.Usage.Cached = max(reply.Usage.Cached, shared)
		}
	}
	v.read[request.Name] = append(v.read[request.Name], prompt)
	v.tokens += reply.Usage.Input + reply.Usage.Output
	return reply
}

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func TestTwiceTheRealCostFinishesARun(t *testing.T) {
	source, err := os.ReadFile("invariants.go")
	if err != nil {
		t.Fatal(err)
	}
	usual := map[string]int{"openai": 800, "anthropic": 500, "gemini": 1200, "grok": 1000}
	for _, c := range []struct {
		name      string
		providers []string
		reasoning map[string]int
		material  int
	}{
		{"usual", []string{"openai", "anthropic", "gemini", "grok"}, usual, 1},
		{"no reasoning", []string{"openai", "anthropic", "gemini"}, nil, 0},
		{"one reasons at length", []string{"openai", "anthropic", "gemini"}, map[string]int{"openai": 12000}, 1},
		{"large material", []string{"openai", "anthropic", "gemini"}, usual, 15},
	} {
		for _, job := range sample.Jobs {
			if !slices.Contains([]string{"ask", "review", "vote", "debate", "decide"}, job.Name) {
				continue
			}
			t.Run(c.name+"/"+job.Name, func(t *testing.T) {
				t.Parallel()
				w, vendors := sandbox.New(t), &usualVendors{reasoning: c.reasoning}
				w.Vendors(vendors.serve, c.providers...)
				w.Env["COUNCIL_MEMORY"] = "off" // so that both reviews do the same work
				args := append(job.SetUp(t, w, c.providers), "--seed=1", "--no-cache", "--format=json")
				if job.Name == "debate" {
					args = append(args, "--no-participate")
				}
				if c.material > 0 {
					w.Write("queue.go", strings.Repeat(string(source), c.material))
					if !job.Reviews() {
						args = append(args, "--file=queue.go")
					}
				}
				play := func(more ...string) (run *council.Run, usd float64) {
					vendors.read, vendors.tokens = map[string][]string{}, 0
					run = sandbox.Decode[*council.Run](t, w.Run("council", append(args, more...)...).Stdout)
					tokens := 0
					for _, call := range run.Calls {
						usd, tokens = usd+call.Usage.Charge(), tokens+call.Usage.InputTokens+call.Usage.OutputTokens
					}
					if run.Status != council.Completed || tokens != vendors.tokens || usd == 0 {
						t.Fatalf("with %q the run is %s (%v), and counts $%f for %d tokens of %d", more, run.Status, run.Error, usd, tokens, vendors.tokens)
					}
					return run, usd
				}
				free, cost := play()
				limited, spent := play(fmt.Sprintf("--budget=%f", 2*cost))
				if spent > 2*cost {
					t.Errorf("it spent $%f of $%f", spent, 2*cost)
				}
				texts := func(run *council.Run) (lengths []int) {
					for _, call := range run.Calls {
						lengths = append(lengths, len(call.Text))
					}
					return lengths
				}
				if !slices.Equal(texts(free), texts(limited)) {
					t.Errorf("the answers have %v bytes, and %v without a budget", texts(limited), texts(free))
				}
				t.Logf("%d calls cost $%.4f, and $%.4f under twice that", len(free.Calls), cost, spent)
			})
		}
	}
}
