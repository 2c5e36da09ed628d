package redact

import "strings"

// KeysSoFar is Keys for a text that is still arriving. It holds back an end that
// may turn out to be a key, which the caller puts before whatever comes next.
func (r *Redactor) KeysSoFar(s string) (clean, held string) {
	if r == nil {
		return s, ""
	}
	cut := len(s)
	for at := cut - 1; len(r.keys) > 0 && at >= 0 && cut-at < len(r.keys[0]); at-- {
		for _, key := range r.keys {
			if at+len(key) > cut && (strings.HasPrefix(key, s[at:]) || strings.HasPrefix(s[at:], key)) {
				cut = at
			}
		}
	}
	return r.Keys(s[:cut]), s[cut:]
}
