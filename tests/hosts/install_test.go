package hosts

import (
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
)

func TestEveryHostOffersTheSkill(t *testing.T) {
	for _, h := range everyHost {
		t.Run(h.String(), func(t *testing.T) {
			t.Parallel()
			turn := open(t, h, fromDirectory).prompt(func(r fakevendor.Request) fakevendor.Reply {
				if len(r.ToolResults) == 0 {
					return calls(h.loadSkill(r, "second-opinion"))
				}
				return says("Loaded.")
			}, "Ask the council.")
			if last := turn.exchanges[len(turn.exchanges)-1]; !strings.Contains(shown(last.Request), "--skill-contract") {
				t.Error("the model was not shown the skill")
			}
		})
	}
}
