// Package sample has a small job for every protocol, and a model that can take any part in them.
package sample

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

// Job is a command line, without its seats. A flag and its value are one argument.
type Job struct {
	Name string
	Args []string
}

// Protocol is the job's command.
func (j Job) Protocol() string { return j.Args[0] }

// Reviews reports whether the job ends in a pass or a block.
func (j Job) Reviews() bool { return j.Protocol() == "review" || j.Protocol() == "plan" }

const question = "Should the queue move to NATS?"

// Jobs has one for each protocol, under its name, and one for each variant with rounds of its own.
var Jobs = []Job{
	{"ask", []string{"ask", "--debate", "--file=app.go", question}},
	{"ask-agents", []string{"ask", "--agents", question}},
	{"brainstorm", []string{"brainstorm", question}},
	{"challenge", []string{"challenge", question}},
	{"vote", []string{"vote", "Which queue? A) NATS B) Kafka"}},
	{"debate", []string{"debate", "--max-rounds=2", question}},
	{"decide", []string{"decide", "--depth=quick", "--debate=always", question}},
	{"review", []string{"review", "--fail-on-block"}},
	{"plan", []string{"plan", "--fail-on-block", "--file=plan.md"}},
	{"panel", []string{"panel", "--roles-file=panel/roles.json", question}},
}

// SetUp makes the project that the jobs need, seats the providers for one, and returns its arguments.
func (j Job) SetUp(t testing.TB, w *sandbox.World, providers []string) []string {
	t.Helper()
	w.Write("app.go", "package app\n")
	w.Write("plan.md", "dropTables()\n")
	if j.Protocol() == "review" {
		w.Commit()
		w.Write("app.go", "package app\ndropTables()\n")
	}
	if j.Protocol() != "panel" {
		return slices.Concat(j.Args, []string{"--providers=" + strings.Join(providers, ",")})
	}
	var roles []string
	for _, name := range providers {
		roles = append(roles, fmt.Sprintf(`{"id": %q, "label": %[1]q, "instruction": ["Look for races."], "provider": %[1]q}`, name))
	}
	w.Write("panel/roles.json", "["+strings.Join(roles, ",")+"]")
	if err := os.Chmod(filepath.Join(w.Project, "panel"), 0o700); err != nil {
		t.Fatal(err)
	}
	return slices.Clone(j.Args)
}

var (
	footerKey = regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)
	proposal  = regexp.MustCompile(`(?m)^#+ Response ([A-Z])\b`)
	winner    = regexp.MustCompile(`The tally's winner is Response (\w)`)
)

// Answer is a readable reply to any prompt of the jobs. A model that objects votes, argues and reviews against the rest.
func Answer(prompt string, objects bool) string {
	either := func(usual, objection string) string {
		if objects {
			return objection
		}
		return usual
	}
	task := prompt[max(0, strings.LastIndex(prompt, "# Your task")):]
	asks := func(words string) bool { return strings.Contains(task, words) }
	switch {
	case asks("CHECK: <number>"):
		return footerKey.FindString(task) + "\nCHECK: 1 | confirmed | it runs at every start"
	case asks("BLOCKERS: <count>"):
		place := "app.go:2"
		if asks("Review the plan") {
			place = "plan.md:1"
		}
		return footerKey.FindString(task) + either("\nBLOCKERS: none", "\nBLOCKERS: 1\nBLOCKER: critical | the tables are dropped | "+place+"\nQUOTE: dropTables()")
	case asks("CHOICE: <letter>"):
		return "CHOICE: " + either("A", "B")
	case asks("VERDICT: AGREE"):
		return "VERDICT: " + either("AGREE", "DISAGREE")
	case asks("LEADER: <letter>"):
		return "CONSENSUS: none\nLEADER: A"
	case asks("RULING: <"):
		return "Move, with persistence.\n\nRULING: MODIFIED"
	case asks("You are the analyst"):
		return `{"quality": "fair", "confidence": "medium", "key_recommendations": ["Move."], "unique_perspective": "Cost.", "blind_spots": "Replay.", "follow_up": "` + either("", "When?") + `"}`
	case asks("Review these proposals"):
		return ballot(prompt)
	case asks("You referee this debate"):
		return `{"concessions": [], "unresolved": ["Whether the load will grow."]}`
	case winner.MatchString(prompt):
		return `{"reasons": ["It is simpler.", "It costs less."], "choice": "` + winner.FindStringSubmatch(prompt)[1] + `", "override_reason": "", "decision": "Move.",
"first_action": "Measure the load.", "would_change": ["A need for replay."], "premise": "The load stays.", "minority_report": "Kafka keeps history."}`
	default:
		return either("Move to NATS.", "Stay on Kafka.")
	}
}

// ballot ranks the proposals by their letters.
func ballot(prompt string) string {
	var ranking []string
	for _, match := range proposal.FindAllStringSubmatch(prompt, -1) {
		ranking = append(ranking, match[1])
	}
	slices.Sort(ranking)
	var assessments []any
	for place, letter := range ranking {
		scores := map[string]int{}
		for dimension := range strings.FieldsSeq("correctness evidence_quality goal_alignment feasibility risk_awareness completeness simplicity uncertainty_calibration actionability") {
			scores[dimension] = max(1, 5-place)
		}
		assessments = append(assessments, map[string]any{"proposal": letter, "scores": scores, "confidence": 0.8})
	}
	reply, _ := json.Marshal(map[string]any{"assessments": assessments, "ranking": ranking})
	return string(reply)
}
