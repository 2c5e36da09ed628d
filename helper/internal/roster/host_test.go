package roster

import (
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/request"
)

// seatsUnder gives a roster as "id=model …", or the error's code and message.
func seatsUnder(t *testing.T, environ string, req request.Request, need Need) string {
	t.Helper()
	env := config.NewEnv(strings.Fields(environ))
	seating, err := New(&config.Config{Env: env, Host: env.Host()}, nil).Seat(req, need)
	if err != nil {
		return string(fault.From(err).Code) + ": " + err.Error()
	}
	var seats []string
	for _, s := range seating.Seats {
		seats = append(seats, s.ID+"="+s.Model)
	}
	return strings.Join(seats, " ")
}

var trio = Need{Least: 3, Most: 3, Repeat: true, HostSeats: 3}

func TestLooseNamesFindAModelAndSomeoneToRunIt(t *testing.T) {
	const keys = "OPENAI_API_KEY=k ANTHROPIC_API_KEY=k GEMINI_API_KEY=k"
	for _, c := range []struct{ environ, names, want string }{
		{keys, "sonnet,GPT,gemini flash", "anthropic=claude-sonnet-5-5 openai=gpt-6.2-sol gemini=gemini-3.8-flash"},
		{keys, "Claude Opus 5,gpt 5.5,Google", "anthropic=claude-opus-5 openai=gpt-5.5 gemini=gemini-4-argon"},
		{keys, "opus 5.5,ChatGPT,gemini pro", "anthropic=claude-opus-5-5 openai=gpt-6.2-sol gemini=gemini-3.1-pro-preview"},
		{keys, "gpt-9-nova,anthropic:claude-x", "openai=gpt-9-nova anthropic=claude-x"},
		{"COPILOT_CLI=1", "sonnet,gpt,gemini flash", "host=claude-sonnet-5.5 host-2=gpt-6.1-sol host-3=gemini-3.8-flash"},
		{"COPILOT_CLI=1", "haiku,grok,kimi", "host=claude-haiku-5.5 host-2=grok-4.7 host-3=kimi-k3"},
		{"COPILOT_CLI=1 COUNCIL_ANTHROPIC_API_KEY=k", "sonnet,gpt", "anthropic=claude-sonnet-5-5 host=gpt-6.1-sol"},
		{"CLAUDECODE=1 OPENAI_API_KEY=k", "sonnet,gpt", "host=sonnet openai=gpt-6.2-sol"},
		{"CLAUDECODE=1", "sonnet,gemini", `NO_PROVIDERS: "gemini" means gemini-4-argon, and no provider for google is set up`},
		{"GROQ_API_KEY=k", "gpt 5.5", `NO_PROVIDERS: "gpt 5.5" means gpt-5.5, and no provider for openai is set up`},
		{keys, "opus,gpt,sonnet", `BAD_ARG: "opus" and "sonnet" are both made by anthropic, and would share their blind spots`},
		{keys, "gpt,my team", `BAD_ARG: no model is known as "my team"`},
		{keys, "gemini ultra", `BAD_ARG: no model is known as "gemini ultra"`},
	} {
		if got := seatsUnder(t, c.environ, request.Request{Named: strings.Split(c.names, ",")}, trio); got != c.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.names, c.environ, got, c.want)
		}
	}
}

func TestHostsLendTheVendorsThatAreMissing(t *testing.T) {
	routed := request.Request{Routed: true}
	cheap := request.Request{Routed: true, HostModels: []string{"claude-haiku-5-5", "gpt-6-luna", "gemini-3.8-flash", "grok-4.7"}}
	plainAsk := Need{Least: 2, HostSeats: 4, HostRoles: true}
	for _, c := range []struct {
		environ string
		req     request.Request
		need    Need
		want    string
	}{
		{"COPILOT_CLI=1", routed, trio, "host=claude-opus-5.5 host-2=gpt-6.1-sol host-3=gemini-4-argon"},
		{"COPILOT_CLI=1", routed, plainAsk, "host=claude-opus-5.5 host-2=gpt-6.1-sol host-3=gemini-4-argon"},
		{"COPILOT_CLI=1", request.Request{Local: true}, plainAsk, "host=claude-opus-5.5 host-2=gpt-6.1-sol host-3=gemini-4-argon host-4=claude-opus-5.5"},
		{"COPILOT_CLI=1", cheap, trio, "host=claude-haiku-5.5 host-2=gpt-6-luna host-3=gemini-3.8-flash"},
		{"CLAUDECODE=1", cheap, trio, "host=haiku host-2=haiku host-3=haiku"},
		{"CODEX_THREAD_ID=1", cheap, trio, "host=gpt-6-luna host-2=gpt-6-luna host-3=gpt-6-luna"},
		{"CLAUDECODE=1", routed, trio, "host= host-2= host-3="},
		{"COPILOT_CLI=1 GEMINI_API_KEY=k", routed, trio, "gemini=gemini-4-argon host=claude-opus-5.5 host-2=gpt-6.1-sol"},
		{"CLAUDECODE=1 GEMINI_API_KEY=k XAI_API_KEY=k", routed, trio, "gemini=gemini-4-argon grok=grok-4.7 host="},
		{"CLAUDECODE=1 GEMINI_API_KEY=k", routed, trio, "gemini=gemini-4-argon host= gemini-2=gemini-4-argon"},
		{"CLAUDECODE=1 GEMINI_API_KEY=k", routed, Need{Least: 3, Most: 3}, "gemini=gemini-4-argon"},
		{"CLAUDECODE=1 GEMINI_API_KEY=k", request.Request{}, trio, "gemini=gemini-4-argon gemini-2=gemini-4-argon gemini-3=gemini-4-argon"},
		{"COUNCIL_HOST=editor GEMINI_API_KEY=k", routed, trio, "gemini=gemini-4-argon gemini-2=gemini-4-argon gemini-3=gemini-4-argon"},
	} {
		if got := seatsUnder(t, c.environ, c.req, c.need); got != c.want {
			t.Errorf("%s, %+v:\n got %s\nwant %s", c.environ, c.need, got, c.want)
		}
	}
}
