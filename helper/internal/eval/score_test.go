package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// judge is a simulated seat of known skill.
type judge struct{ catches, alarms, usd float64 }

// spread is the standard deviation of the logarithm of a cost or a time.
const spread = 0.6

// simulate plays regressions, and half as many quiet changes. A share of the draws is common to all judges, as when a fault is easy.
func simulate(random *rand.Rand, judges []judge, regressions int, common float64) (trials []Trial) {
	for i := range regressions * 3 / 2 {
		trial, ease, size := Trial{Quiet: i >= regressions}, random.Float64(), math.Exp(spread*random.NormFloat64()-spread*spread/2)
		for _, j := range judges {
			draw := random.Float64()
			if random.Float64() < common {
				draw = ease
			}
			caught := !trial.Quiet && draw < j.catches
			trial.Answers = append(trial.Answers, Answer{Caught: caught, Blocked: caught || draw < j.alarms, USD: j.usd * size, Seconds: 60 * size})
		}
		trials = append(trials, trial)
	}
	return trials
}

// skipResampling makes costs constant, for a test that is not about their intervals.
func skipResampling(trials []Trial, judges []judge) []Trial {
	for _, trial := range trials {
		for i := range trial.Answers {
			trial.Answers[i].USD, trial.Answers[i].Seconds = judges[i].usd, 60
		}
	}
	return trials
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const evals = 600
	random := rand.New(rand.NewPCG(18, 1))
	covered := map[string]int{}
	for range evals {
		a, b := judge{0.2 + 0.7*random.Float64(), 0.3 * random.Float64(), 0.1}, judge{0.2 + 0.5*random.Float64(), 0.3 * random.Float64(), 0.02}
		pair := rosterOf(0b11, []string{"a", "b"}, simulate(random, []judge{a, b}, 16+random.IntN(30), 0))
		for name, is := range map[string]struct {
			Interval
			truth float64
		}{
			"catches": {pair.Catches.Interval, 1 - (1-a.catches)*(1-b.catches)},
			"alarms":  {pair.Alarms.Interval, 1 - (1-a.alarms)*(1-b.alarms)},
			"cost":    {pair.USD, 0.12},
			"time":    {pair.Seconds, 60},
		} {
			if is.Low <= is.truth && is.truth <= is.High {
				covered[name]++
			}
		}
	}
	for _, name := range []string{"catches", "alarms", "cost", "time"} {
		rate := float64(covered[name]) / evals
		t.Logf("%s: covered in %.1f%% of %d evals", name, 100*rate, evals)
		if rate < 0.93 || rate > 0.975 {
			t.Errorf("the interval of %s holds the truth in %.1f%% of evals, want about 95%%", name, 100*rate)
		}
	}
}

func TestEqualJudgesAreNotToldApart(t *testing.T) {
	const evals = 1000
	random, judges := rand.New(rand.NewPCG(18, 2)), slices.Repeat([]judge{{0.6, 0.1, 0.1}}, 4)
	for _, common := range []float64{0, 0.8} {
		apart := 0
		for range evals {
			s := Score([]string{"a", "b", "c", "d"}, skipResampling(simulate(random, judges, 20+random.IntN(100), common), judges))
			if slices.ContainsFunc(s.Rosters, func(r Roster) bool {
				return len(r.Behind) > 0 || r.ClearlyWorse() && len(r.Seats) == len(s.Best.Seats)
			}) {
				apart++
			}
		}
		t.Logf("with %.0f%% of draws in common, told apart in %d of %d evals", 100*common, apart, evals)
		if apart > evals*errorRate {
			t.Errorf("equal judges were told apart in %d of %d evals", apart, evals)
		}
	}
}

