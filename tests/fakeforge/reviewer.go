package fakeforge

import (
	"fmt"
	"regexp"
	"strings"

	"claude-council/tests/fakevendor"
)

var (
	footerKey  = regexp.MustCompile(`(?s).*(COUNCIL-BLOCKS-KEY: \w+)`)
	diffHeader = regexp.MustCompile(`^\+\+\+ b/(.*)`)
	markedLine = regexp.MustCompile(`^ *(\d+) [+ ](.*# BUG: (.*))`)
	claim      = regexp.MustCompile("## Claim (\\d+)\n+`+.*\n\\w+: (.*)")
)

// Reviewer is a model for fakevendor that finds a blocker on each line of a diff that ends in "# BUG: title".
// Like a sloppy model, it reports again what it was told to leave out. As a checker, it confirms a claim while its mark is there.
func Reviewer(r fakevendor.Request) fakevendor.Reply {
	key := footerKey.FindStringSubmatch(r.Prompt)
	if key == nil {
		return fakevendor.Reply{Text: "I only review changes."}
	}
	var path, blockers, checks string
	marked := map[string]bool{}
	for line := range strings.Lines(r.Prompt) {
		if header := diffHeader.FindStringSubmatch(line); header != nil {
			path = header[1]
		} else if m := markedLine.FindStringSubmatch(line); m != nil && !marked[m[3]] {
			marked[m[3]] = true
			blockers += fmt.Sprintf("BLOCKER: high | %s | %s:%s\nQUOTE: %s\nFIX: handle that case\n", m[3], path, m[1], strings.TrimSpace(m[2]))
		}
	}
	for _, c := range claim.FindAllStringSubmatch(r.Prompt, -1) {
		if marked[c[2]] {
			checks += "CHECK: " + c[1] + " | confirmed | nothing guards that line\n"
		} else {
			checks += "CHECK: " + c[1] + " | refuted | the line has been mended\n"
		}
	}
	if checks != "" {
		return fakevendor.Reply{Text: key[1] + "\n" + checks}
	}
	return fakevendor.Reply{Text: fmt.Sprintf("%s\nBLOCKERS: %d\n%s", key[1], len(marked), blockers)}
}
