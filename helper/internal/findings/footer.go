package findings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// These bound what one line of a reply can add to a result.
const (
	longestTitle = 600
	longestQuote = 1000
)

// Footer is what a judge's reply comes to.
type Footer struct {
	// Unable is set when the judge says that it could not review.
	Unable bool
	// Claims are its blockers and notes, in the order given.
	Claims []record.Claim
}

// Blockers leaves out the notes.
func (f Footer) Blockers() []record.Claim {
	return slices.DeleteFunc(slices.Clone(f.Claims), func(c record.Claim) bool { return !c.Severity.IsBlocker() })
}

// ParseFooter reads the footer under key. The error is written for the judge, who may be asked again.
func ParseFooter(reply, key string) (Footer, error) {
	k := divide(reply, key)
	if !k.found {
		return Footer{}, errors.New("it has no footer under this run's key")
	}
	counts := countsIn(k.footer)
	footer := Footer{Claims: readClaims(k.footer), Unable: slices.Contains(counts, unable)}
	switch listed := len(footer.Blockers()); {
	case len(counts) == 0:
		return Footer{}, errors.New("its footer has no BLOCKERS line")
	case slices.Contains(counts, noCount):
		return Footer{}, errors.New("its BLOCKERS line is not a number, none or unable")
	case len(slices.Compact(counts)) > 1:
		return Footer{}, errors.New("its footer has BLOCKERS lines that differ")
	case listed != max(counts[0], 0):
		return Footer{}, fmt.Errorf("its footer counts %s and lists %d", text.Count(max(counts[0], 0), "blocker"), listed)
	default:
		return footer, nil
	}
}

// Salvage returns the blockers that an unreadable reply seems to raise. One that
// was counted and never stated is a blocker too, so that a cut cannot clear a change.
func Salvage(reply, key string) []record.Claim {
	k := divide(reply, key)
	var blockers []record.Claim
	for _, claim := range (Footer{Claims: readClaims(k.own)}).Blockers() {
		if !slices.ContainsFunc(blockers, func(c record.Claim) bool { return c.Title == claim.Title && c.Place == claim.Place }) {
			blockers = append(blockers, claim)
		}
	}
	if counted := slices.Max(append(countsIn(k.own), 0)); counted > 0 && len(blockers) == 0 {
		return []record.Claim{{Severity: record.SeverityHigh, Title: "counted " + text.Count(counted, "blocker") + " without stating any"}}
	}
	return blockers
}

// The readings of a BLOCKERS line that are no number.
const (
	unable  = -1
	noCount = -2
)

func countsIn(entries []entry) (counts []int) {
	for _, e := range entries {
		if e.label == "blockers" {
			counts = append(counts, readCount(e.value))
		}
	}
	return counts
}

var (
	countWords = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	// plainCount allows a remark after the count, but none that could be another count.
	plainCount = text.Pattern(`^(\d{1,4}|[a-z]+)[*_\x60]*(?: (?:blockers?|found|identified|blockers found))?(?:[.,;]? ?[(—–][^\d|]*|[.,;] [^\d|]*| - [^\d|]*)?$`)
	hedge      = text.Pattern(`\b(?:or|but|except|unless|unable|cannot|not)\b`)
)

func readCount(value string) int {
	value = bare(value)
	match := plainCount().FindStringSubmatch(value)
	switch {
	case strings.HasPrefix(value, "unable"):
		return unable
	case match == nil || hedge().MatchString(value):
		return noCount
	case match[1] == "none" || value == "no blockers":
		return 0
	case slices.Contains(countWords, match[1]):
		return slices.Index(countWords, match[1])
	}
	if n, err := strconv.Atoi(match[1]); err == nil {
		return n
	}
	return noCount
}

// readClaims gives each BLOCKER and NOTE line the QUOTE and CONFIDENCE that follow it.
func readClaims(entries []entry) []record.Claim {
	var claims []record.Claim
	var open *record.Claim
	for i, e := range entries {
		switch {
		case e.label == "blocker" || e.label == "note":
			open = nil
			if claim, ok := readClaim(e); ok {
				claims = append(claims, claim)
				open = &claims[len(claims)-1]
			}
		case open == nil:
		case e.label == "quote" && open.Quote == "":
			open.Quote = text.Head(readQuote(entries[i:]), longestQuote)
		case e.label == "confidence":
			open.Confidence = readConfidence(e.value)
		}
	}
	return claims
}

var nothing = []string{"", "none", "n/a", "na", "-", "—", "unknown", "general", "no location"}

