package decide

import (
	"slices"
	"testing"

	"claude-council/helper/internal/record"
)

func TestOnlyTheBestOptionIsNamedForACriterion(t *testing.T) {
	c := &record.Comparison{Criteria: []string{"Speed", "Cost"}, Options: []record.Option{
		{Text: "Postgres", Scores: []float64{2, 5}}, {Text: "Redis", Scores: []float64{4, 3}}, {Text: "Memory", Scores: []float64{5, 5}},
	}}
	want := []string{"If “Speed” matters most to you, “Memory” scores best there."}
	if got := betterElsewhere(c, c.Options[0]); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
