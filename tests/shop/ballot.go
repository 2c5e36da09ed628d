package shop

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// mark is what the reviewers of a decision make of the proposal that has the words.
type mark struct {
	Words, Risk string
	Scores      map[string][]int
}

var dimension = regexp.MustCompile(`"(\w+)": <1 to 5>`)

// ballot scores each proposal under whichever letter it has, and ranks them by their sums.
func ballot(q query, marks []mark) string {
	var assessments []map[string]any
	var ranking []string
	sums := map[string]int{}
	for _, proposal := range q.responses() {
		m := marks[max(0, slices.IndexFunc(marks, func(m mark) bool { return strings.Contains(proposal.text, m.Words) }))]
		scores := map[string]int{}
		for i, name := range dimension.FindAllStringSubmatch(q.task, -1) {
			scores[name[1]] = m.Scores[q.seat][i%len(m.Scores[q.seat])]
			sums[proposal.letter] += scores[name[1]]
		}
		risks := []map[string]string{{"point": m.Risk, "severity": "medium"}}
		assessments = append(assessments, map[string]any{"proposal": proposal.letter, "scores": scores, "risks": risks, "confidence": 0.8})
		ranking = append(ranking, proposal.letter)
	}
	slices.SortStableFunc(ranking, func(a, b string) int { return sums[b] - sums[a] })
	data, err := json.Marshal(map[string]any{"assessments": assessments, "ranking": ranking})
	check(err)
	return string(data)
}
