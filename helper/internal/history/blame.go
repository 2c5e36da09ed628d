package history

import (
	"context"
	"strings"

	"claude-council/helper/internal/git"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// fixesPerCase bounds the fixes that are tried, since blame is slow.
	fixesPerCase = 4
	// mostBlamedLines leaves out the fixes that rewrite more than the fault.
	mostBlamedLines = 20
)

var cosmetic = text.Pattern(`(?i)\b(?:typos?|spelling|comments?|lint\w*|format\w*|style|whitespace|indent\w*|warnings?|docs?|docstrings?|tests?)\b`)

// blamedCases traces small recent fixes, other than those of the cases found, to the commit that wrote most of the lines that they change.
func (l *log) blamedCases(ctx context.Context, repo git.Repo, found []Case, wanted int) (cases []Case) {
	used := map[string]bool{}
	for _, c := range found {
		used[c.Change], used[*c.Fix] = true, true
	}
	var fixes []commit
	for _, c := range l.commits {
		if len(fixes) == fixesPerCase*wanted {
			break
		}
		saysFix := strings.Contains(strings.ToLower(c.subject), "fix") && fixWord().MatchString(c.subject)
		if saysFix && c.parents == 1 && !used[c.hash] && !isRevert(c.subject) && !isChore(c.subject) && !cosmetic().MatchString(c.subject) {
			fixes = append(fixes, c)
		}
	}
	// Where git cannot read old files, as in a partial clone that is offline, there are only fewer cases.
	edits, _ := readEdits(ctx, repo, slice.Map(fixes, func(c commit) string { return c.hash }))
	for _, fix := range fixes {
		i, ok := l.resolve(mention{hash: blame(ctx, repo, fix.hash, edits[fix.hash])})
		if change := l.commits[max(i, 0)]; ok && change.parents == 1 && !used[change.hash] && l.canBeCulprit(change) {
			used[change.hash] = true
			if cases = append(cases, newCase(change, fix, Blamed, false)); len(cases) == wanted {
				break
			}
		}
	}
	return cases
}

var blamedLine = text.Pattern(`(?m)^([0-9a-f]{40,64}) \d+ \d+`)

// blame returns the commit that wrote more than half of the lines that a fix replaces, or "".
func blame(ctx context.Context, repo git.Repo, fix string, edits []edit) string {
	total, lines := 0, map[string]int{}
	for _, e := range edits {
		total += e.removedLines
	}
	for _, e := range edits {
		if total > mostBlamedLines || e.removedLines == 0 {
			continue
		}
		args := []string{"blame", "--porcelain", "-w", "--no-textconv"}
		for _, run := range e.removed {
			args = append(args, "-L", run)
		}
		out, _, _ := repo.Exec(ctx, "", append(args, fix+"^", "--", e.path)...)
		for _, match := range blamedLine().FindAllStringSubmatch(out, -1) {
			if lines[match[1]]++; 2*lines[match[1]] > total {
				return match[1]
			}
		}
	}
	return ""
}
