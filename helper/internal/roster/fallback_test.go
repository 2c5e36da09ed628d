package roster

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/api"
)

func rosterWith(t *testing.T, variables, file, content string) *Roster {
	t.Helper()
	home := t.TempDir()
	if path := filepath.Join(home, file); file != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	keys := "OPENAI_API_KEY=k ANTHROPIC_API_KEY=k GEMINI_API_KEY=k XAI_API_KEY=k KIMI_API_KEY=k "
	return New(&config.Config{Env: config.NewEnv(append(strings.Fields(keys+variables), "HOME="+home))}, nil)
}

func TestAnAPIAnswersOnlyWhereItsCLIWouldHaveSent(t *testing.T) {
	const gateway = "https://gateway.example/v1"
	for _, c := range []struct {
		seat, variables, file, content string
		want                           bool
	}{
		{seat: "codex", want: true},
		{seat: "codex", file: ".codex/config.toml", content: "[model_providers.unused]\nbase_url='" + gateway + "'", want: true},
		{seat: "codex", file: ".codex/config.toml", content: "model_provider='lmstudio'"},
		{seat: "codex", file: ".codex/config.toml", content: "profile='p'\n[profiles.p]\nmodel_provider='ollama'"},
		{seat: "codex", file: ".codex/config.toml", content: "openai_base_url='" + gateway + "'"},
		{seat: "codex", file: ".codex/config.toml", content: "not = [toml"},
		{seat: "codex", file: ".codex/.env", content: "export OPENAI_BASE_URL=\"" + gateway + "\"\r\n"},
		{seat: "codex:qwen3"},
		{seat: "codex", variables: "COUNCIL_CODEX_COMMAND=/opt/codex-local"},
		{seat: "codex", variables: "COUNCIL_OPENAI_BASE_URL=" + gateway},
		{seat: "codex", variables: "OPENAI_API_BASE=http://127.0.0.1:4000"},
		{seat: "codex", variables: "OPENAI_MODEL=deepseek-v4-pro"},
		{seat: "claude:opus", want: true},
		{seat: "claude", variables: "CLAUDE_CODE_USE_BEDROCK=0 ANTHROPIC_BASE_URL=https://api.anthropic.com", want: true},
		{seat: "claude", variables: "ANTHROPIC_BASE_URL=" + gateway, want: true},
		{seat: "claude:house-model", variables: "ANTHROPIC_BASE_URL=" + gateway},
		{seat: "claude", variables: "ANTHROPIC_BASE_URL=" + gateway + " COUNCIL_ANTHROPIC_BASE_URL=https://api.anthropic.com"},
		{seat: "claude", variables: "CLAUDE_CODE_USE_VERTEX=1"},
		{seat: "claude", file: ".claude/settings.json", content: `{"env": {"CLAUDE_CODE_USE_FOUNDRY": 1}}`},
		{seat: "claude", file: ".claude/settings.json", content: `{"env": {"ANTHROPIC_BASE_URL": "` + gateway + `"}}`},
		{seat: "gemini-cli", file: ".gemini/settings.json", content: `{"security": {"auth": {"selectedType": "oauth-personal"}}}`, want: true},
		{seat: "gemini-cli", file: ".gemini/settings.json", content: `{"security": {"auth": {"selectedType": "vertex-ai"}}}`},
		{seat: "gemini-cli", file: ".gemini/.env", content: "GOOGLE_GENAI_USE_VERTEXAI=true"},
		{seat: "gemini-cli", variables: "GEMINI_API_KEY= GOOGLE_API_KEY=k"},
		{seat: "antigravity", variables: "GOOGLE_VERTEX_BASE_URL=" + gateway},
		{seat: "grok-cli", want: true},
		{seat: "grok-cli", variables: "GROK_MODELS_BASE_URL=" + gateway},
		{seat: "grok-cli", file: ".grok/config.toml", content: "[model.mine]\nbase_url='" + gateway + "'"},
		{seat: "kimi-cli", file: ".kimi-code/config.toml", content: "[providers.own]\nbase_url='https://api.kimi.com/coding/v1'", want: true},
		{seat: "kimi-cli", file: ".kimi-code/config.toml", content: "[providers.own]\nbase_url='" + gateway + "'"},
		{seat: "kimi-cli", file: ".kimi-code/config.toml", content: "[providers.own]\ntype='vertexai'"},
	} {
		r := rosterWith(t, c.variables, c.file, c.content)
		seat, err := r.parseSeat(c.seat)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Fallbacks(seat, Middleware{APIFallback: true}); len(got) > 0 != c.want {
			t.Errorf("%+v has the fallbacks %+v", c, got)
		}
	}
}

func TestOtherToolsAddressesAreObeyed(t *testing.T) {
	for variable, name := range map[string]string{
		"OPENAI_API_BASE": "openai", "AIDER_OPENAI_API_BASE": "openai", "OPENAI_HOST": "openai", "ANTHROPIC_API_URL": "anthropic",
		"GEMINI_API_BASE": "gemini", "XAI_API_BASE": "grok", "MOONSHOT_API_BASE": "kimi", "DEEPSEEK_API_BASE": "deepseek", "GROQ_API_BASE": "groq",
		"MISTRAL_SERVER_URL": "mistral", "OPENROUTER_API_BASE": "openrouter", "PERPLEXITY_API_BASE": "perplexity", "OLLAMA_API_BASE": "ollama",
	} {
		source, err := rosterWith(t, variable+"=https://gateway.example", "", "").Source(name)
		if err != nil || !strings.HasPrefix(source.Address, "https://gateway.example") {
			t.Errorf("with %s, %s goes to %s (%v)", variable, name, source.Address, err)
		}
	}
}

// Codex hands its MCP server only the variables that are listed. Without one of these, code would go to the vendor.
func TestCodexPassesOnEveryVariableThatRedirects(t *testing.T) {
	manifest, err := os.ReadFile("../../../.codex-plugin/plugin.json")
	if err != nil {
		t.Fatal(err)
	}
	wanted := slices.Concat(api.AuthorityVariables, headerVariables["gemini"], headerVariables["kimi"],
		strings.Fields("OPENAI_API_TYPE GOOGLE_GENAI_USE_ENTERPRISE ALL_PROXY ANTHROPIC_AUTH_TOKEN ANTHROPIC_DEFAULT_OPUS_MODEL CLAUDE_CODE_CLIENT_CERT"))
	for _, name := range New(&config.Config{}, nil).Names() {
		if cli, ok := agentcli.Find(name); ok {
			wanted = append(wanted, cli.RoutingVariables()...)
		} else {
			wanted = append(wanted, otherToolsVariables(name)...)
			for _, field := range slices.AppendSeq([]string{"custom-headers", "context-window", "vendor"}, maps.Keys(accountHeaders[name])) {
				wanted = append(wanted, config.Variable(name+"_"+field), config.Variable("council_"+name+"_"+field))
			}
		}
	}
	if lacking := slices.DeleteFunc(wanted, func(name string) bool { return strings.Contains(string(manifest), `"`+name+`"`) }); len(lacking) > 0 {
		t.Errorf("env_vars lacks %v", lacking)
	}
}
