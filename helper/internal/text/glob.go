package text

import (
	"path"
	"strings"
)

// MatchesAny reports whether a file's own name fits one of the patterns, whose only wildcard is *.
func MatchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		// A look at the two ends spares nearly every match, for each file of a large directory.
		first, _, _ := strings.Cut(pattern, "*")
		if last := pattern[strings.LastIndexByte(pattern, '*')+1:]; strings.HasPrefix(name, first) && strings.HasSuffix(name, last) {
			if matched, _ := path.Match(pattern, name); matched {
				return true
			}
		}
	}
	return false
}
