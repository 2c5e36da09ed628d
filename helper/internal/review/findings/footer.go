package findings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Footer is what the footer of a judge's reply says.
type Footer struct {
	// Unable is set when the judge says that it could not review.
	Unable bool
	// Claims are its blockers and notes, in the order given.
	Claims []record.Claim
	// DroppedBlockers and DroppedNotes count the claims past MaxClaims.
	DroppedBlockers, DroppedNotes int
}

// MaxClaims is how many claims of one reply are kept.
const MaxClaims = 1000

// withinLimit keeps the most severe claims, and of equally severe ones the first.
func (f Footer) withinLimit() Footer {
	if len(f.Claims) <= MaxClaims {
		return f
	}
	slices.SortStableFunc(f.Claims, func(a, b record.Claim) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
	dropped := Footer{Claims: f.Claims[MaxClaims:]}
	f.Claims, f.DroppedBlockers = f.Claims[:MaxClaims], len(dropped.Blockers())
	f.DroppedNotes = len(dropped.Claims) - f.DroppedBlockers
	return f
}

// Blockers returns the claims that are not mere notes.
func (f Footer) Blockers() []record.Claim {
	return slices.DeleteFunc(slices.Clone(f.Claims), func(c record.Claim) bool { return !c.Severity.IsBlocker() })
}

// ParseFooter reads the footer under key. The error is written for the judge, who may be asked again.
func ParseFooter(reply, key string) (Footer, error) {
	k := splitAtKey(reply, key)
	if !k.found {
		return Footer{}, errors.New("its reply does not end in the form that was asked for")
	}
	counts := countsIn(k.footer)
	claims, severeNotes := readClaims(k.footer)
	footer := Footer{Claims: claims, Unable: slices.Contains(counts, unable)}
	footer.Unable = footer.Unable || len(footer.Blockers()) == 0 && saysUnable(k.all)
	// A note with a blocker's severity is a blocker, which the judge may or may not have counted.
	listed := len(footer.Blockers()) - severeNotes
	switch {
	case len(counts) == 0:
		return Footer{}, errors.New("its footer has no BLOCKERS line")
	case slices.Contains(counts, noCount):
		return Footer{}, errors.New("its BLOCKERS line is not a number, none or unable")
	case len(slices.Compact(counts)) > 1:
		return Footer{}, errors.New("its footer has BLOCKERS lines that differ")
	case max(counts[0], 0) < listed || counts[0] > listed+severeNotes:
		return Footer{}, fmt.Errorf("its footer counts %s and lists %d", text.Count(max(counts[0], 0), "blocker"), listed)
	default:
		return footer.withinLimit(), nil
	}
}

// The readings of a BLOCKERS line that are no number.
const (
	unable  = -1
	noCount = -2
)

// countsIn reads every BLOCKERS line.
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
	hedgeWords = text.Pattern(`\b(?:or|but|` + except + `|unless|unable|cannot|not)\b`)
)

// readCount reads the value of a BLOCKERS line as a number, unable or noCount.
func readCount(value string) int {
	value = bareWord(value)
	match := plainCount().FindStringSubmatch(value)
	switch {
	case strings.HasPrefix(value, "unable"):
		return unable
	case match == nil || hedgeWords().MatchString(value):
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
