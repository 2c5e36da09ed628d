package redact

import (
	"strings"
	"sync"
)

// ruleSet has bit i for rules[i].
type ruleSet uint32

// cueIndex holds, by the opening of a cue, the rules that have such a one.
var cueIndex = sync.OnceValue(func() *[1 << 15]ruleSet {
	index := new([1 << 15]ruleSet)
	for i, rule := range rules {
		for _, cue := range rule.cues {
			index[opening(cue)] |= 1 << i
		}
	}
	return index
})

// opening hashes the first three bytes of s, a letter alike in either case.
func opening(s string) int { return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31) }

// applyRules runs only the rules that could match a line, as a pattern takes far longer than a look at each byte.
func applyRules(line string) (clean string, count int) {
	index := cueIndex()
	var hinted ruleSet
	for at := range len(line) - 2 {
		hinted |= index[opening(line[at:at+3])]
	}
	if hinted == 0 {
		return line, 0
	}
	lower := strings.ToLower(line)
	for i, rule := range rules {
		if hinted&(1<<i) != 0 && rule.isCued(lower) {
			var n int
			line, n = rule.apply(line)
			count += n
		}
	}
	return line, count
}

func (r rule) isCued(lower string) bool {
	for _, cue := range r.cues {
		if _, after, ok := strings.Cut(lower, cue); ok && (!r.random || mayHoldRandom(after)) {
			return true
		}
	}
	return false
}

// mayHoldRandom holds whenever looksRandom could for eight or more bytes of s that have no space or quote.
func mayHoldRandom(s string) bool {
	length, digit := 0, false
	for _, b := range []byte(s) {
		if b == ' ' || b == '\t' || b == '"' || b == '\'' {
			length, digit = 0, false
			continue
		}
		// Other scripts have digits too.
		length, digit = length+1, digit || b >= '0' && b <= '9' || b >= 0x80
		if length >= 24 || length >= 8 && digit {
			return true
		}
	}
	return false
}
