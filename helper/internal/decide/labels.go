package decide

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

var (
	// letterInQuestion matches a capital that stands alone, but for the words "A" and "I", and a letter that marks an item.
	letterInQuestion = text.Pattern(`(?:^|[\s(\["*/])(?:[B-HJ-Z](?:$|[^\w+#-])|[Aa-h]\)|A(?:$|[.:,?/]))|[a-z,] A\b`)
	// letterInMaterial matches only a letter that names an alternative, since code is full of others.
	letterInMaterial = text.Pattern(`(?m)\b(?i:option|alternative|plan|proposal|approach|design|variant|choice|scenario) [A-H]\b|^[#*\- ]*\(?[AB][).:]\** `)
	numberedName     = text.Pattern(`\b([A-Za-z]+)\d\d?\b`)
)

// usesLetters reports whether the user has things of their own that are called A, B and so on.
func usesLetters(question, context string) bool {
	return letterInQuestion().MatchString(question) || letterInMaterial().MatchString(context)
}

// freeLabels returns n labels such as P1 and P2, with a prefix that nothing in the context has.
func freeLabels(context string, n int) []string {
	taken := map[string]bool{}
	for _, m := range numberedName().FindAllStringSubmatch(context, -1) {
		taken[strings.ToUpper(m[1])] = true
	}
	const letters = "PRTWXYZ"
	prefix := "P"
	for i := 1; taken[prefix]; i++ {
		prefix = strings.Repeat(string(letters[i%len(letters)]), 1+i/len(letters))
	}
	labels := make([]string, n)
	for i := range labels {
		labels[i] = fmt.Sprint(prefix, i+1)
	}
	return labels
}

var optionLabel = text.Pattern(`\b(?:(?:[Rr]esponse|[Oo]ption) )?([A-Z]+\d+)\b`)

// named replaces the labels of options in a text by their words. Without options, it changes nothing.
func named(d *record.Decision, s string) string {
	if d.Comparison == nil {
		return s
	}
	return optionLabel().ReplaceAllStringFunc(s, func(match string) string {
		id := optionLabel().FindStringSubmatch(match)[1]
		if option, ok := slice.Find(d.Comparison.Options, func(o record.Option) bool { return o.ID == id }); ok {
			return "“" + option.Name() + "”"
		}
		return match
	})
}
