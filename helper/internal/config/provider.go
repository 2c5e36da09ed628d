package config

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"claude-council/helper/internal/text"
)

// Variable spells a provider's name or field as in the environment: "grok-cli" is GROK_CLI.
func Variable(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }

// HintPrefix begins a provider's variables in a hint. It has COUNCIL_ if the user writes that, since the bare name would not override it.
func (e Env) HintPrefix(name string) string {
	own := "COUNCIL_" + Variable(name)
	if value, _ := e.First(own+"_MODEL", own+"_MAX_TOKENS"); value != "" {
		return own
	}
	return Variable(name)
}

// ProviderSetting finds one field of a provider: in COUNCIL_<NAME>_<FIELD>, in
// <NAME>_<FIELD>, then in the user's file. variables, if given, replace <NAME>_<FIELD>.
func (c *Config) ProviderSetting(name, field string, variables ...string) Setting {
	own := Variable(name + "_" + field)
	if len(variables) == 0 {
		variables = []string{own}
	}
	candidates := []string{"COUNCIL_" + own}
	for _, v := range variables {
		candidates = append(candidates, "COUNCIL_"+v)
	}
	if value, origin := c.Env.First(append(candidates, variables...)...); value != "" {
		return Setting{Name: field, Text: value, Origin: origin}
	}
	return c.User.Endpoints[name][field]
}

// ProviderKey finds a provider's key, also in the variable that its api-key-env names.
func (c *Config) ProviderKey(name string, variables ...string) Setting {
	key := c.ProviderSetting(name, "api-key", variables...)
	if variable := c.User.Endpoints[name]["api-key-env"].Text; key.Text == "" && variable != "" {
		key = Setting{Text: c.Env.Get(variable), Origin: variable}
	}
	key.Text = CleanKey(key.Text)
	return key
}

// DeclaredProviders names the providers that the user has set up for the council
// itself. A bare FOO_BASE_URL may belong to any program, so it counts only when FOO is asked for.
func (c *Config) DeclaredProviders() []string {
	names := slices.Collect(maps.Keys(c.User.Endpoints))
	for variable, value := range c.Env.vars {
		rest, ours := strings.CutPrefix(variable, "COUNCIL_")
		for _, suffix := range []string{"_BASE_URL", "_KIND", "_COMMAND"} {
			name, ok := strings.CutSuffix(rest, suffix)
			declared := func(other string) bool { return Variable(other) == name }
			if ours && ok && value != "" && !slices.ContainsFunc(names, declared) {
				names = append(names, strings.ToLower(strings.ReplaceAll(name, "_", "-")))
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !IsIdentifier(name) })
}

var (
	// beforeKey matches what is copied along from a shell, a .env file or a request: "export NAME=" or "Bearer ".
	beforeKey = text.Pattern(`(?i)^(?:(?:export |set |\$env:)?[\w-]*(?:api_?key|[_-]key|[_-]token|authorization) *[=:]|bearer |=)`)
	// afterKey matches a comment, punctuation, or a line break that was typed as \n.
	afterKey = text.Pattern(`(?: +#.*|[;,]|\\[rn])$`)
)

// CleanKey removes what is often pasted along with a key, and is never part of one.
func CleanKey(key string) string {
	key = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, key)
	// These can be nested, as in `export KEY="Bearer …";`.
	for range 4 {
		key = afterKey().ReplaceAllString(beforeKey().ReplaceAllString(strings.TrimSpace(key), ""), "")
		key = strings.Trim(strings.TrimSpace(key), "\"'`“”‘’<>")
	}
	return key
}

// GeminiHeaders is the Gemini CLI's variable for headers, which it separates by commas.
const GeminiHeaders = "GEMINI_CLI_CUSTOM_HEADERS"

var commaBeforeHeader = text.Pattern(`,\s*([\w-]+\s*:)`)

// ParseHeaders reads a "Name: value" from each line of a setting. ok is false if a line is anything else.
func ParseHeaders(s Setting) (header http.Header, ok bool) {
	lines := s.Text
	if strings.HasSuffix(s.Origin, GeminiHeaders) {
		lines = commaBeforeHeader().ReplaceAllString(lines, "\n$1")
	}
	header, ok = http.Header{}, true
	for line := range strings.Lines(lines) {
		name, value, hasColon := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if hasColon && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) {
			header.Set(name, value)
		} else if hasColon || name != "" {
			ok = false
		}
	}
	return header, ok
}
