package request

import "testing"

func TestIsTypo(t *testing.T) {
	for _, c := range []struct {
		word, name string
		want       bool
	}{
		{"mian", "main", true}, {"mainn", "main", true}, {"matser", "master", true}, {"devlop", "develop", true},
		{"mail", "main", false}, {"min", "main", false}, {"faster", "master", false},
		{"style", "styles", false}, {"tests", "test", false}, {"auth", "oauth", false},
	} {
		if got := isTypo(c.word, c.name); got != c.want {
			t.Errorf("isTypo(%q, %q) = %v", c.word, c.name, got)
		}
	}
}
