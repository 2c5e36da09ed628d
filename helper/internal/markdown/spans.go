package markdown

import (
	"slices"
	"strings"

	"claude-council/helper/internal/text"
)

// spans builds a line of prose and code. It joins code that touches, since two spans' backticks would run together.
type spans struct{ done, code strings.Builder }

func (s *spans) addCode(code string) { s.code.WriteString(code) }

func (s *spans) addMarkdown(markdown string) {
	if markdown != "" {
		s.endCode()
		s.done.WriteString(markdown)
	}
}

func (s *spans) endCode() {
	if s.code.Len() > 0 {
		s.done.WriteString(text.Code(shortenBackticks(s.code.String())))
		s.code.Reset()
	}
}

func (s *spans) String() string {
	s.endCode()
	return strings.TrimSpace(s.done.String())
}

// add keeps the writer's own code spans, and makes the words around them inert.
func (s *spans) add(written string) {
	done := 0
	for _, span := range codeSpans(written) {
		s.addWords(written[done:span.start])
		s.addCode(strings.TrimSpace(strings.Trim(written[span.start:span.end], "`")))
		done = span.end
	}
	s.addWords(written[done:])
}

// codeSpan is where one stands in a line, with its backticks.
type codeSpan struct{ start, end int }

func codeSpans(s string) (found []codeSpan) {
	runs := backticks().FindAllStringIndex(s, -1)
	// ends[i] is the end of the next run as long as run i, or 0.
	ends, next := make([]int, len(runs)), map[int]int{}
	for i, run := range slices.Backward(runs) {
		ends[i], next[run[1]-run[0]] = next[run[1]-run[0]], run[1]
	}
	done := 0
	for i, run := range runs {
		if run[0] >= done && ends[i] > 0 {
			found, done = append(found, codeSpan{run[0], ends[i]}), ends[i]
		}
	}
	return found
}

func (s *spans) addWords(words string) {
	done := 0
	for _, match := range word().FindAllStringIndex(words, -1) {
		whole := words[match[0]:match[1]]
		if !liveWord().MatchString(whole) {
			continue
		}
		// The punctuation around the word belongs to the sentence.
		start := match[1] - len(strings.TrimLeft(whole, `("'`))
		code := strings.TrimRight(words[start:match[1]], `.,;:?!"'`)
		if !strings.Contains(code, "(") {
			code = strings.TrimRight(code, ")")
		}
		s.addMarkdown(escape(words[done:start]))
		s.addCode(code)
		done = start + len(code)
	}
	s.addMarkdown(escape(words[done:]))
}

func escape(prose string) string {
	return markup().ReplaceAllStringFunc(prose, func(match string) string {
		switch {
		case len(match) > 1:
			return match
		case match == "<":
			return "&lt;" // so that not even the source holds a tag or a marker
		default:
			return `\` + match
		}
	})
}
