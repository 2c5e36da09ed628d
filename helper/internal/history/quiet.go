package history

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// The newest tenth of the commits, up to tooYoung, have had no time to be corrected. Quiet changes come from the quietPool before them.
	tooYoung, quietPool = 200, 1500
	// triesPerQuiet bounds the commits whose lines are read.
	triesPerQuiet = 12
	// mostAddedLines keeps quiet changes to the size of an ordinary review.
	mostAddedLines = 400
)

// quietCases returns changes to source code that no later commit mentions, and whose added lines all still stand.
func (l *log) quietCases(ctx context.Context, repo git.Repo, found []Case, wanted int, known map[string]bool) (cases []Case, err error) {
	used := map[string]bool{}
	for _, c := range found {
		used[c.Change], used[*c.Fix] = true, true
	}
	var pool []commit
	for _, c := range l.commits[min(len(l.commits)/10, tooYoung):] {
		if (len(pool) < quietPool || known[c.hash]) && c.parents == 1 && !c.mentioned && !used[c.hash] && maybeCodeChange(c.subject) {
			pool = append(pool, c)
		}
	}
	// The order of hashes is random, and stays the same as the history grows.
	slices.SortFunc(pool, func(a, b commit) int {
		return cmp.Or(knownFirst(known, a.hash, b.hash), strings.Compare(a.hash, b.hash))
	})
	for batch := range slices.Chunk(pool[:min(len(pool), triesPerQuiet*wanted)], 2*mostQuiet) {
		edits, err := readEdits(ctx, repo, slice.Map(batch, func(c commit) string { return c.hash }))
		if err != nil {
			return cases, err
		}
		today, err := readFiles(ctx, repo, edits)
		if err != nil {
			return cases, err
		}
		for _, c := range batch {
			if !slices.ContainsFunc(edits[c.hash], addsCode) || !stillStands(edits[c.hash], today) {
				continue
			}
			if cases = append(cases, Case{Change: c.hash, Kind: Quiet, Subject: c.subject}); len(cases) == wanted {
				return cases, nil
			}
		}
	}
	return cases, nil
}

var (
	// hiddenDirectory holds the settings of tools, such as CI's.
	hiddenDirectory = text.Pattern(`(?:^|/)\.[^/]+/`)
	// noCode matches a line that is blank, a comment, or only punctuation.
	noCode = text.Pattern(`^(?://|/\*|\*(?:\s|/|$)|#(?:\s|#|$)|--\s|<!--|"""|\W*$)`)
)

// maybeCodeChange rules out the subjects of changes at which no reviewer would raise an alarm, and which would flatter that rate.
func maybeCodeChange(subject string) bool {
	return !isRevert(subject) && !isChore(subject) && !cosmetic().MatchString(subject)
}

func addsCode(e edit) bool {
	isCode := func(line string) bool { return !noCode().MatchString(line) }
	return filetype.IsCode(e.path) && !hiddenDirectory().MatchString(e.path) && slices.ContainsFunc(e.added, isCode)
}

// readFiles returns, by path, the text at HEAD of the files that were edited.
func readFiles(ctx context.Context, repo git.Repo, edits map[string][]edit) (map[string]string, error) {
	var paths []string
	for _, ofCommit := range edits {
		paths = append(paths, slice.Map(ofCommit, func(e edit) string { return e.path })...)
	}
	paths = slice.Unique(paths)
	out, _, err := repo.Exec(ctx, strings.Join(slice.Map(paths, func(path string) string { return "HEAD:" + path + "\n" }), ""), "cat-file", "--batch=%(objectsize)")
	files := map[string]string{}
	for _, path := range paths {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, missing := strconv.Atoi(header); missing == nil {
			files[path], out = out[:size], out[size+1:]
		}
	}
	return files, err
}

func stillStands(edits []edit, today map[string]string) bool {
	added := 0
	for _, e := range edits {
		added += len(e.added)
		if added > mostAddedLines || slices.ContainsFunc(e.added, func(line string) bool { return !strings.Contains(today[e.path], line) }) {
			return false
		}
	}
	return added > 0
}
