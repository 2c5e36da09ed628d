package forge

import (
	"strings"
	"testing"

	"claude-council/helper/internal/patch"
)

func TestLocate(t *testing.T) {
	file := &patch.File{Old: "old.go", New: "new.go", Hunks: "@@ -1,3 +1,4 @@\n a\n-b\n+B\n+C\n d\n@@ -20,2 +21,1 @@\n t\n-u\n"}
	for _, test := range []struct {
		first, last, oldLast int
		ok                   bool
	}{
		{1, 1, 1, true}, {2, 3, 0, true}, {1, 4, 3, true}, {21, 21, 20, true},
		{5, 5, 0, false}, {4, 21, 0, false}, {22, 22, 0, false}, {0, 0, 0, false}, {3, 2, 0, false},
	} {
		var want Position
		if test.ok {
			want = Position{Path: "new.go", First: test.first, Last: test.last, oldPath: "old.go", oldLast: test.oldLast}
		}
		if got, ok := Locate(file, test.first, test.last); got != want || ok != test.ok {
			t.Errorf("lines %d to %d: got %+v, %v", test.first, test.last, got, ok)
		}
	}
}

func TestDraftText(t *testing.T) {
	for _, test := range []struct {
		kind  Kind
		last  int
		lines []string
		want  string
	}{
		{GitHub, 1, nil, ""},
		{GitHub, 2, []string{"\tx"}, "\n\n```suggestion\n\tx\n```"},
		{GitHub, 1, []string{}, "\n\n```suggestion\n```"},
		{GitHub, 1, []string{""}, "\n\n```suggestion\n\n```"},
		{GitLab, 3, []string{"```"}, "\n\n````suggestion:-2+0\n```\n````"},
		{GitLab, 102, []string{"x"}, ""},
		{GitHub, 1, []string{"a\u202eb"}, ""},
		{GitHub, 1, []string{strings.Repeat("x", MaxBody)}, ""},
	} {
		if got := (Draft{Position{First: 1, Last: test.last}, "Why.", test.lines}).Text(test.kind); got != "Why."+test.want {
			t.Errorf("got %.80q, want %q", got, "Why."+test.want)
		}
	}
}