func TestRecommendation(t *testing.T) {
	const evals = 200
	for _, c := range []struct {
		name        string
		judges      []judge
		regressions int
		common      float64
		want        string
	}{
		{"the cheap one of two alike", []judge{{0.7, 0.1, 0.3}, {0.7, 0.1, 0.03}}, 40, 1, "b"},
		{"a strong one over a cheap weak one", []judge{{0.8, 0.1, 0.3}, {0.2, 0.1, 0.03}}, 60, 1, "a"},
		{"both, if they catch different faults", []judge{{0.5, 0, 0.1}, {0.5, 0, 0.1}}, 80, 0, "a,b"},
		{"not one that blocks everything", []judge{{0.7, 0.05, 0.3}, {0.7, 1, 0.03}}, 40, 1, "a"},
		{"not one that blocks at random, though it catches more", []judge{{0.62, 0.62, 0.03}, {0.5, 0.02, 0.3}}, 60, 1, "b"},
		{"nothing from ten regressions", []judge{{0.8, 0.1, 0.3}, {0.5, 0.1, 0.03}}, 10, 1, ""},
		{"nothing if nothing is caught", []judge{{0, 0, 0.3}, {0, 0, 0.03}}, 40, 1, ""},
	} {
		random, right := rand.New(rand.NewPCG(18, 3)), 0
		for range evals {
			s := Score([]string{"a", "b"}, skipResampling(simulate(random, c.judges, c.regressions, c.common), c.judges))
			if s.Recommended == nil && c.want == "" || s.Recommended != nil && s.Recommended.Name() == c.want {
				right++
			}
		}
		if right < evals*0.95 {
			t.Errorf("%s: right in only %d of %d evals", c.name, right, evals)
		}
	}
}

func TestASeatThatBlocksAtRandomIsNotRecommended(t *testing.T) {
	const evals = 1000
	random, recommended := rand.New(rand.NewPCG(18, 4)), 0
	for range evals {
		rate := 0.1 + 0.9*random.Float64()
		judges := []judge{{rate, rate, 0.03}}
		if Score([]string{"a"}, skipResampling(simulate(random, judges, 16+random.IntN(60), 0), judges)).Recommended != nil {
			recommended++
		}
	}
	t.Logf("luck made it look selective in %d of %d evals", recommended, evals)
	if recommended > evals*errorRate {
		t.Errorf("it was recommended in %d of %d evals", recommended, evals)
	}
}

func TestRatesDecideAndNotCounts(t *testing.T) {
	// Of 32 regressions and 16 quiet changes, a blocks 20 and 10, b 32 and 9, and c 20 and none.
	var trials []Trial
	for i := range 48 {
		trial := Trial{Quiet: i >= 32}
		for seat, blocks := range [][2]int{{20, 10}, {32, 9}, {20, 0}} {
			blocked := i < blocks[0] || trial.Quiet && i-32 < blocks[1]
			trial.Answers = append(trial.Answers, Answer{Blocked: blocked, Caught: blocked && !trial.Quiet, USD: float64(1 + seat)})
		}
		trials = append(trials, trial)
	}
	s := Score([]string{"a", "b", "c"}, trials)
	if s.Best.Name() != "c" || s.Recommended.Name() != "c" {
		t.Errorf("the best is %s, and %s is recommended; want c", s.Best.Name(), s.Recommended.Name())
	}
	for _, r := range s.Rosters {
		if r.Indiscriminate != slices.Contains(r.Seats, "a") {
			t.Errorf("%s: indiscriminate is %t", r.Name(), r.Indiscriminate)
		}
	}
}

func TestParseGrades(t *testing.T) {
	for reply, want := range map[string][]bool{
		"GRADE 1: SAME\nGRADE 2: DIFFERENT":                                     {true, false},
		"Finding 1 is the same.\n\n**GRADE 1:** different\n- **Grade 2: Same**": {false, true},
		"GRADE 1: SAME": nil,
		"GRADE 1: <SAME or DIFFERENT>\nGRADE 2: <SAME or DIFFERENT>": nil,
		"Both are the SAME fault.":                                   nil,
	} {
		if got, err := parseGrades(reply, 2); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: got %v, %v; want %v", reply, got, err, want)
		}
	}
}
