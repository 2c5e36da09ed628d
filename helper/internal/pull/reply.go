package pull

import (
	"strings"

	"claude-council/helper/internal/text"
)

// stance is what a person's reply makes of a finding.
type stance int

const (
	undecided stance = iota
	// accepts is a reply such as "good catch" or "fixed". Only a review can tell whether it is.
	accepts
	dismisses
	reopens
)

var (
	// order is "dismiss" or "reopen" at the start of a line, and perhaps a finding's id.
	order = text.Pattern("(?im)^[ *`]*/?(?:council )?(?:(dismiss(?:ed|ing)?)|re-?open(?:ed|ing)?|undismiss)\\b[*`]*(?: +`?([0-9a-f]{6})\\b`?)?[ :,.—–-]*(.*)$")

	notOwnWords = text.Pattern("(?ms)^ *```.*?(?:^ *```|\\z)|^ *>[^\n]*")
	question    = text.Pattern(`[^.!?\n]*\?`)
	// refusal says no, even after "good catch".
	refusal = text.Pattern(`\b(?:won'?t|will not|not going to|don'?t (?:want|plan|intend) to|no need to) ?(?:fix|change|do)\b|\bnot (?:fixing|changing)\b|\bleav(?:e|ing) (?:it|this) as(?: it)?[ -]is\b`)
	denial  = text.Pattern(`^\W*intended\b|\b(?:false (?:positive|alarm)|by design|as (?:designed|intended)|(?:is|was|s) intended|intentional(?:ly)?|on purpose|deliberate(?:ly)?|expected behaviou?r|out of scope|not applicable|i disagree|` +
		`(?:not|isn'?t) (?:really |actually )?an? (?:real |actual )?(?:bug|issue|problem|concern)|non-issue|(?:can'?t|cannot|can never|never) happens?|` +
		`(?:this|that|it)(?:'s| is) (?:fine|ok(?:ay)?|expected|acceptable)|accept(?:ed|able)? (?:the |this )?risk|ignore (?:this|it))\b|^\W*(?:no|nope|nah|ignore|disagree)(?:[.,!:]|\s*$| [—–-])`)
	// negated matches the end of the words before a denial that turn it round, as in "that was not intended".
	negated    = text.Pattern(`(?:\b(?:not|never|no|hardly|if|whether|unless|maybe|doubt)|n'?t)\b(?: \w+){0,6} $`)
	acceptance = text.Pattern(`\b(?:(?:good|nice|great) (?:catch|point|find|spot)|(?:will|'ll|going to|let me|must|needs? to|should) (?:be )?(?:fix|address|change|look|check|update)\w*|fixed|fixing|addressed|you(?:'re| are) right|agreed|my (?:bad|mistake)|oops)\b|^\W*done\b`)
)

// stanceOf reads a reply in a finding's thread. In doubt it is undecided: a finding that stays open costs less than one that is lost.
func stanceOf(reply string) stance {
	reply = ownWords(reply)
	if match := order().FindStringSubmatch(question().ReplaceAllString(reply, "")); match != nil {
		return stanceOfOrder(match)
	}
	words := question().ReplaceAllString(strings.ToLower(strings.ReplaceAll(reply, "’", "'")), "")
	switch {
	case isStated(refusal().FindAllStringIndex(words, -1), words):
		return dismisses
	case acceptance().MatchString(words):
		return accepts
	case isStated(denial().FindAllStringIndex(words, -1), words):
		return dismisses
	default:
		return undecided
	}
}

func stanceOfOrder(match []string) stance {
	if match[1] != "" {
		return dismisses
	}
	return reopens
}

// isStated reports whether there are matches, and none is negated.
func isStated(matches [][]int, words string) bool {
	for _, at := range matches {
		if negated().MatchString(words[max(at[0]-60, 0):at[0]]) {
			return false
		}
	}
	return len(matches) > 0
}

// ownWords is the start of a comment, without what it quotes.
func ownWords(comment string) string {
	return strings.TrimSpace(notOwnWords().ReplaceAllString(text.Head(comment, 8000), ""))
}
