package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestKeysSoFarAgreesWithKeysHoweverTheTextIsCut(t *testing.T) {
	// One key begins another, and one ends as the others begin.
	keys := []string{"sk-first-key", "sk-first-key-and-more", "other-ends-in-sk-"}
	r := New(keys)
	rapid.Check(t, func(t *rapid.T) {
		whole := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(keys, " ", "sk-", "first", "é"))).Draw(t, "words"), "") + "."
		var shown, held string
		for rest := whole; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "bytes")
			var clean string
			clean, held = r.KeysSoFar(held + rest[:n])
			shown, rest = shown+clean, rest[n:]
		}
		if want := r.Keys(whole); shown != want || held != "" {
			t.Fatalf("showed %q and held %q, want %q", shown, held, want)
		}
	})
}
