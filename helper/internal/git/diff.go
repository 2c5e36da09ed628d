package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Span is the two ends of a diff. From is a hash. To is a hash, WorkingTree or Index.
type Span struct{ From, To string }

// The newer ends of a span that are not commits.
const (
	WorkingTree = ""
	Index       = "index"
)

// The modes of entries that are not plain files.
const (
	ModeLink      = "120000"
	ModeSubmodule = "160000"
)

// MaxDiffedBytes is the size from which git takes a file for binary, and does not diff it.
const MaxDiffedBytes = 32 << 20

// Entry is a path's state at one end of a span. The zero value is a path that does not exist.
type Entry struct {
	Mode string
	// Hash is empty where the content is only on disk.
	Hash string
}

// Exists reports whether the path is there at all.
func (e Entry) Exists() bool { return e.Mode != "" }

// IsFile reports whether the path is a regular file.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// Change is a path that may differ between the ends of a span. A file on
// disk that was only touched is listed too, and then has no patch.
type Change struct {
	Path     string
	Old, New Entry
}

// diffArgs builds the command that diffs a span. It uses git's plumbing, which ignores the user's diff settings and never refreshes the index.
func (s Span) diffArgs(options ...string) []string {
	options = append(options, "--ignore-submodules=none")
	switch s.To {
	case WorkingTree:
		return slices.Concat([]string{"diff-index"}, options, []string{s.From, "--"})
	case Index:
		// A commit leaves out what `git add --intent-to-add` has only named.
		return slices.Concat([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, options, []string{s.From, "--"})
	default:
		return slices.Concat([]string{"diff-tree", "-r"}, options, []string{s.From, s.To, "--"})
	}
}

// Changes lists every path of a span. A renamed file is a deletion and an addition.
func (r Repo) Changes(ctx context.Context, span Span) ([]Change, error) {
	records, err := r.list(ctx, span.diffArgs("--raw", "-z", "--no-abbrev", "--no-renames")...)
	if err != nil {
		return nil, err
	}
	// Git prints zeros for a mode or a hash that it does not have.
	unlessZero := func(s string) string {
		if strings.Trim(s, "0") == "" {
			return ""
		}
		return s
	}
	entry := func(mode, hash string) Entry { return Entry{unlessZero(mode), unlessZero(hash)} }
	changes := make([]Change, 0, len(records)/2)
	for record := range slices.Chunk(records, 2) {
		fields := strings.Fields(strings.TrimPrefix(record[0], ":"))
		if len(record) != 2 || len(fields) != 5 {
			return nil, fmt.Errorf("git listed a change as %q", record)
		}
		// A conflict has no one staged text. What is on disk is listed as any other edit.
		if fields[4] != "U" {
			changes = append(changes, Change{record[1], entry(fields[0], fields[2]), entry(fields[1], fields[3])})
		}
	}
	return changes, nil
}

// Patches returns the unified diff of a span with this many lines of context, leaving out some paths.
func (r Repo) Patches(ctx context.Context, span Span, contextLines int, without []string) (string, error) {
	args := span.diffArgs("--patch", fmt.Sprint("--unified=", contextLines), "--no-ext-diff", "--no-textconv",
		"--find-renames", "-l1000", "--diff-algorithm=histogram", "--indent-heuristic")
	for _, path := range without {
		args = append(args, ":(literal,exclude)"+path)
	}
	return r.WithConfig(fmt.Sprint("core.bigFileThreshold=", MaxDiffedBytes)).run(ctx, args...)
}

// Blob returns up to limit bytes of a file that git has stored. object is its hash, or "TREEHASH:path".
func (r Repo) Blob(ctx context.Context, object string, limit int) ([]byte, error) {
	out, _, err := r.execute(ctx, "", limit, "cat-file", "blob", object)
	return []byte(out), err
}

// ChangedIn lists, by the hash of a commit, the paths that it changes.
func (r Repo) ChangedIn(ctx context.Context, commits []string) (map[string][]string, error) {
	changed := map[string][]string{}
	if len(commits) == 0 {
		return changed, nil
	}
	out, _, err := r.Exec(ctx, strings.Join(commits, "\n")+"\n", "diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", "--name-only")
	commit := ""
	for _, record := range SplitNUL(out) {
		if slices.Contains(commits, record) {
			commit = record
		} else {
			changed[commit] = append(changed[commit], record)
		}
	}
	return changed, err
}

// FilesAt lists the files at one end of a span.
func (r Repo) FilesAt(ctx context.Context, end string) ([]string, error) {
	switch end {
	case WorkingTree:
		return r.Files(ctx, ".")
	case Index:
		return r.list(ctx, "ls-files", "-z", "--cached")
	default:
		return r.list(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", end)
	}
}
