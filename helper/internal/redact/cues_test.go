package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCuesSpareNoRuleThatWouldMatch(t *testing.T) {
	names := []string{"token", "API_KEY", "Password", "db.pass", "clientSecret", "credentials", "Bearer", "Authorization", "key_base", "//app"}
	signs := []string{"=", ": ", ` = "`, `="`, ">", " ", ":", `": "`, ": Basic ", "\t=>\t'"}
	values := []string{"q7Rt2Zp9", "abcdefg\u0663", "aBcDeFgHiJkLmNoPqRsTuVwX", "sk-q7Rt2Zp9Lx4Vb8Nc3Km6Hd1W", "plainwords", "a.b,c:1", "7", ""}
	frames := []string{"", " ", " --", "<", "export ", "+", "pg:", `"`, "'", "@", ";", "\n"}
	matches := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			var parts []string
			for _, words := range [][]string{frames[:len(frames)-1], names, signs, values, values, frames} {
				parts = append(parts, rapid.SampledFrom(words).Draw(t, "word"))
			}
			line := strings.Join(parts, "")
			want := line
			for _, rule := range rules {
				want, _ = rule.apply(want)
			}
			if got, _ := applyRules(line); got != want {
				t.Fatalf("%q became %q, and with every rule %q", line, got, want)
			}
			matches += strings.Count(want, Mark)
		}
	})
	if matches < 500 {
		t.Errorf("only %d lines had a secret", matches)
	}
}
