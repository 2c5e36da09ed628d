package findings

import (
	"slices"
	"strings"
	"unicode"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// mostSalvaged bounds how many blockers of one reply are listed. The first already rules out a pass.
const mostSalvaged = 20

// searchedBytesAtEachEnd is how many bytes are searched at each end of a reply that is too long to parse. Such a reply rules out a pass anyway.
const searchedBytesAtEachEnd = 32 << 10

// searchedPart is a reply, or both ends of one that is too long to parse.
func searchedPart(reply string) string {
	if !text.TooLongToParse(reply) {
		return reply
	}
	return text.Head(reply, searchedBytesAtEachEnd) + "\n" + reply[max(len(reply)-searchedBytesAtEachEnd, 0):]
}

// Salvage returns the blockers that a reply seems to raise and that its footer does not list: those of another
// footer, of one that is nearly right, or of its prose. footer is nil if the reply has none that counts.
func (e Evidence) Salvage(reply, key string, footer *Footer) []record.Claim {
	var listed []record.Claim
	if footer != nil {
		listed = footer.Blockers()
	}
	signs := e.signsIn(splitAtKey(searchedPart(reply), key).all, listed, footer == nil)
	blockers := unlisted(signs[footerLine], listed)
	// Headings explain the blockers of the footer, unless there are more of them.
	if len(signs[heading]) > len(listed) && len(blockers) == 0 {
		blockers = unlisted(signs[heading], listed)
	}
	for _, kind := range []signKind{count, verdictWords, alarmingWords} {
		if len(listed)+len(blockers) == 0 && len(signs[kind]) > 0 {
			blockers = signs[kind][:1]
		}
	}
	return blockers
}

// blockerLabel matches a line that calls itself a blocker, whatever its form.
var blockerLabel = text.Pattern("(?i)^(?:[^\\pL\\pN]|\\d+[.)])*blocker(?:(?: ?#?\\d+)?[*_` ]*[:：]|s[*_` ]*[:：][*_` ]*[1-9])")

// BlockerLines keeps of some tentative replies only the lines that raise a blocker as a footer would, and the key lines that they stand under.
func (e Evidence) BlockerLines(replies []string, key string) string {
	var kept strings.Builder
	for _, reply := range replies {
		var lines []string
		raises := false
		for _, line := range splitAtKey(reply, key).all {
			_, isKey := keyOf(line.line)
			isBlocker := blockerLabel().MatchString(line.line)
			if !isBlocker && line.label != "" {
				kind, _ := readSign(line, "", false)
				_, within := e.blockerWithin(line)
				isBlocker = within || line.label == "note" && line.underKey && kind != noSign || kind == footerLine
			}
			if isKey || isBlocker {
				lines, raises = append(lines, line.line), raises || isBlocker
			}
		}
		if raises {
			kept.WriteString("\n" + strings.Join(lines, "\n"))
		}
	}
	return kept.String()
}

// Withdrawn returns the medium notes of some tentative replies that the last footer does not have in any severity.
func Withdrawn(replies []string, key string, last Footer) (notes []record.Claim) {
	for _, reply := range replies {
		claims, _ := readClaims(splitAtKey(reply, key).footer)
		claims = slice.Filter(claims, func(c record.Claim) bool { return c.Severity == record.SeverityMedium })
		notes = append(notes, unlisted(claims, slices.Concat(last.Claims, notes))...)
	}
	return notes
}

// SalvageFromCheck returns the blockers that a checker raises under the key, other than those that it confirmed.
// Its prose is not searched, since that discusses the claims of others.
func (e Evidence) SalvageFromCheck(replies []string, key string, confirmed []record.Claim) []record.Claim {
	var lines []entry
	for _, reply := range replies {
		all := splitAtKey(searchedPart(reply), key).all
		lines = append(lines, slice.Filter(all, func(line entry) bool { return line.underKey && line.label != "check" })...)
	}
	return unlisted(e.signsIn(lines, confirmed, false)[footerLine], confirmed)
}

// unlisted returns up to mostSalvaged of the claims that match none of the listed ones.
func unlisted(claims, listed []record.Claim) (others []record.Claim) {
	if len(claims) == 0 {
		return nil
	}
	known := make([]mergeItem, len(listed))
	for i, claim := range listed {
		known[i] = mergeItem{Claim: claim, words: wordsOf(claim.Title)}
	}
	for _, claim := range claims {
		words := wordsOf(claim.Title)
		same := func(m mergeItem) bool {
			return samePlace(claim.Place, m.Place) && words.similarity(m.words) >= leastSimilarity
		}
		if !slices.ContainsFunc(known, same) {
			others = append(others, claim)
		}
		if len(others) == mostSalvaged {
			break
		}
	}
	return others
}

// signsIn collects the lines that point to a blocker, leaving out the listed ones and what the judge only quotes.
func (e Evidence) signsIn(entries []entry, listed []record.Claim, unreadable bool) map[signKind][]record.Claim {
	type identity struct {
		title string
		place record.Place
	}
	seen := map[identity]bool{}
	for _, claim := range listed {
		seen[identity{claim.Title, claim.Place}] = true
	}
	signs := map[signKind][]record.Claim{}
	for _, line := range entries {
		if claim, ok := e.blockerWithin(line); ok && len(signs[footerLine]) < len(listed)+mostSalvaged {
			signs[footerLine] = append(signs[footerLine], claim)
		}
	}
	entries = slices.DeleteFunc(entries, func(line entry) bool { return lineKey(line.line) == "" || line.label == "quote" })
	for i, line := range entries {
		next := ""
		if i+1 < len(entries) {
			next = entries[i+1].line
		}
		kind, claim := readSign(line, next, unreadable)
		id := identity{claim.Title, claim.Place}
		if kind == noSign || seen[id] || len(signs[kind]) >= len(listed)+mostSalvaged || e.onlyQuoted(line, next, unreadable) {
			continue
		}
		signs[kind], seen[id] = append(signs[kind], claim), true
	}
	return signs
}

// innerBlocker captures a BLOCKER label inside another line. In lower case, it has to open a cell or have a severity.
var innerBlocker = text.Pattern(`(?:^|[^A-Z\x60"'-])(BLOCKER(?: ?#?\d+)?[*_]*:.*)|(?i:\|[ *_]*(blocker[*_]*:.*)|[^\pL\x60"'-](blocker[*_]*:[*_ ]*(?:critical|high) ?\|.*))`)

// blockerWithin reads a blocker that stands inside a note, a quote or a fix, as it does when a line break is missing.
func (e Evidence) blockerWithin(line entry) (record.Claim, bool) {
	if !line.underKey || !slices.Contains([]string{"note", "quote", "fix", "replace"}, line.label) {
		return record.Claim{}, false
	}
	match := innerBlocker().FindStringSubmatch(line.value)
	if match == nil {
		return record.Claim{}, false
	}
	inner := match[1] + match[2] + match[3]
	denied := strings.HasSuffix(plainWords(strings.TrimSuffix(line.value, inner)), "not a ")
	if denied || line.label == "quote" && hasQuote(e.sources(), stripWrapping(line.value)) {
		return record.Claim{}, false
	}
	return readClaim(readEntry(inner))
}

var quotedSpan = text.Pattern("`[^`]+`|\"[^\"]+\"|“[^”]+”")

// longestQuotingLine bounds a line whose quotations are looked up one by one. In a longer one, every sign counts.
const longestQuotingLine = 8 << 10

// onlyQuoted reports whether a line points to a blocker only in text that it copies from the material,
// such as a footer that the change itself contains.
func (e Evidence) onlyQuoted(line entry, next string, unreadable bool) bool {
	if line.underKey && line.label != "" {
		return false
	}
	if e.lines()[lineKey(line.line)] {
		return true
	}
	if len(line.line) > longestQuotingLine {
		return false
	}
	own := quotedSpan().ReplaceAllStringFunc(line.line, func(span string) string {
		// One word, such as a JSON reply's "critical", is in the material by chance.
		if strings.Contains(span, " ") && hasQuote(e.sources(), span) {
			return "…"
		}
		return span
	})
	kind, _ := readSign(readEntry(own), next, unreadable)
	return kind == noSign
}

// lineKey normalises a line for comparison, without the number, sign, bullet or comment marks in front of it.
func lineKey(line string) string {
	return normalise(strings.TrimLeftFunc(linePrefix().ReplaceAllString(line, ""), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}
