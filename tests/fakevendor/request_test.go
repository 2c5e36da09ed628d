package fakevendor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// The helper never sends tools, so its own tests do not cover what the hosts' tests rely on.
func TestToolsAndTheirResultsAreReadFromEveryFormat(t *testing.T) {
	for path, body := range map[string]string{
		"/v1/chat/completions": `{"tools":[{"type":"function","function":{"name":"ns.look"}}],"messages":[{"role":"system","content":"S"},
			{"role":"user","content":"U"},{"role":"assistant","content":"A"},{"role":"tool","content":"R"}]}`,
		"/v1/responses": `{"input":[{"type":"additional_tools","tools":[{"name":"ns","tools":[{"name":"look"}]}]},{"role":"developer","content":"S"},
			{"role":"user","content":[{"type":"input_text","text":"U"}]},{"type":"custom_tool_call_output","output":[{"text":"R"}]}]}`,
		"/v1/messages": `{"tools":[{"name":"ns.look"}],"system":[{"text":"S"}],"messages":[{"role":"user","content":"U"},
			{"role":"user","content":[{"type":"tool_result","content":[{"text":"R"}]}]}]}`,
		"/models/m:generateContent": `{"tools":[{"functionDeclarations":[{"name":"ns.look"}]}],"systemInstruction":{"parts":[{"text":"S"}]},
			"contents":[{"role":"user","parts":[{"text":"U"},{"functionResponse":{"response":{"output":"R"}}}]}]}`,
	} {
		r := readRequest(httptest.NewRequest(http.MethodPost, "/acme"+path, nil), []byte(body))
		if got, want := fmt.Sprintf("%s %s %s %s %s", r.Name, r.System, r.Prompt, r.Tools, r.ToolResults), "acme S U [ns.look] [R]"; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
