package hook

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzPayload(f *testing.F) {
	f.Add([]byte(`{"session_id":"s1","cwd":"/p","stop_hook_active":true,"tool_input":{"file_path":"a.go"}}`))
	f.Add([]byte(`{"sessionId":7,"session_id":"s1","toolArgs":"{\"patch\":\"*** Add File: a.go\\n\"}"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p := ParsePayload(data)
		if !utf8.ValidString(p.Session + p.Dir + p.Message + strings.Join(p.Edited, "")) {
			t.Errorf("%q gives text that is not valid: %+v", data, p)
		}
		for range 8 {
			if again := ParsePayload(data); !reflect.DeepEqual(p, again) {
				t.Fatalf("%q reads as %+v, and as %+v", data, p, again)
			}
		}
	})
}

func FuzzSeatsReply(f *testing.F) {
	f.Add("Sorry.\n**COUNCIL-REPLY:** `/p/tasks/a.reply.md`\n\nThe answer.")
	f.Fuzz(func(t *testing.T, message string) {
		path, answer := splitReply(message)
		if !strings.HasSuffix(strings.TrimSpace(message), answer) || !strings.Contains(message, path) || strings.Contains(path, "\n") {
			t.Errorf("%q became %q for %q", message, answer, path)
		}
	})
}
