package toon

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzAnyJSON(f *testing.F) {
	f.Add([]byte(`{"rows": [{"a": 1, "b": {"c": "x\ny"}}, {"b": {"c": null}, "a": -0.0}], "": [[], {}, "- 1"], "m": {"k": {"a": 1}, "l": {"a": 2}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		out, err := Marshal(json.RawMessage(data), Options{})
		if json.Valid(data) && err != nil || strings.ContainsAny(out, "\r\x1b\x00") || strings.Contains(out+"\n", " \n") || strings.Contains(out, "\n\n") {
			t.Errorf("%s gives %q, %v", data, out, err)
		}
	})
}
