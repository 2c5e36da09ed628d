// Package redact keeps keys and likely secrets out of what is stored or sent.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[REDACTED]"

// shortestKey keeps a stand-in key such as "none" from blanking an everyday word.
const shortestKey = 8

// Redactor removes secrets from text. A nil Redactor removes nothing.
type Redactor struct{ keys []string }

// New returns a Redactor that also knows the values of the configured keys.
func New(keys []string) *Redactor {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return len(key) < shortestKey })
	// Longest first, in case one key holds another.
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	return &Redactor{keys: slices.Compact(keys)}
}

// Keys removes only the configured keys.
func (r *Redactor) Keys(s string) string {
	clean, _ := r.removeKeys(s)
	return clean
}

func (r *Redactor) removeKeys(s string) (clean string, count int) {
	if r == nil {
		return s, 0
	}
	for _, key := range r.keys {
		count += strings.Count(s, key)
		s = strings.ReplaceAll(s, key, Mark)
	}
	return s, count
}

// Text removes the configured keys and whatever looks like a secret, and counts
// them. Every line stays a line, so that line numbers still hold.
func (r *Redactor) Text(s string) (clean string, count int) {
	if r == nil {
		return s, 0
	}
	s, count = r.removeKeys(s)
	var out strings.Builder
	out.Grow(len(s))
	var key privateKey
	for line := range strings.Lines(s) {
		line, n := key.redact(line)
		count += n
		lower := strings.ToLower(line)
		for _, rule := range rules {
			if slices.ContainsFunc(rule.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
				line, n = rule.apply(line)
				count += n
			}
		}
		out.WriteString(line)
	}
	return out.String(), count
}
