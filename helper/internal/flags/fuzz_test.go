package flags_test

import (
	"slices"
	"strings"
	"testing"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
)

func FuzzArguments(f *testing.F) {
	f.Add("Why? -m a,b --diff HEAD -q --file=x -- --quiet")
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		values, words, err := flags.Parse(specs, args)
		if err != nil && fault.From(err).Code != fault.BadArg {
			t.Fatalf("%q: %v", args, err)
		}
		for _, value := range values {
			if !slices.ContainsFunc(specs, func(s flags.Spec) bool { return s.Name == value.Name }) {
				t.Errorf("%q gives the flag %q", args, value.Name)
			}
		}
		for _, word := range words {
			at := slices.Index(args, word)
			if at < 0 {
				t.Fatalf("%q gives the words %q", line, words)
			}
			args = args[at+1:]
		}
	})
}
