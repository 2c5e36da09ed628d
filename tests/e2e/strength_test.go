package e2e

import (
	"strings"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// withSmallOllama sets up these providers, and an Ollama that has one small model.
func withSmallOllama(t *testing.T, providers ...string) *sandbox.World {
	t.Helper()
	w := sandbox.New(t)
	w.Vendors(sayFine, append(providers, "ollama")...).SetModels(fakevendor.Model{Name: "llama3.2:1b"})
	return w
}

func TestMuchWeakerModelsArePassedOver(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, found, env, command, seats, passedOver string }{
		{"beside strong ones", "openai gemini", "", "ask", "openai gemini", "ollama:llama3.2:1b"},
		{"even if seats are short", "grok", "", "vote", "grok", "ollama:llama3.2:1b"},
		{"in silence if it had no seat anyway", "openai gemini grok", "", "vote", "openai gemini grok", ""},
		{"not if nothing is better", "", "", "ask", "ollama", ""},
		{"not beside a modest model", "mistral", "", "ask", "mistral ollama", ""},
		{"not beside an unknown model", "aa", "", "ask", "ollama aa", ""},
		{"an unknown model sits", "openai aa", "", "ask", "openai aa", "ollama:llama3.2:1b"},
		{"not if it is named", "openai", "", "ask --providers openai,ollama:llama3.2:1b", "openai ollama", ""},
		{"not if a setting names it", "openai", "COUNCIL_OLLAMA_MODEL=llama3.2:1b", "ask", "openai ollama", ""},
		{"not if the quorum needs it", "openai gemini", "", "ask --quorum 3", "openai gemini ollama", ""},
		{"a modest model too", "openai gemini mistral", "", "ask", "openai gemini", "mistral, ollama:llama3.2:1b"},
		{"a modest model makes up the numbers", "openai gemini mistral", "", "vote", "openai gemini mistral", ""},
		{"for the host's own vendor", "openai anthropic", "COUNCIL_HOST=claude", "ask", "openai anthropic", "ollama:llama3.2:1b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := withSmallOllama(t, strings.Fields(c.found)...)
			if name, value, ok := strings.Cut(c.env, "="); ok {
				w.Env[name] = value
			}
			args := append(strings.Fields(c.command), "--dry-run", "--format=json", "Which? A) this B) that")
			run := sandbox.Decode[council.Run](t, w.Must("council", args...))
			var seats []string
			for _, seat := range run.Seats {
				seats = append(seats, seat.ID)
			}
			_, named, _ := strings.Cut(strings.Join(run.Warnings, "\n"), "much weaker than the other seats: `")
			named, _, _ = strings.Cut(named, "`")
			if got := strings.Join(seats, " "); got != c.seats || named != c.passedOver {
				t.Errorf("%q sit and %q are passed over, want %q and %q", got, named, c.seats, c.passedOver)
			}
		})
	}
}

func TestStatusAndTheRunSayHowToSeatAWeakModel(t *testing.T) {
	t.Parallel()
	w := withSmallOllama(t, "openai", "gemini")
	const how = "`--providers openai,gemini,ollama:llama3.2:1b`"
	if status := w.Must("council", "status"); !strings.Contains(status, "no: much weaker than openai") || !strings.Contains(status, how) {
		t.Error(status)
	}
	if report := w.Must("council", "ask", "Who?"); !strings.Contains(report, how) {
		t.Error(report)
	}
}

func TestAGateKeepsTheWeakModelThatItListed(t *testing.T) {
	t.Parallel()
	w := withSmallOllama(t)
	w.Commit()
	w.Must("council", "gate", "on")
	w.Vendors(sayFine, "openai")
	if status := w.Must("council", "gate", "status"); !strings.Contains(status, "\n- ollama") || strings.Contains(status, "\n- openai") {
		t.Error(status)
	}
}
