package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	plugin "claude-council"
	"claude-council/tests/sandbox"
)

func TestEveryCallInThePluginStatesTheEpoch(t *testing.T) {
	t.Parallel()
	launched := regexp.MustCompile(`(?:COUNCIL|scripts/council) [a-z]`)
	for _, p := range pages(t, pluginPages...) {
		for _, code := range p.code() {
			if launched.MatchString(code) && !strings.Contains(code+" ", " --skill-contract "+plugin.Contract+" ") {
				t.Errorf("%s: %s", p.path, code)
			}
		}
	}
}

func TestWhatAHostAlwaysReadsIsShort(t *testing.T) {
	t.Parallel()
	total := 0
	for _, p := range pages(t, pluginPages...) {
		var front struct {
			Description string
			Allowed     string `yaml:"allowed-tools"`
			OnlyTyped   bool   `yaml:"disable-model-invocation"`
		}
		if err := yaml.Unmarshal([]byte(strings.Split(p.text, "---\n")[1]), &front); err != nil || front.Description == "" {
			t.Errorf("%s has no description: %v", p.path, err)
		}
		verbs := "run|stage|next|reply|result|status"
		if front.OnlyTyped {
			verbs = "dismiss|findings"
		} else {
			total += len(front.Description)
		}
		for _, rule := range matches(regexp.MustCompile(`(Bash[^,]*)`), front.Allowed) {
			if !regexp.MustCompile(`/scripts/council (` + verbs + `) \*\)$`).MatchString(rule) {
				t.Errorf("%s approves %s in advance", p.path, rule)
			}
		}
	}
	if total >= 2500 {
		t.Errorf("the descriptions come to %d bytes", total)
	}
	if ask := pages(t, "commands/ask.md")[0]; len(ask.text) > 3000 {
		t.Errorf("the ask command has %d bytes", len(ask.text))
	}
}

// Codex passes an MCP server only the variables that are listed, and a setting that is left out fails in silence.
func TestCodexPassesTheServerEverySetting(t *testing.T) {
	t.Parallel()
	manifest := sandbox.Decode[struct {
		Version string
		Servers map[string]struct {
			Passed []string `json:"env_vars"`
		} `json:"mcpServers"`
	}](t, pages(t, ".codex-plugin/plugin.json")[0].text)
	if manifest.Version != plugin.Version() {
		t.Errorf("the Codex manifest has version %s", manifest.Version)
	}
	code := source(t, "helper")
	wanted := matches(regexp.MustCompile(`"(COUNCIL_[A-Z_]*[A-Z]|[A-Z_]+_(?:API_KEY|BASE_URL))"`), code)
	catalog := pages(t, "helper/internal/catalog/catalog.yaml")[0].text
	for _, name := range matches(regexp.MustCompile(`(?m)^  - name: (\w+)`), catalog) {
		for _, field := range []string{"_API_KEY", "_BASE_URL", "_MODEL", "_PRICE"} {
			wanted = append(wanted, strings.ToUpper(name)+field, "COUNCIL_"+strings.ToUpper(name)+field)
		}
	}
	wanted = append(wanted, matches(regexp.MustCompile(`(\w+_API_KEY)`), catalog)...)
	// These are set for the server, or belong to a terminal or a CI job.
	unneeded := strings.Fields(`COUNCIL_HOST COUNCIL_LAUNCHER COUNCIL_HEARTBEAT_SECS COUNCIL_THEME COUNCIL_NO_PANE COUNCIL_AUTO_CLOSE
		COUNCIL_ATTENTION_THRESHOLD COUNCIL_NO_TTY_QUERY COUNCIL_FLAGS`)
	slices.Sort(wanted)
	for _, name := range slices.Compact(wanted) {
		if !slices.Contains(manifest.Servers["council"].Passed, name) && !slices.Contains(unneeded, name) {
			t.Errorf("env_vars lacks %s", name)
		}
	}
}

// A host fills these in wherever they stand, in code blocks too, or deletes them. A script can write ${1} instead.
func TestHostsSubstituteNothingByAccident(t *testing.T) {
	t.Parallel()
	placeholder := regexp.MustCompile("\\$\\d+|\\$ARGUMENTS\\[?|\\$\\{CLAUDE_\\w+\\}|(?:^|\\s)!`|```!")
	for _, p := range pages(t, pluginPages...) {
		for _, found := range placeholder.FindAllString(p.text, -1) {
			meant := found == "${CLAUDE_PLUGIN_ROOT}" && !strings.HasPrefix(p.path, "agents/") || found == "$ARGUMENTS" && strings.HasPrefix(p.path, "commands/")
			if !meant {
				t.Errorf("%s has %q", p.path, found)
			}
		}
	}
}
