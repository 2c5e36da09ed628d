package pull

import (
	"slices"
	"strings"

	"claude-council/helper/internal/text"
)

// stance is what a person's reply makes of a finding.
type stance int

const (
	undecided stance = iota
	// accepts is a reply such as "good catch" or "fixed". Only a review can tell whether it is.
	accepts
	// objects may have been meant to dismiss, but can be read otherwise. It decides nothing.
	objects
	dismisses
	reopens
)

var (
	// order is a line that starts with "dismiss" or "reopen". It captures the first of these, a finding's id, and the reason.
	order = text.Pattern("(?i)^[ *`]*/?(?:council )?(?:(dismiss)|re-?open(?:ed|ing)?|undismiss)[*`]*(?: +`?([0-9a-f]{6})`?)?[*`]*(?:[:,.!]+|\\s|$)[ :,.—–-]*(.*)$")
	// aboutTheWord matches a line that only speaks of dismissing.
	aboutTheWord = text.Pattern("(?i)^\\W*dismiss[*`]*(?: `?[0-9a-f]{6}`?| this| it)? (?:is|isn't|was|would|nothing|only if|if|and)\\b|^[^.:!]*\\?")

	// stockPhrase is a whole first sentence that dismisses. Few can end at a comma: "By design, it may be empty" agrees with a finding.
	stockPhrase = text.Pattern(`^[*_ ]*(?:(?:this|that|it)(?:'s| is) (?:an? )?)?(?:(?:false (?:positive|alarm)|won'?t ?fix|will not fix|dismiss(?:ed|ing))[*_]*,|` +
		`(?:false (?:positive|alarm)|(?:we )?(?:won'?t|will not) ?fix(?: this| it)?|dismiss(?:ed|ing)(?: this| it)?|intended(?: behaviou?r)?|intentional|deliberate|on purpose|by design|` +
		`(?:works |working )?as (?:designed|intended)|expected behaviou?r|not an? (?:bug|issue|problem)|out of scope)[*_]*(?:[.:;!]+(?:\s|$)| *(?:\n|$)| [—–-] ))`)
	// takesBack matches what, after a stock phrase, leaves a doubt that it was meant.
	takesBack = text.Pattern(`[?@]|/s\b|\b(?:but|however|(?:al)?though|except|unless|yet|still|actually|really|maybe|probably|perhaps|please|must|should|needs?|fix\w*|real|wrong|` +
		`(?:dis)?agree\w*|says?|said|claim\w*|kidding|edit|wait|sorry|bugs?|blocker|crash\w*|br(?:eaks|oke|oken))\b|\b(?:no|nope|not|isn't|is)\W*(?:[.,!]|$)`)

	insistence = text.Pattern(`\b(?:i was wrong|take (?:that|it) back|(?:is|s) (?:real|a (?:real )?(?:bug|problem|blocker))|a real (?:bug|problem|issue)|please (?:fix|guard|handle|address|re-?open)|must be fixed)\b`)
	// negated matches the end of the words that turn round what follows, as in "not a real bug".
	negated    = text.Pattern(`(?:\b(?:not|never|no|hardly|if|whether|unless|doubt)|n'?t)\b(?: \w+){0,6} ?'?$`)
	acceptance = text.Pattern(`\b(?:(?:good|nice|great) (?:catch|point|find|spot)|(?:will|'ll|going to|let me|must|needs? to|should) (?:be )?(?:fix|address|change|look|check|update)\w*|fixed|fixing|addressed|you(?:'re| are) right|agreed|my (?:bad|mistake)|oops)\b|^\W*done\b`)
	objection  = text.Pattern(`\b(?:dismiss(?:ed|ing)?|false (?:positive|alarm)|by design|as designed|intended|intentional(?:ly)?|on purpose|deliberate(?:ly)?|expected|out of scope|disagree|ignore|non-issue|won'?t ?fix|` +
		`(?:not|isn'?t) (?:really )?an? (?:real )?(?:bug|issue|problem)|(?:can'?t|cannot|never) happens?|(?:is|s) (?:fine|ok(?:ay)?)|as[ -]is)\b|^\W*(?:no|nope|nah)\b\s*(?:[.,!:—–-]|$)`)

	notOwnWords = text.Pattern("(?ms)^ *```.*?(?:^ *```|\\z)|^ *>[^\n]*|<!--.*?(?:-->|\\z)")
	question    = text.Pattern(`[^.!?\n]*\?`)
)

// stanceOf reads a reply in a finding's thread. Only what is unmistakable dismisses: a finding that stays open costs less than one that is lost.
func stanceOf(reply string) stance {
	reply = strings.ToLower(strings.ReplaceAll(ownWords(reply), "’", "'"))
	lines := strings.Split(reply, "\n")
	isReopening := func(line string) bool { s, _, _ := orderIn(line); return s == reopens }
	if slices.ContainsFunc(lines, isReopening) {
		return reopens
	}
	if s, _, _ := orderIn(lines[0]); s == dismisses {
		return dismisses
	}
	if phrase := stockPhrase().FindString(reply); phrase != "" && !takesBack().MatchString(reply[len(phrase):]) {
		return dismisses
	}
	switch statements := question().ReplaceAllString(reply, ""); {
	case isStated(insistence().FindAllStringIndex(statements, -1), statements):
		return reopens
	case acceptance().MatchString(statements):
		return accepts
	case objection().MatchString(statements):
		return objects
	default:
		return undecided
	}
}

// orderIn reads a line that starts with a keyword. Any other is undecided.
func orderIn(line string) (s stance, finding, reason string) {
	match := order().FindStringSubmatch(line)
	switch {
	case match == nil, aboutTheWord().MatchString(line):
		return undecided, "", ""
	case match[1] == "":
		return reopens, strings.ToLower(match[2]), match[3]
	default:
		return dismisses, strings.ToLower(match[2]), match[3]
	}
}

// isStated reports whether any of the matches is not negated.
func isStated(matches [][]int, words string) bool {
	return slices.ContainsFunc(matches, func(at []int) bool { return !negated().MatchString(words[max(at[0]-60, 0):at[0]]) })
}

// ownWords is the start of a comment, without what it quotes or hides.
func ownWords(comment string) string {
	return strings.TrimSpace(notOwnWords().ReplaceAllString(text.Head(comment, 8000), ""))
}
