// Package text turns bytes into text, and keeps untrusted text from acting as
// markup or as terminal commands.
package text

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Head returns at most limit bytes from the start of s, without splitting a character.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	limit = max(limit, 0)
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// Clip is Head with an ellipsis where something was cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Head(s, limit) + "…"
}

// ClipWords is Clip, but leaves no part of a word unless that would halve the text.
func ClipWords(s string, limit int) string {
	if end := strings.LastIndexByte(Head(s, limit+1), ' '); len(s) > limit && end > limit/2 {
		limit = end
	}
	return Clip(s, limit)
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// HasAnyPrefix reports whether s begins with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Pattern compiles a regular expression at its first use. Most commands need few of them, and a hook must start quickly.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// MatchesAny reports whether a file's base name matches one of the patterns, whose only wildcard is *.
func MatchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		// This runs for each file of a large directory, and comparing the two ends is much faster than path.Match.
		first, _, _ := strings.Cut(pattern, "*")
		last := pattern[strings.LastIndexByte(pattern, '*')+1:]
		if strings.HasPrefix(name, first) && strings.HasSuffix(name, last) {
			if matched, _ := path.Match(pattern, name); matched {
				return true
			}
		}
	}
	return false
}
