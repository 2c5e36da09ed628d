package history

import (
	"strings"

	"claude-council/helper/internal/text"
)

// reference is a word of a message that may name a commit or a pull request.
type reference struct {
	// start and end are those of the whole word, which may be a URL.
	start, end int
	// id is the hash or the number.
	id       string
	isNumber bool
}

// mostReferences bounds the work on a message that lists a whole release.
const mostReferences = 40

// findReferences finds hashes, #12, !12, GH-12, PR 12, CL 12 and the URLs of commits and pull requests. It sees every byte
// of the history, so it uses no regular expression.
func findReferences(message string) (refs []reference) {
	for end := 0; end < len(message) && len(refs) < mostReferences; end++ {
		start, hex, digits := end, true, true
		for ; end < len(message) && isAlphanumeric(message[end]); end++ {
			c := message[end]
			hex, digits = hex && (c <= '9' || 'a' <= c && c <= 'f'), digits && c <= '9'
		}
		if !hex || end == start {
			continue
		}
		before, ref := message[:start], reference{start, end, message[start:end], false}
		switch {
		case digits && text.HasAnySuffix(before, "/pull/", "/pulls/", "/merge_requests/", "/pr/", "/+/", "/cl/"):
			ref.isNumber, ref.start = true, wordStart(before)
		case digits && text.HasAnySuffix(before, "#", "!", "GH-", "gh-", "PR ", "CL "):
			ref.isNumber, ref.start = true, wordStart(strings.TrimSuffix(before, " "))
			// owner/name#12 is of another repository, except where a forge wrote it.
			if strings.Contains(before[ref.start:], "/") && !text.HasAnySuffix(before[:ref.start], "Reverts ", "merge request ") {
				continue
			}
		case len(ref.id) < shortHash || len(ref.id) > 64:
			continue
		case text.HasAnySuffix(before, "/commit/", "/commits/"):
			ref.start = wordStart(before)
		case text.HasAnySuffix(before, "/", "-", "_", "=", "@", ".."):
			continue // part of a path, a version or a range
		}
		if len(refs) == 0 || ref.start >= refs[len(refs)-1].end {
			refs = append(refs, ref)
		}
	}
	return refs
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// wordStart is the offset at which the last word of s starts.
func wordStart(s string) int {
	const longest = 300
	from := max(0, len(s)-longest)
	return from + strings.LastIndexAny(s[from:], " \t\n([<") + 1
}

// lineBefore is what stands before a reference on its line, in lower case.
func lineBefore(message string, ref reference) string {
	return strings.ToLower(strings.Trim(message[strings.LastIndexByte(message[:ref.start], '\n')+1:ref.start], " \t:<"))
}

// isOwnPullRequest reports whether a number is that of the pull request which the commit merges or squashes.
func isOwnPullRequest(message string, ref reference) bool {
	rest, _, _ := strings.Cut(message[ref.end:], "\n")
	if strings.TrimSpace(rest) == ")" && strings.HasSuffix(message[:ref.start], "(") && !strings.Contains(message[:ref.start], "\n") {
		return true
	}
	switch lineBefore(message, ref) {
	case "merge pull request", "merge pr", "merge", "auto merge of", "rollup merge of", "see merge request", "pr-url", "part-of", "pull-request", "pull request resolved",
		"reviewed-on", "merge remote-tracking branch", "merge branch":
		return true
	default:
		return false
	}
}

// isClosingTrailer recognises "Closes #12", by which some projects name a commit's pull request.
func isClosingTrailer(message string, ref reference) bool {
	before := lineBefore(message, ref)
	return before == "closes" || before == "close"
}

// withoutPullRequest takes the "(#12)" off the end of a subject.
func withoutPullRequest(subject string) string {
	if i := strings.LastIndex(subject, " (#"); i > 0 && strings.Trim(subject[i+3:], "0123456789") == ")" {
		return subject[:i]
	}
	return subject
}

// quotedSubject reads the subject in `HASH ("subject")` from the text after the hash.
func quotedSubject(after string) string {
	rest, opened := strings.CutPrefix(text.Head(after, 300), ` ("`)
	if subject, _, closed := strings.Cut(rest, `")`); opened && closed {
		return strings.Join(strings.Fields(subject), " ")
	}
	return ""
}
