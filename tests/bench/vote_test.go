//go:build bench

package bench

import (
	"context"
	"fmt"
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
// followed counts the questions that are right if a tie goes to its lean.
type marks struct{ questions, credit, followed, calls float64 }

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
		vote := run.Result.Vote
		credit := shareOf(h.current.Gold, vote.Winners)
		followed := credit
		if vote.Lean != "" {
			followed = shareOf(h.current.Gold, []string{vote.Lean})
		}
		add := func(m marks) marks {
			return marks{m.questions + 1, m.credit + credit, m.followed + followed, m.calls + float64(len(run.Calls))}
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
	record("vote, three strong models: accuracy of the winner or the lean", early.followed/early.questions, "")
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
		record("vote, "+panel[0]+": accuracy of the winner or the lean", m.followed/m.questions, "")
	}
}

// shareOf is the chance that one of some letters, drawn by lot, is the right one.
func shareOf(gold string, letters []string) float64 {
	right := slices.DeleteFunc(slices.Clone(letters), func(letter string) bool { return letter != gold })
	return float64(len(right)) / float64(max(len(letters), 1))
}

// isWeak marks the models that score .41 or less. The others score .60 or more.
func isWeak(model int) bool { return model >= 4 }

// count marks a panel without playing its votes, since 56 replays would take a quarter of an hour. Like the
// catalog's tiers, its lean knows only who is weak: any of the other voters is as likely to come first.
func (h *examHall) count(panel []int) (m marks) {
	for _, q := range h.questions {
		votes, most := map[string]int{}, 0
		for _, model := range panel {
			if letter := q.Votes[model]; letter != "" {
				votes[letter]++
				most = max(most, votes[letter])
			}
		}
		var tied, ofStrong []string
		for _, model := range panel {
			if letter := q.Votes[model]; letter != "" && votes[letter] == most {
				if tied = append(tied, letter); !isWeak(model) {
					ofStrong = append(ofStrong, letter)
				}
			}
		}
		if len(ofStrong) == 0 {
			ofStrong = tied
		}
		m.questions, m.credit, m.followed = m.questions+1, m.credit+shareOf(q.Gold, tied), m.followed+shareOf(q.Gold, ofStrong)
	}
	return m
}

func TestVoteOfEveryTrio(t *testing.T) {
	h := newExamHall(t)
	trios, worse := triosOf([]int{0, 1, 2, 3, 4, 5, 6, 7}), 0.0
	// mixed sums the marks of the trios with one weak model or with two, and strong those of their other models alone.
	var mixed, strong [4]marks
	add := func(sum *marks, m marks) {
		sum.questions, sum.credit, sum.followed = sum.questions+m.questions, sum.credit+m.credit, sum.followed+m.followed
	}
	for _, trio := range trios {
		m, others := h.count(trio), slices.DeleteFunc(slices.Clone(trio), isWeak)
		if m.accuracy() < max(h.alone(trio[0]), h.alone(trio[1]), h.alone(trio[2])) {
			worse++
		}
		add(&mixed[3-len(others)], m)
		add(&strong[3-len(others)], h.count(others))
	}
	record(fmt.Sprintf("vote: of all %d trios, those worse than their best member", len(trios)), worse, "trios")
	everyone := h.count([]int{0, 1, 2, 3, 4, 5, 6, 7})
	record("vote, all eight: accuracy", everyone.accuracy(), "")
	record("vote, all eight: accuracy of the winner or the lean", everyone.followed/everyone.questions, "")
	record("vote, all eight: accuracy with the weak passed over", h.count([]int{0, 1, 2, 3}).accuracy(), "")
	for weak := 1; weak <= 2; weak++ {
		what := fmt.Sprintf("vote, trios with %d weak: ", weak)
		record(what+"accuracy", mixed[weak].accuracy(), "")
		record(what+"accuracy of the winner or the lean", mixed[weak].followed/mixed[weak].questions, "")
		record(what+"accuracy with the weak passed over", strong[weak].accuracy(), "")
	}
}
