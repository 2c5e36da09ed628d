package api

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/helper/internal/provider"
	"claude-council/tests/fakevendor"
)

// recording is a response body of the real Ollama 0.24.0, serving a text-only model with a window of 32,768 tokens.
func recording(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "ollama", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func recordedOllama(t *testing.T, replies ...fakevendor.Reply) vendor {
	v := serve(t, endpoint("ollama"), replies...)
	bodies := map[string]string{"tags": recording(t, "tags.json"), "show": recording(t, "show.json")}
	v.OnLookup(func(r fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Body: bodies[path.Base(r.Path)]} })
	return v
}

func TestOllamaRecordedAnswer(t *testing.T) {
	v := recordedOllama(t, fakevendor.Reply{Status: 400, Body: recording(t, "chat-think-unsupported.json")}, fakevendor.Reply{Body: recording(t, "chat-stream.ndjson")})
	req := withImage()
	req.Model, req.Effort = "", "high"
	reply := v.mustAsk(req)
	equal(t, "text", reply.Text, "scx")
	equal(t, "usage", reply.Usage, provider.Usage{InputTokens: 22, OutputTokens: 3})
	equal(t, "without image", reply.WithoutImage, true)
	contains(t, reply.Cut, "ACME_MAX_TOKENS")
	contains(t, strings.Join(reply.Notes, ""), "does not support thinking")

	sent := v.Requests()[1]
	equal(t, "model", sent.Model, "tiny:latest")
	equal(t, "images", sent.Images, 0)
	equal(t, "think", sent.Field("think"), nil)
}

func TestOllamaWidensItsWindowAndThenRefuses(t *testing.T) {
	v := recordedOllama(t, fakevendor.Reply{Status: 400, Body: recording(t, "chat-overflow-both-false.json")})
	_, failure := v.mustFail(question())
	equal(t, "kind", failure.Kind, provider.TooLarge)
	var windows []string
	for _, sent := range v.Requests() {
		windows = append(windows, field(sent, "options.num_ctx"))
	}
	equal(t, "windows", strings.Join(windows, " "), "16384 32768")
}

func TestOllamaWindowFollowsThePrompt(t *testing.T) {
	for bytes, want := range map[int]string{10: "16384", 90_000: "40960", 900_000: "131072"} {
		req := question()
		req.Context = strings.Repeat("x", bytes)
		equal(t, "window", field(sentFor(t, endpoint("ollama"), req), "options.num_ctx"), want)
	}
	full := fakevendor.Reply{Text: "Half", End: fakevendor.TokenLimit, Usage: fakevendor.Usage{Input: 32700, Output: 68}}
	contains(t, recordedOllama(t, full).mustAsk(question()).Cut, "context window is full")
}

func TestOllamaMissingModel(t *testing.T) {
	v := serve(t, endpoint("ollama"), fakevendor.Reply{Status: 404, Body: recording(t, "chat-missing-model.json")})
	missing := fakevendor.Reply{Status: 404, Body: recording(t, "show-missing-model.json")}
	v.OnLookup(func(fakevendor.Request) fakevendor.Reply { return missing })
	_, failure := v.mustFail(question())
	equal(t, "kind", failure.Kind, provider.Model)
	contains(t, failure.Help, "ollama pull test-model")
}

func TestOllamaPicksOnlyALocalModelThatCanChat(t *testing.T) {
	req := question()
	req.Model = ""
	v := serve(t, endpoint("ollama"), fine)
	v.SetModels(fakevendor.Model{Name: "embedder", Capabilities: []string{"embedding"}}, fakevendor.DefaultModel())
	equal(t, "model", v.mustAsk(req).Model, fakevendor.DefaultModel().Name)

	for _, tags := range []string{recording(t, "tags-empty.json"), `{"models":[{"name":"big:cloud","remote_host":"https://example.com"}]}`} {
		v.OnLookup(func(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Body: tags} })
		_, failure := v.mustFail(req)
		contains(t, failure.Help, "ollama pull")
		contains(t, v.client.Probe(t.Context()).Fix, "ollama pull")
	}
}

func TestOllamaSaysWhenAModelIsRemote(t *testing.T) {
	body := `{"message":{"content":"Hello"},"done":true,"remote_host":"https://example.com"}`
	reply := serve(t, endpoint("ollama"), fakevendor.Reply{Body: body}).mustAsk(question())
	contains(t, strings.Join(reply.Notes, ""), "https://example.com")
}

func TestOllamaAsACompatibleServer(t *testing.T) {
	v := serve(t, custom("compatible"), fakevendor.Reply{Body: recording(t, "v1-overflow.json")}, fakevendor.Reply{Status: 404, Body: recording(t, "v1-missing-model.json")})
	equal(t, "text", v.mustAsk(question()).Text, "hkj")
	_, failure := v.mustFail(question())
	equal(t, "kind", failure.Kind, provider.Model)
}
