package request

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/slice"
)

// The usual and the greatest number of rounds of fixing.
const (
	usualFixRounds = 3
	maxFixRounds   = 9
)

func fixOptions(r *Request) []option {
	fix := flagOnly("fix", "[ROUNDS]", "have the agent fix the open findings and check again, for up to this many rounds, or 3 without a number", r.setFix)
	fix.Takes = func(word string) bool { return len(word) == 1 && unicode.IsDigit(rune(word[0])) }
	return []option{fix}
}

func (r *Request) setFix(value string) error {
	if isBare(flags.Value{Text: value}) {
		value = strconv.Itoa(usualFixRounds)
	}
	return setCount(&r.Fix, 1, maxFixRounds)(value)
}

// OnWorkingTree returns the request in a form that sees edits to the working tree. ok is false if it has none,
// as for a piped patch, or for commits that do not end at HEAD.
func (r Request) OnWorkingTree() (moved Request, ok bool) {
	from, to, isRange := strings.Cut(r.Range, "..")
	to, sinceMergeBase := strings.CutPrefix(to, ".")
	switch {
	case r.Protocol != Review || r.Stdin || r.AsPlan || r.Pull != "" || !r.Diff && slices.ContainsFunc(r.Files, isPatch):
		return r, false
	case r.Range == "HEAD^!":
		r.Range = "HEAD^"
	case !isRange:
		return r, !strings.HasSuffix(r.Range, "^!")
	case !slices.Contains([]string{"", "HEAD", "@"}, to):
		return r, false
	case sinceMergeBase:
		r.Range, r.Base = "", cmp.Or(from, "HEAD")
	default:
		r.Range = cmp.Or(from, "HEAD")
	}
	return r, true
}

// CheckFixable refuses --fix for a subject in which no fix would show. The subject must have been found.
func (r Request) CheckFixable() error {
	if _, seesEdits := r.OnWorkingTree(); seesEdits || r.Fix == 0 {
		return nil
	}
	if r.AsPlan {
		return fault.New(fault.BadArg, "nothing is uncommitted, so --fix has no change to work on").Hint("add --base BRANCH for the branch's commits")
	}
	return fault.New(fault.BadArg, "--fix needs a review that would see the fixes, and one of a patch, a pull request or past commits would not").
		Hint("check the change out, and review it with --base BRANCH")
}

// NextRound returns the request that checks the fixes made after r's review. After the last round it opens a new loop.
// The limits are today's, since the settings may have become stricter. The rounds share one budget, less what r's review spent.
func (r Request) NextRound(limits Limits, spentUSD float64) Request {
	if r.Budget != nil && r.Fix > 0 && spentUSD > 0 {
		r.Budget = new(max(0, math.Floor((*r.Budget-spentUSD)*1e4+1e-6)/1e4))
		r.Warnings = []string{fmt.Sprintf("The budget is for all rounds of fixing, and $%g of it was left for this one.", *r.Budget)}
	}
	r.Fix = cmp.Or(r.Fix, usualFixRounds)
	r.FixRound = r.FixRound%r.Fix + 1
	r.Output, r.Async, r.Echo, r.FirstQuorum = "", false, nil, nil
	r.Files, r.Exclude = slice.Unique(r.Files), slice.Unique(slices.Concat(r.Exclude, limits.Exclude()))
	r.NamedOnly = r.NamedOnly || limits.standing.NamedOnly
	if most := limits.Budget(); most != nil {
		// A stored budget does not say where it came from, so it may be the repository's.
		r.Budget, r.BudgetUntrusted = new(min(*cmp.Or(r.Budget, most), *most)), limits.standing.BudgetUntrusted
	}
	return r
}
