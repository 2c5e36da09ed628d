package config

import (
	"strconv"

	"claude-council/helper/internal/slice"
)

// Key describes a setting that has no flag, or a variable. Usage and Default are written as a flag's are.
type Key struct {
	Name, Usage, Default string
	// UserOnly is set if it chooses where code is sent or grants a permission, so that a project's file may not have it.
	UserOnly bool
}

// KeyNames lists the names of keys.
func KeyNames(keys []Key) []string { return slice.Map(keys, func(k Key) string { return k.Name }) }

// Keys are the settings that have no flag.
var Keys = []Key{
	{Name: "rosters", Usage: "give names to lists of seats, as in `rosters: {fast: [openai, gemini]}`, for use wherever providers are listed"},
	{Name: "custom-roles", Usage: "define roles for --roles, each with a `prompt` and perhaps a `name`"},
	{Name: "version", Usage: "state the format of the file", Default: strconv.Itoa(fileVersion)},
	{Name: "endpoints", Usage: "set up providers by name, each with the fields of a provider", UserOnly: true},
	{Name: "catalog", Usage: "give a model a `vendor`, `context-window`, `max-output` or `price`", UserOnly: true},
	{Name: "allow-commands", Usage: "let a host attach the output of a command with `cmd:`", Default: "off", UserOnly: true},
	{Name: "allow-no-redact", Usage: "let a host pass --no-redact", Default: "off", UserOnly: true},
	{Name: "allow-post", Usage: "let a host publish a review with --post", Default: "off", UserOnly: true},
}

// EndpointKeys are the fields of a provider, and the lower-case forms of its variables.
var EndpointKeys = []Key{
	{Name: "base-url", Usage: "send its requests to the API at this address", Default: "the vendor's"},
	{Name: "api-key", Usage: "sign its requests with this key"},
	{Name: "api-key-env", Usage: "take its key from the variable of this name; this field has no variable of its own"},
	{Name: "model", Usage: "ask this model, given by its id or an alias such as opus", Default: "the catalog's, or the CLI's own"},
	{Name: "kind", Usage: "speak Chat Completions (`openai`) or Messages (`anthropic`) to it", Default: "`openai` for a new name"},
	{Name: "display-name", Usage: "call it this in reports", Default: "the provider's name"},
	{Name: "max-tokens", Usage: "limit its output, reasoning included, to this many tokens", Default: "`COUNCIL_MAX_TOKENS`"},
	{Name: "temperature", Usage: "send this temperature", Default: "not sent"},
	{Name: "vendor", Usage: "count its opinion as this vendor's", Default: "from the model's id"},
	{Name: "reasoning-effort", Usage: "ask for this level of reasoning, such as low or high", Default: "not sent"},
	{Name: "api-version", Usage: "send this as the `anthropic-version` header", Default: "one that the server is likely to know"},
	{Name: "recency", Usage: "have Perplexity search only the last hour, day, week, month or year", Default: "no limit"},
	{Name: "price", Usage: "count these dollars per million input and output tokens, as in 2/10", Default: "the catalog's"},
	{Name: "command", Usage: "run this program as the provider", Default: "an agent CLI's usual name"},
	{Name: "context-window", Usage: "take its model to hold this many tokens, prompt and answer together", Default: "the catalog's"},
	{Name: "auth-token", Usage: "send this bearer token to Anthropic's API or a gateway for it"},
	{Name: "custom-headers", Usage: "add a header for each `Name: value` line"},
	{Name: "org-id", Usage: "send this as the `OpenAI-Organization` header"},
	{Name: "project-id", Usage: "send this as the `OpenAI-Project` header"},
}

// GateKeys are the settings of the gate file.
func GateKeys() []Key {
	usual := gateDefaults()
	return []Key{
		{Name: "enabled", Usage: "turn the gate on", Default: strconv.FormatBool(usual.Enabled)},
		{Name: "changes", Usage: "review an agent's changes before it stops", Default: strconv.FormatBool(usual.Changes)},
		{Name: "plans", Usage: "review an agent's plan before you approve it", Default: strconv.FormatBool(usual.Plans)},
		{Name: "providers", Usage: "have these seats review", Default: "those that `council gate on` listed"},
		{Name: "max_iterations", Usage: "send one turn back to work at most this often", Default: strconv.Itoa(usual.MaxIterations)},
		{Name: "timeout", Usage: "wait this many seconds for a review, up to " + inSeconds(MaxGateTimeout), Default: inSeconds(usual.Timeout)},
	}
}
