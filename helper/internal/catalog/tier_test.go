package catalog_test

import (
	"testing"

	"claude-council/helper/internal/catalog"
)

func TestTierOf(t *testing.T) {
	const small = catalog.SmallTier
	for _, c := range []struct {
		provider, id string
		want         int
	}{
		{"openai", "gpt-6.2-sol", 1},
		{"groq", "openai/gpt-oss-120b", 3},
		{"openai", "gpt-5.4-mini", small},
		{"gemini", "gemini-3.5-flash-lite", small},
		{"bedrock", "meta.llama3-1-8b-instruct-v1:0", small},
		{"openrouter", "mistralai/Mixtral-8x7B-Instruct", small},
		{"ollama", "qwen3:0.6b", small},
		{"ollama", "llama3.2:latest", small},
		{"ollama", "", small},
		{"ollama", "qwen3:235b-a22b", 0},
		{"ollama", "mixtral:8x22b", 0},
		{"ollama", "glm-5:cloud", 0},
		{"gemini", "gemini-9", 0},
		{"gateway", "minimax-m2", 0},
		{"gateway", "lite/gpt-9", 0},
		{"script", "", 0},
	} {
		if got := catalog.TierOf(c.provider, c.id); got != c.want {
			t.Errorf("%s:%s has tier %d, not %d", c.provider, c.id, got, c.want)
		}
	}
}
