package git

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
)

// Span is the two ends of a diff. An empty To is the working tree.
type Span struct{ From, To string }

// Head is what uncommitted changes are measured from: HEAD, or before the first commit the empty tree.
func (r Repo) Head(ctx context.Context) (string, error) { return r.orEmptyTree(ctx, "HEAD") }

func (r Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if r.Resolves(ctx, commit) {
		return commit, nil
	}
	tree, err := r.run(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(tree), err
}

// SpanOf finds the ends of a range that Resolves. It reads the range as git diff does, except
// that "commit^!" is always measured from the first parent: git would give a merge a combined diff.
func (r Repo) SpanOf(ctx context.Context, revisions string) (span Span, err error) {
	if commit, ok := strings.CutSuffix(revisions, "^!"); ok {
		span.To = commit
		span.From, err = r.orEmptyTree(ctx, commit+"^")
	} else if base, tip, ok := strings.Cut(revisions, "..."); ok {
		span.To = cmp.Or(tip, "HEAD")
		span.From, err = r.MergeBase(ctx, cmp.Or(base, "HEAD"), span.To)
	} else if from, to, ok := strings.Cut(revisions, ".."); ok {
		span = Span{cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")}
	} else {
		span.From = revisions
	}
	return span, err
}

// MergeBase is the commit at which two histories parted.
func (r Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := r.run(ctx, "merge-base", "--end-of-options", a, b)
	if err != nil {
		return "", fault.New(fault.BadArg, "%s and %s have no commit in common here", a, b).
			Hint("in a shallow clone, run `git fetch --unshallow`, or check out with fetch-depth: 0")
	}
	return strings.TrimSpace(base), nil
}

// diffArgs give a diff one form, whatever the user's own diff settings are.
func (s Span) diffArgs(options ...string) []string {
	args := slices.Concat([]string{
		"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--find-renames", "-l1000", "-O" + os.DevNull,
		"--src-prefix=a/", "--dst-prefix=b/", "--inter-hunk-context=0", "--submodule=short", "--ignore-submodules=untracked",
		"--diff-algorithm=histogram", "--indent-heuristic",
	}, options, []string{"--end-of-options", s.From})
	if s.To != "" {
		args = append(args, s.To)
	}
	return append(args, "--")
}

// Diff returns the unified diff of a span.
func (r Repo) Diff(ctx context.Context, span Span) (string, error) {
	return r.run(ctx, span.diffArgs("--unified=3")...)
}

// WholeDiff returns up to limit bytes of one file's diff, with all of the file
// as context and even if git takes it for binary. A renamed file has two names.
func (r Repo) WholeDiff(ctx context.Context, span Span, limit int, names ...string) (string, error) {
	args := span.diffArgs("--text", "--unified=100000000")
	for _, name := range names {
		if name != "" {
			args = append(args, ":(literal)"+name)
		}
	}
	return r.runAtMost(ctx, limit, args...)
}

// FilesAt lists the files at the newer end of a span.
func (r Repo) FilesAt(ctx context.Context, span Span) ([]string, error) {
	if span.To == "" {
		return r.Files(ctx, ".")
	}
	return r.list(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", span.To)
}
