package view

import (
	"testing"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

func TestNamesReplaceOnlyBlindLabels(t *testing.T) {
	run := &record.Run{Question: "May member C read it?", Follows: &record.Followed{Labels: []record.Label{{Label: "A", Seat: "grok"}}}}
	names := NamesOf(run, record.Label{Label: "A", Seat: "openai"}, record.Label{Label: "B", Seat: "gemini"}, record.Label{Label: "C", Seat: "kimi"})
	for words, want := range map[string]string{
		"Response A's point beats speaker B.":   "openai's point beats gemini.",
		"Responses A, B and C agree":            "openai, gemini and kimi agree",
		"**Response B**, or Response **A**/B":   "**gemini**, or **openai**/gemini",
		"Earlier member A and Member A":         "grok and openai",
		"Response B and I differ":               "gemini and I differ",
		"A plan in C. Option B. Proposal A. S3": "",
		"Response D, the Response API":          "",
		"Member C may not.":                     "",
	} {
		if want == "" {
			want = words
		}
		if got := names.In(words); got != want {
			t.Errorf("%q became %q, want %q", words, got, want)
		}
	}
}

func TestAStepIsInPlainWords(t *testing.T) {
	for step, want := range map[string]string{"look1": "", "part-2-look3": "part 2", "look1-repair": "restated", "retry": "second try"} {
		if got := StepName(step); got != want {
			t.Errorf("%q became %q, want %q", step, got, want)
		}
	}
}

func TestAnOpeningSkipsTitles(t *testing.T) {
	for reply, want := range map[string]string{
		"## Short answer\n\nUse BIGINT.\nIt is small.": "Use BIGINT.",
		"**Recommendation:**\nUse BIGINT.":             "Use BIGINT.",
		"**Use BIGINT.**\n\nIt is small.":              "**Use BIGINT.**",
		"# Use BIGINT for every key\n\nIt is small.":   "Use BIGINT for every key",
		"## Yes": "Yes",
	} {
		if got := opening(reply); got != want {
			t.Errorf("%q opens with %q, want %q", reply, got, want)
		}
	}
}

func TestOnlyADebateHasSpeakers(t *testing.T) {
	for protocol, want := range map[request.Protocol]string{request.Debate: "openai hesitates", request.Ask: "Speaker A hesitates"} {
		if got := NamesOf(&record.Run{Protocol: protocol}, record.Label{Label: "A", Seat: "openai"}).In("Speaker A hesitates"); got != want {
			t.Errorf("in %s: got %q, want %q", protocol, got, want)
		}
	}
}
