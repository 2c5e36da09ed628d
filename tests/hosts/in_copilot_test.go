package hosts

import (
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
)

// readOnly is Copilot without leave to write.
type readOnly struct{ host }

func (h readOnly) headless(s *session, prompt string) []string {
	args := h.host.headless(s, prompt)
	grant := slices.Index(args, "write(.council/**)")
	return slices.Delete(args, grant-1, grant+1)
}

func TestCopilotsHookStoresAReplyThatASeatCouldNotWrite(t *testing.T) {
	t.Parallel()
	s := open(t, readOnly{copilot{}}, fromDirectory)
	m := obedient{host: copilot{}, words: queues, skill: "second-opinion"}
	m.seat = func(r fakevendor.Request) fakevendor.Reply {
		if len(r.ToolResults) < 2 {
			return m.diligent(r)
		}
		_, reply := seatPaths(r)
		return says(find(r.System, `(\S+: )/path/of/the/reply/file`) + reply + "\n" + seatAnswer(r))
	}
	turn := s.checkChallenge(m, queues)
	if !slices.ContainsFunc(turn.exchanges, func(e exchange) bool { return slices.Contains(e.ToolResults, "stored") }) {
		t.Error("the hook did not stand in for the seat's message")
	}
}

func TestCopilotFallsBackByModelThenByVendor(t *testing.T) {
	t.Parallel()
	s := open(t, copilot{}, fromDirectory)
	m := obedient{host: copilot{}, words: "quick " + queues, skill: "second-opinion"}
	m.seat = func(r fakevendor.Request) fakevendor.Reply {
		if r.Model == "gpt-6.1-sol" || r.Model == "gemini-4-argon" {
			return fakevendor.Reply{Status: 400, Text: unknownModel}
		}
		return m.diligent(r)
	}
	turn := s.prompt(m.answer, m.words)
	var sat []string
	for _, call := range s.lastRun().Calls {
		sat = append(sat, call.Model+":"+string(call.Status))
	}
	if got := strings.Join(sat, " "); got != "claude-opus-5.5:ok gpt-5.5:ok grok-4.7:ok claude-opus-5.5:ok" {
		t.Errorf("the calls were %s", got)
	}
	for _, want := range []string{"gpt-6.1-sol", "gpt-5.5", "gemini-4-argon", "grok-4.7"} {
		if !strings.Contains(turn.brief(), want) {
			t.Errorf("the result does not name %s", want)
		}
	}
}

func TestCopilotsStatusExplainsAStrippedKey(t *testing.T) {
	t.Parallel()
	s := open(t, copilot{}, fromDirectory)
	s.Env["OPENAI_API_KEY"] = "made-up-key-stripped"
	turn := s.prompt(obedient{host: copilot{}, skill: "status"}.answer, "/claude-council:status")
	if brief := turn.brief(); !strings.Contains(brief, "COUNCIL_OPENAI_API_KEY") || !strings.Contains(brief, "Copilot") {
		t.Error("the missing key was not explained")
	}
}
