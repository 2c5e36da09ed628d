package hook

import (
	"strings"
	"testing"

	"claude-council/helper/internal/slice"
)

func TestDisputesAreReadAsAgentsWriteThem(t *testing.T) {
	for message, want := range map[string]string{
		"COUNCIL-DISPUTE: 3f9a1c | the caller checks":                            "3f9a1c=the caller checks",
		"Done.\r\n\r\n- **COUNCIL-DISPUTE:** `3f9a1c` — the caller checks\r\n":   "3f9a1c=the caller checks",
		"1. council-dispute 3F9A1C: `mean()` is guarded":                         "3F9A1C=`mean()` is guarded",
		"COUNCIL-DISPUTE: 3f9a1c | the caller\nchecks\n\nAnything else?":         "3f9a1c=the caller checks",
		"```\nCOUNCIL-DISPUTE: 3f9a1c\n\nthe caller checks\n```\nAnything else?": "3f9a1c=the caller checks",
		"COUNCIL-DISPUTE: 3f9 | one\nCOUNCIL-DISPUTE: [b07e42] two":              "3f9=one; b07e42=two",
		"COUNCIL-DISPUTE: 3f9a1c":                                                "",
		"`COUNCIL-DISPUTE: ID | what in the code shows it to be wrong`":          "",
		"I could write COUNCIL-DISPUTE: 3f9a1c | no, but I fixed it.":            "",
		"> COUNCIL-DISPUTE: 3f9a1c | quoted":                                     "",
	} {
		got := strings.Join(slice.Map(parseDisputes(message), func(d dispute) string { return d.id + "=" + d.argument }), "; ")
		if got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}
