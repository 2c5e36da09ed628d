// Package stats counts, over a project's runs, how each model has done.
package stats

import (
	"cmp"
	"maps"
	"slices"

	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Stats holds counts only. The report decides when they are large enough to show as a rate.
type Stats struct {
	Runs   int      `json:"runs"`
	Models []*Model `json:"models"`
	Pairs  []*Pair  `json:"pairs"`
}

// Model holds one model's counts. Cached answers are left out, since they were counted when they were new.
type Model struct {
	Model  string `json:"model"`
	Vendor string `json:"vendor"`
	Calls  int    `json:"calls"`
	// Failed and Cut calls are among Calls.
	Failed int `json:"failed"`
	Cut    int `json:"cut"`
	// MedianSeconds is over the Timed calls: those that gave an answer, and not through a host.
	MedianSeconds float64 `json:"median_seconds"`
	Timed         int     `json:"timed"`
	// USD is the sum over the Priced calls, their failed attempts included. Estimated is set if a part of it is.
	USD       float64  `json:"usd"`
	Estimated bool     `json:"estimated,omitempty"`
	Priced    int      `json:"priced"`
	Blind     Blind    `json:"blind_rankings"`
	Blockers  Blockers `json:"blockers"`
	Findings  Findings `json:"findings"`

	seconds []float64
}

// Blind counts the blind rankings in which a model competed with another.
type Blind struct {
	Entered int `json:"entered"`
	Won     int `json:"won"`
	// ByChance is how many it would have won by chance, given its share of the entries.
	ByChance float64 `json:"by_chance"`
}

// Pair counts the votes and reviews in which two models both answered independently, and how often they agreed.
type Pair struct {
	Models [2]string `json:"models"`
	Met    int       `json:"met"`
	Agreed int       `json:"agreed"`
}

// Counter takes runs one at a time, so that they need not all be in memory.
type Counter struct {
	runs     int
	models   map[string]*Model
	pairs    map[[2]string]*Pair
	findings map[string]*history
}

// NewCounter returns a Counter that has seen no run.
func NewCounter() *Counter {
	return &Counter{models: map[string]*Model{}, pairs: map[[2]string]*Pair{}, findings: map[string]*history{}}
}

// Add counts a run. Runs are added oldest first.
func (c *Counter) Add(run *record.Run) {
	c.runs++
	// authors gives the model behind each seat's first fresh answer.
	authors := map[string]*Model{}
	for _, call := range run.AllCalls() {
		if run.Billing(call) == "" && call.Usage.Charge() > 0 {
			c.model(call).addCost(call.Usage)
		}
		if call.Cached || call.OutOfBudget() {
			continue
		}
		m := c.model(call)
		m.add(call)
		if authors[call.Seat] == nil && call.Answered() && !call.Chair && call.Provider != record.CallerProvider {
			authors[call.Seat] = m
		}
	}
	for _, stopped := range run.Unfinished {
		c.model(record.Call{Vendor: stopped.Vendor, Provider: stopped.Vendor, Reply: provider.Reply{Model: stopped.Model}}).addCost(stopped.Usage)
	}
	// If the host wrote every seat's reply itself, the run says nothing about the models that were named.
	if run.Execution == record.OneContext {
		return
	}
	countRanking(run, authors)
	c.addFindings(run, authors)
	c.countAgreement(positions(run), authors)
}

// model returns the counts of the model that made a call, creating them if needed.
func (c *Counter) model(call record.Call) *Model {
	name := cmp.Or(call.Model, call.Provider)
	if c.models[name] == nil {
		c.models[name] = &Model{Model: name, Vendor: call.Vendor}
	}
	return c.models[name]
}

// add counts a call, and its time if a provider answered it.
func (m *Model) add(call record.Call) {
	m.Calls++
	switch call.Status {
	case record.CallFailed:
		m.Failed++
	case record.Cut:
		m.Cut++
	}
	if call.Answered() && call.Provider != record.HostProvider && call.Provider != record.CallerProvider {
		m.seconds = append(m.seconds, call.Seconds)
	}
}

func (m *Model) addCost(usage provider.Usage) {
	if usage.USD != nil {
		m.USD, m.Priced, m.Estimated = m.USD+*usage.USD, m.Priced+1, m.Estimated || usage.Estimated
	}
}

// ranking gives the seats of a run's blind ranking, and the one that won it.
func ranking(run *record.Run) (seats []string, winner string) {
	if d := run.Result.Decision; d != nil && d.Tally != nil && d.Comparison == nil {
		seats = slice.Map(d.Proposals, func(proposal record.Proposal) string { return proposal.Seat })
		return seats, d.Proposal(d.Tally.Winner).Seat
	}
	if d := run.Result.Deliberation; d != nil && d.Triage != nil {
		for _, draft := range run.CallsIn(record.DraftRound) {
			if draft.Answered() {
				seats = append(seats, draft.Seat)
			}
		}
		return seats, d.Triage.Seat
	}
	return nil, ""
}

// countRanking credits the models in a run's blind ranking. authors maps seats to models. A ranking counts only if at
// least two models took part, and none of the answers was cached.
func countRanking(run *record.Run, authors map[string]*Model) {
	seats, winner := ranking(run)
	entries := map[*Model]int{}
	for _, seat := range seats {
		entries[authors[seat]]++
	}
	if len(entries) < 2 || entries[nil] > 0 || authors[winner] == nil {
		return
	}
	for m, n := range entries {
		m.Blind.Entered++
		m.Blind.ByChance += float64(n) / float64(len(seats))
	}
	authors[winner].Blind.Won++
}

// positions maps each seat to its vote or verdict, which it gave before seeing the others'.
func positions(run *record.Run) map[string]string {
	chosen := map[string]string{}
	if vote := run.Result.Vote; vote != nil {
		for _, voter := range vote.Voters {
			chosen[voter.Seat] = voter.Choice
		}
	}
	if review := run.Result.Review; review != nil {
		for _, judge := range review.Judges {
			chosen[judge.Seat] = string(judge.Verdict)
		}
	}
	return chosen
}

// countAgreement counts, for each pair of models in a run, whether they chose the same.
func (c *Counter) countAgreement(chosen map[string]string, authors map[string]*Model) {
	byModel := map[string]string{}
	for _, seat := range slices.Sorted(maps.Keys(chosen)) {
		if m := authors[seat]; m != nil && chosen[seat] != "" {
			byModel[m.Model] = cmp.Or(byModel[m.Model], chosen[seat])
		}
	}
	models := slices.Sorted(maps.Keys(byModel))
	for i, a := range models {
		for _, b := range models[i+1:] {
			key := [2]string{a, b}
			c.pairs[key] = cmp.Or(c.pairs[key], &Pair{Models: key})
			c.pairs[key].Met++
			if byModel[a] == byModel[b] {
				c.pairs[key].Agreed++
			}
		}
	}
}

// Stats lists the most used models and pairs first.
func (c *Counter) Stats() Stats {
	c.countFindings()
	s := Stats{Runs: c.runs, Models: slices.AppendSeq([]*Model{}, maps.Values(c.models)), Pairs: slices.AppendSeq([]*Pair{}, maps.Values(c.pairs))}
	for _, m := range s.Models {
		m.Timed = len(m.seconds)
		if m.Timed > 0 {
			slices.Sort(m.seconds)
			m.MedianSeconds = (m.seconds[(m.Timed-1)/2] + m.seconds[m.Timed/2]) / 2
		}
	}
	slices.SortFunc(s.Models, func(a, b *Model) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Model, b.Model)) })
	slices.SortFunc(s.Pairs, func(a, b *Pair) int { return cmp.Or(b.Met-a.Met, slices.Compare(a.Models[:], b.Models[:])) })
	return s
}
