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
	// Most texts have no secret, and are then not copied.
	var out strings.Builder
	var key privateKey
	copied, at := 0, 0
	for line := range strings.Lines(s) {
		clean, n := key.redact(line)
		clean, more := applyRules(clean)
		if count += n + more; clean != line {
			out.WriteString(s[copied:at])
			out.WriteString(clean)
			copied = at + len(line)
		}
		at += len(line)
	}
	if copied == 0 {
		return s, count
	}
	out.WriteString(s[copied:])
	return out.String(), count
}
