package e2e

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["ballot"] = cmdBallot }

// cmdBallot adds a last rule by which reviewers answer: `ballot [to=NAME] B=5 A=3` ranks the
// proposals in that order, and gives each that score on every dimension of the published schema.
func cmdBallot(ts *testscript.TestScript, _ bool, args []string) {
	var schema any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(ts.Getenv("ROOT")+"/schemas/scores.schema.json")), &schema))
	dimensions := lookUp(schema, strings.Split("properties.assessments.items.properties.scores.required.*", "."))

	r := &rule{when: regexp.MustCompile("Review these proposals")}
	var ranking, assessments []any
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		if name == "to" {
			r.To = value
			continue
		}
		scores := map[string]string{}
		for _, dimension := range dimensions {
			scores[dimension] = value
		}
		ranking, assessments = append(ranking, name), append(assessments, map[string]any{"proposal": name, "scores": scores, "confidence": 0.8})
	}
	reply, err := json.Marshal(map[string]any{"assessments": assessments, "ranking": ranking})
	ts.Check(err)
	r.Text = new(string(reply))

	s := scenarioOf(ts)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, r)
}
