package history

import (
	"context"
	"strconv"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// edit is what a commit does to one source file.
type edit struct {
	path  string
	added []string
	// removed holds "first,+count" for each run of old lines, and removedLines their number.
	removed      []string
	removedLines int
}

// mostFiles is the most that a commit may touch for its lines to be read.
const mostFiles = 10

var hunkHeader = text.Pattern(`^@@ -(\d+)(?:,(\d+))? `)

// readEdits returns, by commit, the edits to source files. It leaves out the commits that touch many files.
func readEdits(ctx context.Context, repo git.Repo, hashes []string) (map[string][]edit, error) {
	changed, err := repo.ChangedIn(ctx, hashes)
	var input strings.Builder
	args := []string{"diff-tree", "--stdin", "-r", "-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--format=%x00%H", "--"}
	for _, hash := range hashes {
		if paths := slice.Filter(changed[hash], isProductCode); len(paths) > 0 && len(changed[hash]) <= mostFiles {
			input.WriteString(hash + "\n")
			args = append(args, slice.Map(paths, func(path string) string { return ":(literal)" + path })...)
		}
	}
	if err != nil || input.Len() == 0 {
		return nil, err
	}
	out, _, err := repo.Exec(ctx, input.String(), slice.Unique(args)...)
	edits := map[string][]edit{}
	for record := range strings.SplitSeq(out, "\n\x00") {
		hash, patches, _ := strings.Cut(strings.TrimPrefix(record, "\x00"), "\n")
		for _, patch := range strings.Split("\n"+patches, "\ndiff --git ")[1:] {
			if e := readEdit(patch); e.path != "" {
				edits[hash] = append(edits[hash], e)
			}
		}
	}
	return edits, err
}

func readEdit(patch string) (e edit) {
	for line := range strings.SplitSeq(patch, "\n") {
		switch {
		case e.path == "":
			if path, ok := strings.CutPrefix(line, "+++ b/"); ok {
				e.path = strings.TrimSuffix(path, "\t")
			}
		case strings.HasPrefix(line, "+"):
			e.added = append(e.added, strings.TrimSpace(line[1:]))
		case strings.HasPrefix(line, "@@"):
			header := hunkHeader().FindStringSubmatch(line)
			count, err := strconv.Atoi(header[2])
			if err != nil {
				count = 1
			}
			if count > 0 {
				e.removed, e.removedLines = append(e.removed, header[1]+",+"+strconv.Itoa(count)), e.removedLines+count
			}
		}
	}
	return e
}

var testPath = text.Pattern(`(?i)(?:^|[/_.-])(?:tests?|testdata|spec|__tests__|docs?|vendor)[/_.-]`)

func isProductCode(path string) bool { return filetype.IsSource(path) && !testPath().MatchString(path) }
