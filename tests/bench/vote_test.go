//go:build bench

package bench

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
)

// examQuestion is a question of MMLU-Pro with the letters that eight models gave, "" where none could be extracted.
type examQuestion struct {
	Options int
	Gold    string
	Votes   []string
}

// examHall is a council whose seats m0 to m7 repeat the recorded letters.
type examHall struct {
	*council.Council
	questions []examQuestion
	current   examQuestion
}

func newExamHall(t *testing.T) *examHall {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(sandbox.Data(t, "answer-votes"), "votes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	h, seats := new(examHall), map[string]council.Provider{}
	for line := range strings.Lines(string(data)) {
		h.questions = append(h.questions, sandbox.Decode[examQuestion](t, line))
	}
	for i := range h.questions[0].Votes {
		seats[fmt.Sprint("m", i)] = council.ProviderFunc(func(context.Context, council.ProviderRequest) (council.ProviderReply, error) {
			if letter := h.current.Votes[i]; letter != "" {
				return council.ProviderReply{Text: "CHOICE: " + letter}, nil
			}
			return council.ProviderReply{Text: "I cannot tell."}, nil
		})
	}
	w := sandbox.New(t)
	w.Env["COUNCIL_MAX_JOBS"] = "1"
	if h.Council, err = council.Open(t.Context(), council.Options{Dir: w.Project, Environ: w.Environ(), Providers: seats}); err != nil {
		t.Fatal(err)
	}
	return h
}

// marks sums the credit for some questions. A tie of k letters that holds the right one earns 1/k.
type marks struct{ questions, credit, calls float64 }

func (m marks) accuracy() float64 { return m.credit / m.questions }

// sit puts every question to a panel, and marks it in all and by the number of votes for the winner.
func (h *examHall) sit(t *testing.T, panel string, all bool) (total marks, byAgreement map[int]marks) {
	t.Helper()
	byAgreement = map[int]marks{}
	for _, h.current = range h.questions {
		req := council.Request{Protocol: council.Vote, Question: "Which?", Providers: strings.Split(panel, ","), NoCache: true}
		req.All = all
		for i := range h.current.Options {
			req.Options = append(req.Options, fmt.Sprint("option ", i+1))
		}
		run, err := h.Start(t.Context(), req)
		if run == nil || run.Result.Vote == nil || !run.Status.Final() {
			t.Fatal(err)
		}
		vote, credit := run.Result.Vote, 0.0
		if slices.Contains(vote.Winners, h.current.Gold) {
			credit = 1 / float64(len(vote.Winners))
		}
		add := func(m marks) marks {
			return marks{m.questions + 1, m.credit + credit, m.calls + float64(len(run.Calls))}
		}
		total, byAgreement[vote.Agreement.For] = add(total), add(byAgreement[vote.Agreement.For])
	}
	return total, byAgreement
}

func (h *examHall) alone(model int) float64 {
	right := slices.DeleteFunc(slices.Clone(h.questions), func(q examQuestion) bool { return q.Votes[model] != q.Gold })
	return float64(len(right)) / float64(len(h.questions))
}

func TestVoteOfThreeStrongModels(t *testing.T) {
	const panel = "m0,m2,m3"
	h := newExamHall(t)
	early, _ := h.sit(t, panel, false)
	all, byAgreement := h.sit(t, panel, true)
	record("vote: the best model alone, accuracy", h.alone(0), "")
	atLeast(t, "vote, three strong models: accuracy", early.accuracy(), 0.70, "")
	record("vote --all, three strong models: accuracy", all.accuracy(), "")
	atLeast(t, "vote, three strong models: calls saved against --all, repairs included", 100*(1-early.calls/all.calls), 15, "%")
	for votes := 3; votes > 0; votes-- {
		m := byAgreement[votes]
		record(fmt.Sprintf("vote --all, %d of 3 for the winner (%.0f questions): accuracy", votes, m.questions), m.accuracy(), "")
	}
}

func TestVoteOfOtherRosters(t *testing.T) {
	h := newExamHall(t)
	for _, panel := range [][2]string{{"four strong models", "m0,m2,m1,m3"}, {"the best model and two weak ones", "m0,m6,m7"}} {
		m, _ := h.sit(t, panel[1], false)
		record("vote, "+panel[0]+": accuracy", m.accuracy(), "")
	}
}

// TestVoteOfEveryTrio counts the letters itself, since 56 replays would take a quarter of an hour.
func TestVoteOfEveryTrio(t *testing.T) {
	h := newExamHall(t)
	trios, worse := triosOf([]int{0, 1, 2, 3, 4, 5, 6, 7}), 0.0
	for _, trio := range trios {
		var m marks
		for _, q := range h.questions {
			votes := map[string]int{}
			for _, model := range trio {
				votes[q.Votes[model]]++
			}
			delete(votes, "")
			if m.questions++; votes[q.Gold] > 1 {
				m.credit++
			} else if votes[q.Gold] == 1 && !slices.Contains(slices.Collect(maps.Values(votes)), 2) {
				m.credit += 1 / float64(len(votes))
			}
		}
		if m.accuracy() < max(h.alone(trio[0]), h.alone(trio[1]), h.alone(trio[2])) {
			worse++
		}
	}
	record(fmt.Sprintf("vote: of all %d trios, those worse than their best member", len(trios)), worse, "trios")
}
