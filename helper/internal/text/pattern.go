package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression at its first use. Most commands need few of them, and a hook must start quickly.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
