package text

import (
	"cmp"
	"strings"
)

// Fence wraps s in a Markdown code fence that nothing in s can close.
func Fence(info, s string) string {
	fence := strings.Repeat("`", max(3, longestBacktickRun(s)+1))
	return fence + info + "\n" + strings.TrimSuffix(s, "\n") + "\n" + fence
}

// Code makes s a one-line Markdown code span.
func Code(s string) string {
	s = cmp.Or(Line(s), " ")
	ticks := strings.Repeat("`", longestBacktickRun(s)+1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

func longestBacktickRun(s string) int {
	longest := 0
	for start := strings.IndexByte(s, '`'); start >= 0; start = strings.IndexByte(s, '`') {
		rest := strings.TrimLeft(s[start:], "`")
		longest, s = max(longest, len(s)-start-len(rest)), rest
	}
	return longest
}
