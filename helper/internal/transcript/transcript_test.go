package transcript

import (
	"strings"
	"testing"
)

// format has a host's line for each kind of entry, with TEXT for its words.
type format struct {
	parse func([]byte) entry
	lines map[string]string
}

var formats = map[string]format{
	"claude": {parseClaude, map[string]string{
		"user":   `{"isSidechain":false,"type":"user","message":{"role":"user","content":"TEXT"}}`,
		"say":    `{"isSidechain":false,"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"TEXT"}]}}`,
		"call":   `{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Bash","input":{}}]}}`,
		"result": `{"type":"user","message":{"role":"user","content":[{"tool_use_id":"t","type":"tool_result","content":"TEXT"}]}}`,
		"think":  `{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"TEXT"}]}}`,
		"sub":    `{"isSidechain":true,"type":"assistant","message":{"content":[{"type":"text","text":"TEXT"}]}}`,
	}},
	"copilot": {parseCopilot, map[string]string{
		"user":   `{"type":"user.message","data":{"content":"TEXT"}}`,
		"say":    `{"type":"assistant.message","data":{"content":"TEXT","toolRequests":[]}}`,
		"call":   `{"type":"tool.execution_start","data":{"toolName":"bash"}}`,
		"result": `{"type":"tool.execution_complete","data":{"success":true,"result":{"content":"TEXT"}}}`,
		"think":  `{"type":"assistant.reasoning","data":{"content":"TEXT"}}`,
		"sub":    `{"type":"assistant.message","agentId":"a","data":{"content":"TEXT"}}`,
	}},
	"codex": {parseCodex, map[string]string{
		"user":   `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"TEXT"}]}}`,
		"say":    `{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"TEXT"}]}}`,
		"call":   `{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","input":""}}`,
		"result": `{"type":"response_item","payload":{"type":"custom_tool_call_output","output":[{"type":"input_text","text":"TEXT"}]}}`,
		"think":  `{"type":"response_item","payload":{"type":"reasoning","content":[{"type":"reasoning_text","text":"TEXT"}]}}`,
		"sub":    `{"type":"event_msg","payload":{"type":"agent_message","message":"TEXT"}}`,
	}},
}

func TestClosingMessage(t *testing.T) {
	briefs := strings.NewReplacer(
		"DONE", "# Council ask: 2 answers\\n\\n- Run: `r0`, completed, says a model\\n\\n- Run: `r1`, completed, now",
		"BLOCK", "# Council review: blocked\\n\\n- Run: `r1`, partial, now",
		"WAITING", "# Council ask: waiting\\n\\n- Run: `r1`, waiting, now",
		"OTHER", "# Council ask: 2 answers\\n\\n- Follows: `r1`\\n- Run: `r2`, completed, now",
	)
	for events, want := range map[string]string{
		"say before, call, result DONE, think hm, sub aside, say yes, user, say later, user": "yes",
		"result BLOCK, say checking, call, result code, say yes, damaged, user":              "yes",
		"result WAITING, say wait, user, call, result DONE, say yes, user":                   "yes",
		"result OTHER, say no, user, result DONE, say yes, user, result DONE, say no, user":  "yes",
		"result DONE, say unfinished":                                "",
		"result DONE, say checking, call, user, say unrelated, user": "",
		"result DONE, user, say unrelated, user":                     "",
		"result DONE, call, result OTHER, say other, user":           "",
		"user DONE, say pasted, user, result r1, say listed, user":   "",
	} {
		for name, f := range formats {
			var log strings.Builder
			for event := range strings.SplitSeq(events, ", ") {
				kind, words, _ := strings.Cut(event, " ")
				log.WriteString(strings.Replace(f.lines[kind], "TEXT", briefs.Replace(words), 1) + "\n")
			}
			if got := closingMessage(strings.NewReader(log.String()), f.parse, "r1"); got != want {
				t.Errorf("%s, with %q: got %q, want %q", name, events, got, want)
			}
		}
	}
}
