package flags

import (
	"strings"
	"unicode"
)

// trailingWindow bounds the search for flags at the end of a long line.
const trailingWindow = 2000

// Leading reads the known flags that open s and returns the rest untouched.
// A misspelt flag is an error; any other word, dashes or not, ends the flags.
// closed reports that "--" ended them.
func Leading(specs []Spec, s string) (values Values, rest string, closed bool, err error) {
	for {
		s = strings.TrimLeftFunc(s, unicode.IsSpace)
		arg, after := nextWord(s)
		if !strings.HasPrefix(s, "-") {
			return values, s, false, nil
		}
		if arg == "--" {
			return values, strings.TrimLeftFunc(after, unicode.IsSpace), true, nil
		}
		if !looksLikeFlag(arg) {
			return values, s, false, nil
		}
		spec, ok := find(specs, arg)
		if !ok {
			if _, misspelt := nearest(specs, arg); misspelt {
				return nil, "", false, unknown(specs, arg)
			}
			return values, s, false, nil
		}
		var following []string
		next, afterNext := nextWord(after)
		if next != "" {
			following = []string{next}
		}
		value, tookNext, err := read(spec, arg, following)
		if err != nil {
			return nil, "", false, err
		}
		if tookNext {
			after = afterNext
		}
		value.Text, s = restOfList(value.Text, after)
		values = append(values, value)
	}
}

// restOfList reads on after a value that ends in a comma, as in "--providers a, b".
func restOfList(value, s string) (list, rest string) {
	items := []string{value}
	for strings.HasSuffix(items[len(items)-1], ",") {
		word, after := nextWord(s)
		if word == "" || strings.HasPrefix(word, "-") || strings.Contains(s[:len(s)-len(after)], "\n") {
			break
		}
		items, s = append(items, word), after
	}
	return strings.Join(items, ""), s
}

// Trailing reads the known long flags that end s, if valid accepts them, and
// returns what stands before them untouched. Short flags stay text: too many
// questions end in one that belongs to another program.
func Trailing(specs []Spec, s string, valid func(Values) bool) (rest string, values Values) {
	// So does a flag inside the question's last sentence or code span.
	if end := strings.TrimSpace(s); strings.HasSuffix(end, "?") || strings.HasSuffix(end, "`") {
		return s, nil
	}
	for i := max(1, len(s)-trailingWindow); i < len(s); i++ {
		if !strings.HasPrefix(s[i:], "--") || !strings.ContainsRune(" \t\n", rune(s[i-1])) {
			continue
		}
		values, after, closed, err := Leading(specs, s[i:])
		if err == nil && after == "" && !closed && valid(values) {
			return strings.TrimRightFunc(s[:i], unicode.IsSpace), values
		}
	}
	return s, nil
}

// nextWord cuts off one word. Quotes group a value that opens the word or follows its "=".
func nextWord(s string) (word, rest string) {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	end := strings.IndexFunc(s, unicode.IsSpace)
	if end < 0 {
		end = len(s)
	}
	open := 0
	if strings.HasPrefix(s, "-") {
		open = strings.IndexByte(s[:end], '=') + 1
	}
	if open < end && (s[open] == '"' || s[open] == '\'') {
		if quoted, after, ok := strings.Cut(s[open+1:], s[open:open+1]); ok {
			return s[:open] + quoted, after
		}
	}
	return s[:end], s[end:]
}
