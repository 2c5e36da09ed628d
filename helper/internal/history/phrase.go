package history

import (
	"strings"

	"claude-council/helper/internal/text"
)

// The patterns see one sentence in lower case, in which § stands for each reference.
const (
	faults = `(?:regress\w*|bugs?|buggy|crash\w*|segfault\w*|panic\w*|leak\w*|races?|racy|deadlock\w*|hangs?|hanging|overflow\w*|break\w*|broke\w*|fail\w*|` +
		`mistake\w*|missing|trouble|typos?|oversight|fallout|errors?|problems?|issues?|flaw|defect|wrong\w*|incorrect\w*|corrupt\w*|flak\w+|use.after.free|off.by.one|glitch\w*)`
	byMistake = `(?:accidental(?:ly)?|by accident|inadvertently|mistakenly|by mistake|erroneously|wrongly|incorrectly|unintentionally)`
	// filler may stand between a phrase and its reference, as in "caused by my recent commits § and §".
	filler = `(?:[ :,(\[<` + "`" + `'"]|§|\b(?:the|a|my|our|this|recent|previous|earlier|last|commits?|changes?|changeset|patch|pr|mr|cl|pull request|revision|rev|` +
		`refactor\w*|rewrite|fix|in|and|git|upstream)\b)*$`
	since = `\b(?:in|by|from|since|with|after|of|due to|via|at|during|as part of)\b`
)

var (
	// cause is text before a reference that blames it, whatever else the message says.
	cause = text.Pattern(`(?:\bregress(?:ion|ions|ed)\b(?:(?: \S+){0,8}? (?:introduced|caused|created|brought|added|came|started)(?: \w+ly| by me)?)?(?: bug| was| is)?,? ?(?:` + since + `)?` +
		`|\bregressed ` + since + `(?: \S+){1,6}? (?:in |\()` +
		`|\b(?:broke|broken|breakage)\b(?: \S+){0,3}? (?:because of|` + since + `)|\bbroken (?:by|with)(?: \S+){1,5}? in` +
		`|\b(?:caused.by|regressed.by|broken.by|bisected(?: down)? to|culprit(?: is| was)?|(?:first )?bad commit(?: is)?)` +
		`|\b` + faults + `\b.{0,80}\b(?:introduced|crept in|snuck in)(?: \S+){0,2}? ` + since +
		`|\b(?:bugs?|mistake|oversight|fallout|typo|crash|leak) (?:from|in|of|since)` +
		`|\b` + byMistake + `(?: \S+){1,4}? (?:in|by|with|during)|\bintroduced ` + byMistake + ` ` + since + `)` + filler)
	// fixes blames a commit. Before a number it names an issue.
	fixes = text.Pattern(`(?:^|[(\]:] ?|\bthis )(?:fixes|fix)[: ]+(?:commit )?(?:§[ ,]*(?:and )?)*$|\b(?:bug|hot) ?fix (?:for|to|of)` + filler)
	// origin blames a reference only in a fix, since features are introduced too.
	origin = text.Pattern(`(?:^|\()(?:(?:this|it|that|which)(?: behaviou?r)? (?:was|is|got|has been) )?(?:\w+ly )?introduced.` + since + filler +
		`|\bfix\w* .{0,60}\bintroduced (?:in|by|with)` + filler)
	// effect is text after a reference that blames it.
	effect = text.Pattern(`^[^ ]*,? (?:which |that |has |had |also |however,? |unfortunately )*(?:` + byMistake + ` \w+|broke|breaks|regressed|forgot|` +
		`(?:introduced|caused|causes|created|led to|resulted in)(?: \S+){0,4}? ` + faults + `)\b`)
	// onset is the start of "Since §, X fails".
	onset = text.Pattern(`^(?:since|after|as of|starting with)` + filler)
	// denial is a sentence that blames nothing after all.
	denial = text.Pattern(`\b(?:not (?:a |an |really )?(?:regression|caused|introduced|broken)|tests? (?:case )?for|(?:prevent|avoid)\w* .{0,20}regress\w*|similar|same (?:as|way)|unlike|(?:fixed|addressed|resolved|solved) (?:in|by))\b[^§]{0,60}$`)

	guess           = text.Pattern(`\b(?:may|might|maybe|perhaps|possibly|could)\b(?: \S+){0,4} (?:regress|caused|introduced|broke)`)
	reverts         = text.Pattern(`(?:^|\bthis )(?:commit |change |patch )?(?:partial(?:ly)? )?(?:reverts?|backs? out)(?: parts? of)?` + filler)
	anyFault        = text.Pattern(`\b` + faults + `\b`)
	harm            = text.Pattern(`\b(?:regress\w*|crash\w*|segfault\w*|panic\w*|leak\w*|deadlock\w*|hangs|breaks|breaking (?:the|some|\w+s)|broke|broken|breakage|fails|failing|failures?|corrupt\w*|caus\w+(?: \S+){0,4} ` + faults + `)\b`)
	noFault         = text.Pattern(`no longer (?:need|necess|requir)|not (?:needed|necessary|required) any|(?:now|been|was|is) (?:fixed|resolved)|work.?around|re-?appl(?:y|ied)|reland`)
	fixWord         = text.Pattern(`(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|regression|crash|leak)\b`)
	sentenceEnd     = text.Pattern(`[.!?;]\s+|\n\s*\n|\n\s*[-*] `)
	trailer         = text.Pattern(`\n([a-z][\w-]*:|fixes |closes |regress|introduced |broken )`)
	aside           = text.Pattern(`§\s*(?:\("(?s:.{0,200}?)"\)|\((?:[^()]|\([^()]*\)){0,200}\)|"[^"]{0,200}")`)
	quotedAfterHash = text.Pattern(`[0-9a-f]{7}\s+\([^()]*\)`)
	chore           = text.Pattern(`(?i)^(?:revert ")?\W?(?:docs?|documentation|readme|changelog|news|release.notes|man|ci|tests?|testing|github|po|i18n)(?:[/(][^:\]]*)?[:\]]` +
		`|\b(?:in|to) (?:a |the )?(?:comments?|docs?|documentation|changelog|readme)\b|\b(?:flake8|lint|linter|spelling|warnings|compiler? warning|shadow\w* (?:declaration|warning)|test ?cases?)\b|\.(?:md|rst)\b|^add\b.*\btests?\b`)
)

