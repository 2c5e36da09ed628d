//go:build bench

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
)

// peerReview is one question of github.com/bcdnlp/PRD: five models answered, then judged every pair of
// answers in both orders, as crowd workers did too. A pair is "first|second", and 3 is a tie.
type peerReview struct {
	Question  string
	Judgments map[string]map[string]int
	Human     map[string][]int
}

// lead is how many more of the verdicts on two authors' answers went to the first than to the second.
func lead(verdicts func(pair string) []int, first, second string) (n int) {
	for pair, sign := range map[string]int{first + "|" + second: 1, second + "|" + first: -1} {
		for _, v := range verdicts(pair) {
			n += sign * map[int]int{1: 1, 2: -1}[v]
		}
	}
	return n
}

func (q peerReview) models() []string { return slices.Sorted(maps.Keys(q.Judgments)) }

var (
	shownAnswer   = regexp.MustCompile("## Response (\\w)\n\n```text\nThe answer of (\\S+)")
	listedForMark = regexp.MustCompile(`"(\w+)": <1 to 5>`)
)

// seat plays one model. It turns its eight games with each answer into a score, the same on every dimension.
func (q peerReview) seat(model string) council.Provider {
	return council.ProviderFunc(func(_ context.Context, req council.ProviderRequest) (council.ProviderReply, error) {
		if req.Schema == nil {
			return council.ProviderReply{Text: "The answer of " + model}, nil
		}
		byScore := map[float64][]string{}
		var assessments, ranking []any
		for _, shown := range shownAnswer.FindAllStringSubmatch(req.Task, -1) {
			score, scores := 3.0, map[string]float64{}
			for _, rival := range q.models() {
				score += float64(lead(func(pair string) []int { return []int{q.Judgments[model][pair]} }, shown[2], rival)) / 4
			}
			for _, dimension := range listedForMark.FindAllStringSubmatch(req.Task, -1) {
				scores[dimension[1]] = score
			}
			assessments, byScore[-score] = append(assessments, map[string]any{"proposal": shown[1], "scores": scores}), append(byScore[-score], shown[1])
		}
		for _, score := range slices.Sorted(maps.Keys(byScore)) {
			ranking = append(ranking, byScore[score])
		}
		ballot, err := json.Marshal(map[string]any{"assessments": assessments, "ranking": ranking})
		return council.ProviderReply{Text: string(ballot)}, err
	})
}

// decide plays the question up to its tally, and says whose answer won and whether that was in doubt.
func (q peerReview) decide(t *testing.T, world *sandbox.World) (winner string, inDoubt bool) {
	providers := map[string]council.Provider{}
	for _, model := range q.models() {
		providers[model] = q.seat(model)
	}
	c, err := council.Open(t.Context(), council.Options{Dir: world.Project, Environ: world.Environ(), Providers: providers})
	if err != nil {
		t.Fatal(err)
	}
	// Five roles make five advisors, where deep would seat seven.
	req := council.Request{Protocol: council.Decide, Question: q.Question, Providers: q.models(), Roles: slices.Repeat([]string{"devil"}, 5), Chair: "none", Seed: new(uint64(1))}
	req.Depth, req.DebateWhen, req.Artifacts = "deep", "never", "none"
	run, err := c.Start(t.Context(), req)
	if err != nil || len(run.Warnings) > 0 {
		t.Fatal(err, run)
	}
	d := run.Result.Decision
	return d.Proposal(d.Tally.Winner).Seat, len(d.Hearing.Triggers) > 0
}

// TestDecideTally asks whether a tally that no trigger doubts is more often the one that people would give.
func TestDecideTally(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(sandbox.Data(t, "peer-review"), "council.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	world := sandbox.New(t)
	questions, unbeaten := map[bool]float64{}, map[bool]float64{}
	for line := range bytes.Lines(data) {
		var q peerReview
		if err := json.Unmarshal(line, &q); err != nil {
			t.Fatal(err)
		}
		winner, inDoubt := q.decide(t, world)
		questions[inDoubt]++
		if !slices.ContainsFunc(q.models(), func(rival string) bool {
			return lead(func(pair string) []int { return q.Human[pair] }, rival, winner) > 0
		}) {
			unbeaten[inDoubt]++
		}
	}
	for _, inDoubt := range []bool{false, true} {
		what := map[bool]string{false: "decide: no trigger", true: "decide: a trigger"}[inDoubt]
		record(what, questions[inDoubt], "questions")
		record(what+", winner unbeaten with people", 100*unbeaten[inDoubt]/questions[inDoubt], "%")
	}
}
