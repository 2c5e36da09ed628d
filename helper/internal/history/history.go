// Package history finds, in a repository's commits, the changes that broke something and some that did not.
package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Kind says how a case was found.
type Kind string

// The kinds of case.
const (
	// Named changes are given as the cause in the message of a fix.
	Named    Kind = "named"
	Reverted Kind = "reverted"
	// Blamed changes last touched the lines that a fix changed.
	Blamed Kind = "blamed"
	// Quiet changes have no fix.
	Quiet Kind = "quiet"
)

// Case is a change, with the later commit that repaired it. A change with several fixes is a case for each.
type Case struct {
	Change string `json:"change"`
	// Fix is nil for a quiet change.
	Fix  *string `json:"fix"`
	Kind Kind    `json:"kind"`
	// Certain is set if the fix itself says that the change was at fault.
	Certain    bool   `json:"certain"`
	Subject    string `json:"subject"`
	FixSubject string `json:"fix_subject,omitempty"`
}

// Options choose among the cases.
type Options struct {
	// Most bounds their number, unless it is zero.
	Most int
	// Known holds the changes to take first, so that new commits do not push out what has been paid for.
	Known map[string]bool
}

const (
	// enough is the number of regressions below which weaker ones are added.
	enough = 30
	// mostQuiet is enough to tell a seat that often raises alarms from one that seldom does.
	mostQuiet = 40
	// perQuiet regressions go with each quiet change.
	perQuiet = 2
)

// These are for a clone that has only part of its history.
const (
	shallowNote = "this is a shallow clone, so most of its history is missing"
	shallowHint = "`git fetch --unshallow` gets the rest"
)

// Find returns the cases in the history of HEAD, and any warning. The certain ones come first, the latest fix
// leading, and quiet changes are spread among the first of them.
func Find(ctx context.Context, repo git.Repo, options Options) (cases []Case, warnings []string, err error) {
	if !repo.HasCommit(ctx) {
		return nil, nil, fault.New(fault.NoCases, "this repository has no commits yet").Hint("run it in a repository with some history")
	}
	l, err := readLog(ctx, repo)
	if err != nil {
		return nil, nil, err
	}
	wanted := min(enough, cmp.Or(options.Most, enough))
	named := l.namedCases()
	found := slice.Filter(named, func(c Case) bool { return c.Certain })
	for _, c := range named {
		if !c.Certain && (len(found) < wanted || options.Known[c.Change]) {
			found = append(found, c)
		}
	}
	if len(found) < wanted {
		found = append(found, l.blamedCases(ctx, repo, found, wanted-len(found))...)
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case len(found) == 0 && l.shallow:
		return nil, nil, fault.New(fault.NoCases, "no regression was found: %s", shallowNote).Hint(shallowHint)
	case len(found) == 0:
		return nil, nil, fault.New(fault.NoCases, "no commit in this history names a cause, reverts a change, or fixes lines that can be traced to one").
			Hint("try a repository with a longer history; a fix can name its cause with the line `Fixes: COMMIT`")
	case l.shallow:
		warnings = append(warnings, "Few cases can be found, because "+shallowNote+"; "+shallowHint+".")
	}
	slices.SortStableFunc(found, func(a, b Case) int { return knownFirst(options.Known, a.Change, b.Change) })
	most := cmp.Or(options.Most, len(found)+mostQuiet)
	quiet, err := l.quietCases(ctx, repo, found, min(mostQuiet, (len(found)+1)/perQuiet, most/(perQuiet+1)), options.Known)
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	} else if err != nil {
		warnings = append(warnings, "Some quiet changes could not be read: "+text.Code(text.Line(err.Error())))
	}
	for regressions := range slices.Chunk(found, perQuiet) {
		n := min(1, len(quiet))
		cases, quiet = append(append(cases, regressions...), quiet[:n]...), quiet[n:]
	}
	return cases[:min(len(cases), most)], warnings, nil
}

func knownFirst(known map[string]bool, a, b string) int {
	switch {
	case known[a] == known[b]:
		return 0
	case known[a]:
		return -1
	default:
		return 1
	}
}

// namedCases returns the changes that a later commit reverts or gives as a cause, and marks all that are mentioned.
func (l *log) namedCases() (cases []Case) {
	// A fix that was also applied to another branch has the same subject there.
	type pair struct{ change, fixSubject string }
	seen := map[pair]bool{}
	for _, m := range l.mentions {
		i, found := l.resolve(m)
		if !found || i <= m.from {
			continue
		}
		change, fix := &l.commits[i], l.commits[m.from]
		change.mentioned = true
		key := pair{change.hash, withoutPullRequest(fix.subject)}
		if m.kind == "" || seen[key] || !l.canBeCulprit(*change) || isChore(fix.subject) {
			continue
		}
		seen[key] = true
		cases = append(cases, newCase(*change, fix, m.kind, m.certain))
	}
	return cases
}

func newCase(change, fix commit, kind Kind, certain bool) Case {
	return Case{Change: change.hash, Fix: &fix.hash, Kind: kind, Certain: certain, Subject: change.subject, FixSubject: fix.subject}
}

// canBeCulprit rules out reverts, which only bring back older code, and the commits at which a shallow clone is cut off.
func (l *log) canBeCulprit(c commit) bool {
	return !isRevert(c.subject) && (c.parents > 0 || !l.shallow)
}

// Range names a commit's own change for --diff. That of a merge is what it brought into its branch.
func Range(ctx context.Context, repo git.Repo, hash string) string {
	if repo.Resolves(ctx, hash+"^2") {
		return hash + "^.." + hash
	}
	return hash + "^!"
}

// Message returns a commit's message.
func Message(ctx context.Context, repo git.Repo, hash string) (string, error) {
	out, _, err := repo.Exec(ctx, "", "rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%B", hash, "--")
	_, message, _ := strings.Cut(out, "\n")
	return message, err
}
