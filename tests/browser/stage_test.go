package browser

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
	"claude-council/tests/shop"
)

// haste multiplies a run's times, so that a short wait shows as a model's seconds.
const haste = 50

// stage is a council of three seats whose answers a test makes up.
type stage struct {
	*council.Council
	t *testing.T
}

func newStage(t *testing.T, answer func(seat string, req council.ProviderRequest) council.ProviderReply, names ...string) stage {
	t.Helper()
	if names == nil {
		names = []string{"alpha", "beta", "gamma"}
	}
	w := sandbox.New(t)
	w.Write("jobs/claim.go", sampleCode)
	w.Env["COUNCIL_PROVIDERS"] = strings.Join(names, ",")
	if err := shop.Write(w.Project); err != nil {
		t.Fatal(err)
	}
	seats := map[string]council.Provider{}
	for i, name := range names {
		seats[name] = council.ProviderFunc(func(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
			reply := answer(name, req)
			if reply.Text == "" {
				return reply, &council.ProviderError{Kind: "quota", Message: "the account has no credit left", Help: "add credit, or seat another provider"}
			}
			in, out := len(req.Whole())/4, len(reply.Text)/4
			reply.Usage.InputTokens, reply.Usage.OutputTokens, reply.Usage.USD = in, out, new(float64((i+2)*(in+5*out))/1e6)
			time.Sleep(time.Duration(5+3*i+out%5) * time.Second / haste)
			return reply, nil
		})
	}
	c, err := council.Open(t.Context(), council.Options{Dir: w.Project, Environ: w.Environ(), Providers: seats})
	if err != nil {
		t.Fatal(err)
	}
	return stage{c, t}
}

// run plays a protocol. flags are names and values, in turn.
func (s stage) run(protocol council.Protocol, question string, flags ...string) *council.Run {
	s.t.Helper()
	var given []council.Flag
	for pair := range slices.Chunk(flags, 2) {
		given = append(given, council.Flag{Name: pair[0], Text: pair[1]})
	}
	req, err := s.NewRequest(protocol, question, given...)
	if err != nil {
		s.t.Fatal(err)
	}
	run, err := s.Start(s.t.Context(), req)
	if run == nil {
		s.t.Fatal(err)
	}
	run.Seconds *= haste
	for i := range run.Calls {
		run.Calls[i].Offset *= haste
		run.Calls[i].Seconds *= haste
	}
	return run
}

func (s stage) page(run *council.Run) string {
	s.t.Helper()
	var page strings.Builder
	if err := s.Render(&page, run, "html"); err != nil {
		s.t.Fatal(err)
	}
	return page.String()
}
