package pull

import (
	"strings"
	"testing"

	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
)

func TestOnlyAnExactFixIsSuggested(t *testing.T) {
	const diff = "diff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n@@ -1,1 +1,1 @@\n-x\n+\t\treturn open(path, \"hunter2\")\n"
	const line = `return open(path, "hunter2")`
	review := Review{Diff: map[string]*patch.File{"a.go": patch.Split(diff)[0].File}, Clean: strings.NewReplacer("/home/me/", "~/").Replace}
	for _, c := range []struct{ quote, replace, want string }{
		{line, "REPLACE: return open(path, key)", "\t\treturn open(path, key)"},
		{line, "- **Replace:** `return open(path, key)`", "\t\treturn open(path, key)"},
		{"open(path", "REPLACE: open(clean(path)", ""},
		{`return open(path, "[REDACTED]")`, "REPLACE: return open(path, key)", ""},
		{line, `REPLACE: return open(name, "[REDACTED]")`, ""},
		{line, `REPLACE: return open("/home/me/a", key)`, ""},
		{line, "REPLACE: " + line, ""},
		{line, "REPLACE: n/a", ""},
		{line, "REPLACE: (omitted, several lines change)", ""},
		{line, "REPLACE: 1 +return open(path, key)", ""},
		{line, "REPLACE: if path != \"\" {\n  return open(path, key)\n}", ""},
		{line, "REPLACE: check(path)\nREPLACE: return open(path, key)", ""},
		{line, "REPLACE:\n```go\ncheck(path)\nreturn open(path, key)\n```", ""},
	} {
		footer, err := findings.ParseFooter("COUNCIL-BLOCKS-KEY: k\nBLOCKERS: 1\nBLOCKER: high | it leaks | a.go:1\nFIX: use the key\n"+c.replace, "k")
		if err != nil {
			t.Fatal(err)
		}
		claim := footer.Claims[0]
		draft, ok := review.draft(record.Finding{Place: claim.Place, Code: c.quote, Replacement: claim.Replacement})
		if got := strings.Join(draft.Suggestion, "\n"); !ok || got != c.want {
			t.Errorf("%q for %q suggests %q (on a line: %t), want %q", c.replace, c.quote, got, ok, c.want)
		}
	}
}
