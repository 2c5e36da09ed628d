package api

import (
	"maps"
	"net/http"
	"strings"
)

// format is a wire format.
type format interface {
	// request gives the path to post to, and the body.
	request(c *call) (path string, body object)
	// read takes in one event, or a whole response from a server that does not stream.
	read(a *answer, event []byte) error
}

// dialect is a format with one vendor's deviations from it.
type dialect struct {
	format format
	// capField names the output cap.
	capField string
	// probePath answers a GET for free, and only to a good key. Some vendors have none.
	probePath string
	// keyHeader carries the key where it is not a bearer token.
	keyHeader string
	// extraSuffix is removed from a base URL: users often add it, but our paths already include it or have no use for it.
	extraSuffix string
	// maxImageBase64 is the vendor's limit on an encoded image, where that is less than ours.
	maxImageBase64 int
	traits         trait
}

// trait is something that only some servers of a format accept or need.
type trait uint

const (
	takesStore trait = 1 << iota
	takesCacheKey
	// asksForUsage reports usage only when stream_options asks for it.
	asksForUsage
	nestsEffort
	// schemaless can be asked for JSON, but takes no schema.
	schemaless
)

func (d dialect) has(t trait) bool { return d.traits&t != 0 }

const (
	maxTokens           = "max_tokens"
	maxCompletionTokens = "max_completion_tokens"
	maxOutputTokens     = "max_output_tokens"
)

const anthropicImageBase64 = 10 << 20

func dialectOf(e Endpoint) (dialect, bool) {
	name := e.Dialect
	if name == "openai" && e.Custom {
		// Gateways and local servers have Chat Completions, and seldom Responses.
		name = "openai-chat"
	}
	d, ok := map[string]dialect{
		"openai":      {format: responses{}, capField: maxOutputTokens, probePath: "/models", traits: takesStore | takesCacheKey},
		"xai":         {format: responses{}, capField: maxOutputTokens, probePath: "/models", traits: takesStore | takesCacheKey},
		"perplexity":  {format: perplexity{}, capField: maxOutputTokens, extraSuffix: "/v1", traits: takesStore},
		"anthropic":   {format: messages{}, capField: maxTokens, probePath: "/v1/models", keyHeader: "X-Api-Key", extraSuffix: "/v1", maxImageBase64: anthropicImageBase64},
		"gemini":      {format: gemini{}, capField: "maxOutputTokens", probePath: "/models", keyHeader: "X-Goog-Api-Key"},
		"ollama":      {format: ollama{}, capField: "num_predict", extraSuffix: "/v1"},
		"openai-chat": {format: chat{}, capField: maxCompletionTokens, probePath: "/models", traits: asksForUsage},
		"compatible":  {format: chat{}, capField: maxTokens, probePath: "/models", traits: asksForUsage},
		"kimi":        {format: chat{}, capField: maxCompletionTokens, probePath: "/models", traits: asksForUsage | takesCacheKey},
		"deepseek":    {format: chat{}, capField: maxTokens, probePath: "/models", traits: asksForUsage | schemaless},
		"mistral":     {format: chat{}, capField: maxTokens, probePath: "/models", traits: takesCacheKey},
		"groq":        {format: chat{}, capField: maxCompletionTokens, probePath: "/models", traits: asksForUsage},
		"openrouter":  {format: chat{}, capField: maxTokens, probePath: "/key", traits: asksForUsage | takesCacheKey | nestsEffort},
	}[name]
	return d, ok
}

// authorize puts the key into a header, the only place where it ever travels.
func (c *Client) authorize(header http.Header) {
	if c.dialect.format == (messages{}) {
		header.Set("Anthropic-Version", anthropicVersion(c.Endpoint))
	}
	if c.Token != "" {
		header.Set("Authorization", "Bearer "+c.Token)
	}
	switch {
	case c.Key == "" || c.Key == c.Token:
	case c.dialect.keyHeader != "":
		header.Set(c.dialect.keyHeader, c.Key)
	case strings.HasSuffix(c.base.Hostname(), ".azure.com") && !strings.Contains(c.Key, "."):
		// Azure takes only Entra tokens, which have dots, as bearer tokens.
		header.Set("Api-Key", c.Key)
	default:
		header.Set("Authorization", "Bearer "+c.Key)
	}
	maps.Copy(header, c.Header)
}