// readClaim reads "severity | title | location". The title may hold pipes, and the others may be missing.
func readClaim(e entry) (claim record.Claim, ok bool) {
	rest := strings.Trim(strings.ReplaceAll(unwrap(e.value), `\|`, "|"), "| ")
	if at := strings.LastIndexByte(rest, '|'); at > 0 && rest[at-1] != '|' {
		place, isPlace := readPlace(rest[at+1:])
		if head := strings.TrimSpace(rest[:at]); (isPlace || slices.Contains(nothing, bare(rest[at+1:]))) && severities[bare(head)] == "" {
			claim.Place, rest = place, head
		}
	}
	word, title, divided := strings.Cut(rest, "|")
	rated := divided && len(strings.Fields(word)) <= 2 && !strings.HasPrefix(title, "|")
	if !rated {
		word, title = "", rest
	}
	claim.Title = text.Clip(unwrap(title), longestTitle)
	// A severity never moves a claim from one kind to the other.
	switch claim.Severity = severities[bare(word)]; {
	case e.label == "blocker" && !claim.Severity.IsBlocker():
		claim.Severity = record.SeverityHigh
	case e.label == "note" && claim.Severity.IsBlocker():
		claim.Severity = record.SeverityMedium
	case claim.Severity == "":
		claim.Severity = record.SeverityLow
	}
	isProse := e.label == "note" && !rated && claim.Path == ""
	return claim, !isProse && !slices.Contains(nothing, bare(claim.Title)) && !placeholder().MatchString(claim.Title)
}

var severities = map[string]record.Severity{
	"critical": record.SeverityCritical, "high": record.SeverityHigh, "medium": record.SeverityMedium, "low": record.SeverityLow,
}

// placeholder is a title from the prompt's own form.
var placeholder = text.Pattern(`^<[a-z ,]+ [a-z ,]+>(?: \||$)`)

// unwrap removes emphasis or a code span that goes round all of s.
func unwrap(s string) string {
	s = strings.TrimSpace(s)
	for _, mark := range []string{"```", "``", "`", "**"} {
		inner, opened := strings.CutPrefix(s, mark)
		if inner, closed := strings.CutSuffix(inner, mark); opened && closed && !strings.Contains(inner, mark) {
			return unwrap(inner)
		}
	}
	return s
}

// readQuote takes the value of a QUOTE line, or the first line of a code block below it.
func readQuote(entries []entry) string {
	for i, e := range entries[:min(len(entries), 4)] {
		if i > 0 && e.label != "" {
			break
		}
		if quote := unwrap(e.value); !strings.HasPrefix(quote, "```") && !strings.HasPrefix(quote, "~~~") && quote != "" {
			if slices.Contains(nothing[1:], bare(quote)) {
				break
			}
			return quote
		}
	}
	return ""
}

var figure = text.Pattern(`^(\d*\.?\d+)(?: ?/ ?(\d+))?`)

// readConfidence reads 90, 90%, 0.9 and 9/10, and nothing else.
func readConfidence(value string) *int {
	match := figure().FindStringSubmatch(strings.TrimLeft(value, "*_`\"~ "))
	if match == nil {
		return nil
	}
	n, _ := strconv.ParseFloat(match[1], 64)
	if scale, _ := strconv.ParseFloat(match[2], 64); scale > 0 {
		n *= 100 / scale
	} else if n <= 1 && strings.Contains(match[1], ".") {
		n *= 100
	}
	if n > 100 {
		return nil
	}
	return new(int(math.Round(n)))
}

var (
	linkText = text.Pattern(`^\[(.+)\]\(.*\)$`)
	// located matches path:4, path:4-9, path:4:2, path#L4-L9 and "path, lines 4 to 9", with any remark after them.
	located = text.Pattern(`(?i)^(.+?)(?: ?: ?L?|#L|[,:]? \(?lines? )(\d{1,9})(?::\d+)?(?: ?(?:[-–—]|to|\.\.) ?L?(\d{1,9}))?(?:$|[ ,;:)].*$)`)
	// fileName has a directory or an extension, or is a well-known name that needs neither.
	fileName = text.Pattern(`(?:\S/\S*[^\s/]|\.[a-z][a-z0-9]{0,11}|^[A-Z][a-z]+file)$`)
)

// readPlace tells a location from the end of a title.
func readPlace(s string) (place record.Place, ok bool) {
	s = linkText().ReplaceAllString(unwrap(strings.TrimRight(s, ". ")), "$1")
	s = strings.NewReplacer("`", "", "**", "", `"`, "", `\_`, "_").Replace(s)
	if match := located().FindStringSubmatch(s); match != nil {
		place.Path = strings.TrimSpace(match[1])
		from, _ := strconv.Atoi(match[2])
		to, _ := strconv.Atoi(match[3])
		if place.Line = from; from > 0 && to > 0 && to != from {
			place.Line, place.EndLine = min(from, to), max(from, to)
		}
		return place, !strings.Contains(place.Path, " ") || fileName().MatchString(place.Path)
	}
	if strings.Contains(s, " ") || !fileName().MatchString(s) || slices.Contains(nothing, bare(s)) {
		return place, false
	}
	return record.Place{Path: s}, true
}