// keywords are in every text that a pattern above accepts. They spare most references the slow patterns.
var keywords = []string{"regress", "brok", "break", "caus", "introduc", "fix", "revert", "back", "bisect", "culprit", "bad commit", "bug", "mistak",
	"oversight", "fallout", "typo", "crash", "leak", "accident", "ly ", "forgot", "since", "after", "as of", "starting", "crept", "snuck", "led to", "resulted", "created"}

// classify says whether a message reverts a reference or gives it as a cause. It returns "" for any other mention.
func classify(message string, refs []reference, ref reference) (kind Kind, certain bool) {
	line := lineBefore(message, ref)
	switch line {
	case "fixes", "fix", "fixed":
		if !ref.isNumber {
			return Named, true
		}
		fallthrough
	case "resolves", "updates", "ref", "refs", "see", "bug", "change-id", "(cherry picked from commit":
		return "", false
	}
	before, after, ok := sentenceAround(message, refs, ref)
	if !ok {
		return "", false
	}
	subject, _, _ := strings.Cut(message, "\n")
	switch {
	case reverts().MatchString(before):
		return Reverted, revertGivesFault(message)
	case isRevert(subject) || denial().MatchString(before):
		return "", false
	case !ref.isNumber && fixes().MatchString(before), cause().MatchString(before),
		effect().MatchString(after) && !ref.isNumber,
		effect().MatchString(after) && fixWord().MatchString(message) && !strings.Contains(before, "fix"),
		origin().MatchString(before) && (fixWord().MatchString(message) || anyFault().MatchString(strings.ToLower(message))),
		onset().MatchString(before) && fixWord().MatchString(subject) && harm().MatchString(after):
		return Named, !guess().MatchString(before)
	default:
		return "", false
	}
}

// sentenceAround returns a reference's sentence as the patterns want it. It reports false if its paragraph has no keyword.
func sentenceAround(message string, refs []reference, ref reference) (before, after string, ok bool) {
	const reach = 240
	from, to := max(0, ref.start-reach), min(len(message), ref.end+reach)
	var marked strings.Builder
	for _, r := range refs {
		if r.start >= from && r.end <= to {
			marked.WriteString(strings.ToLower(message[from:r.start]) + "§")
			if from = r.end; r == ref {
				before = strings.TrimSuffix(marked.String(), "§")
				marked.Reset()
				marked.WriteString("§")
			}
		}
	}
	after = marked.String() + strings.ToLower(message[from:to])
	// A reference may stand in a paragraph of its own, below the words that lead to it.
	if lead := strings.TrimSpace(before); text.HasAnySuffix(lead, " in", " by", " in:", " by:", "commit", "commit:") {
		before = lead
	}
	if i := strings.LastIndex(before, "\n\n"); i >= 0 {
		before = before[i+1:]
	}
	if after, _, _ = strings.Cut(after, "\n\n"); !hasKeyword(before) && !hasKeyword(after) {
		return "", "", false
	}
	sentences := func(s string) []string {
		return sentenceEnd().Split(trailer().ReplaceAllString(aside().ReplaceAllString(s, "§"), "\n\n$1"), -1)
	}
	earlier := sentences(before)
	before, after = earlier[len(earlier)-1], strings.TrimPrefix(sentences(after)[0], "§")
	before = strings.Join(strings.Fields(before), " ") + " "
	return before, " " + strings.Join(strings.Fields(strings.TrimLeft(after, "`),")), " "), hasKeyword(before) || hasKeyword(after)
}

func hasKeyword(s string) bool {
	for _, word := range keywords {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// revertGivesFault reports whether a revert says what went wrong. Changes are also reverted because plans change.
func revertGivesFault(message string) bool {
	subject, reason, _ := strings.Cut(strings.ToLower(message), "\n")
	if !strings.HasPrefix(subject, `revert "`) {
		reason += subject
	}
	reason = quotedAfterHash().ReplaceAllString(reason, "")
	return harm().MatchString(reason) && !noFault().MatchString(reason)
}

func isRevert(subject string) bool {
	subject = strings.ToLower(subject)
	return text.HasAnyPrefix(subject, "revert", "reapply") || strings.Contains(subject, `revert "`)
}

// isChore reports whether a subject says that a commit changes only documentation, style, tests or CI.
func isChore(subject string) bool { return chore().MatchString(subject) }
