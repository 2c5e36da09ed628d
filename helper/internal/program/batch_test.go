package program

import "testing"

func TestBatchLine(t *testing.T) {
	for word, want := range map[string]string{
		`C:\plain\100%`: `C:\plain\100%`,
		"":              `""`,
		`C:\R&D`:        `"C:\R&D"`,
		`C:\my files\`:  `"C:\my files\\"`,
		`a="b & c"`:     `"a=""b & c"""`,
		`a\"b`:          `"a\\""b"`,
	} {
		if got, err := BatchLine([]string{"x.cmd", word}); got != "x.cmd "+want || err != nil {
			t.Errorf("%s: got %s, %v", word, got, err)
		}
	}
	for _, words := range [][]string{{"x.cmd", "%KEY%"}, {"x.cmd", "%A", "B%"}, {"x.cmd", "a\nb"}} {
		if _, err := BatchLine(words); err == nil {
			t.Errorf("%q was let through", words)
		}
	}
}
