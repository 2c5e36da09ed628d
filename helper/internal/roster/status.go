package roster

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/record"
)

const probeLimit = 10 * time.Second

// Status is the health of one provider.
type Status struct {
	Name    string `json:"name"`
	Display string `json:"display,omitempty"`
	Model   string `json:"model,omitempty"`
	// Authenticated is set when the provider was reached and accepted the key, or a CLI says that it is logged in.
	Authenticated bool `json:"authenticated"`
	// Payer is set for a CLI whose login or key has been found.
	Payer provider.Payer `json:"payer,omitempty"`
	provider.Health
	// Seated is set when it would answer a plain ask. LeftOut says why a working provider would not.
	Seated       bool   `json:"seated"`
	LeftOut      string `json:"left_out,omitempty"`
	Milliseconds int64  `json:"milliseconds,omitempty"`
}

// Usable reports whether nothing is known to be wrong.
func (s Status) Usable() bool { return s.State == provider.Ready || s.State == provider.Unverified }

// Survey lists every provider with its place in the roster, and probes none.
func (r *Roster) Survey(seats []record.Seat, need Need, quorum int) ([]Candidate, error) {
	candidates, err := r.Candidates(need, quorum)
	if err != nil {
		return nil, err
	}
	for _, seat := range seats {
		listed := slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Seat.Provider == seat.Provider })
		if source, err := r.Source(seat.Provider); !listed && err == nil {
			candidates = append(candidates, Candidate{Source: source})
		}
	}
	for i, c := range candidates {
		at := slices.IndexFunc(seats, func(s record.Seat) bool { return s.Provider == c.Seat.Provider })
		switch {
		case at >= 0:
			candidates[i].Seat, candidates[i].Found, candidates[i].LeftOut = seats[at], true, ""
		case c.LeftOut == "":
			candidates[i].LeftOut = "not in the pinned roster"
		}
		for _, seat := range append([]record.Seat{candidates[i].Seat}, seats...) {
			if seat.Provider == c.Seat.Provider && seat.Model != "" && !slices.Contains(candidates[i].Models, seat.Model) {
				candidates[i].Models = append(candidates[i].Models, seat.Model)
			}
		}
	}
	return candidates, nil
}

// Check probes all candidates at once. With live, each gets one tiny real call instead.
func (r *Roster) Check(ctx context.Context, candidates []Candidate, live bool) []Status {
	with := r.baseMiddleware(false)
	statuses := make([]Status, len(candidates))
	var probes sync.WaitGroup
	for i, c := range candidates {
		probes.Go(func() {
			s := Status{Name: c.Seat.Provider, Display: c.Seat.Display, Model: c.Seat.Model, Seated: c.LeftOut == ""}
			if c.Missing != nil || !c.Found {
				s.Health = c.notSetUp()
			} else {
				start := time.Now()
				if live {
					s.Health = trialCall(ctx, r.Connect(c.Seat, with), c.Seat)
				} else {
					s.Health, s.Authenticated = probe(ctx, c.Client, c.Models)
				}
				if account := r.account(c.Seat); account.Payer != "" && s.Usable() {
					s.Payer, s.Detail = account.Payer, account.String()+"; "+s.Detail
				}
				s.Detail, _ = with.Redactor.Text(s.Detail)
				s.LeftOut, s.Milliseconds = c.LeftOut, time.Since(start).Milliseconds()
			}
			s.Authenticated = s.Authenticated || s.State == provider.Ready
			statuses[i] = s
		})
	}
	probes.Wait()
	return statuses
}

func (s Source) notSetUp() provider.Health {
	switch {
	case s.Missing != nil && s.CLI != nil:
		return provider.Health{State: provider.NotInstalled, Detail: s.CLI.WithCaveat(s.Missing.Message), Fix: s.Missing.Help}
	case s.Missing != nil:
		return provider.Health{State: provider.NotConfigured, Detail: s.Missing.Message, Fix: s.Missing.Help}
	case s.onlyNamed != "":
		fix := s.onlyNamed + ", so name " + s.Seat.Provider + " in --providers, or set COUNCIL_" + config.Variable(s.Seat.Provider) + "_API_KEY"
		return provider.Health{State: provider.NotConfigured, Detail: "its key is used only when it is named", Fix: fix}
	case s.Seat.Provider == "ollama":
		return provider.Health{State: provider.NotInstalled, Detail: "not on PATH", Fix: "install Ollama, or set OLLAMA_HOST"}
	default:
		return provider.Health{State: provider.NotConfigured, Detail: "no API key is set", Fix: "set " + config.Variable(s.Seat.Provider) + "_API_KEY; if its server needs no key, add `-m " + s.Seat.Provider + "` to your commands instead"}
	}
}

func probe(ctx context.Context, client provider.Provider, models []string) (health provider.Health, loggedIn bool) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	switch client := client.(type) {
	case *agentcli.Client:
		return client.Check(ctx)
	case *api.Client:
		return client.Probe(ctx, models...), false
	default:
		return provider.Health{State: provider.Unverified, Detail: "only a real call can check it"}, false
	}
}

// trialCall checks a seat with one small real call.
func trialCall(ctx context.Context, client provider.Provider, seat record.Seat) provider.Health {
	reply, err := client.Ask(ctx, provider.Request{
		Prompt: provider.Prompt{Task: "This is a connection check. Reply with the single word OK."},
		Model:  seat.Model, Effort: seat.Effort,
	})
	if err != nil {
		return provider.HealthOf(provider.AsError(err))
	}
	detail := strings.TrimSuffix("answered as "+reply.Model, " as ")
	if reply.Fallback != nil {
		detail += ", because " + reply.Fallback.From + " is unavailable"
	}
	return provider.Health{State: provider.Ready, Detail: detail}
}
