package git

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/slice"
)

// ErrUnknown says that git knows no commit by some name.
var ErrUnknown = errors.New("unknown revision")

const shallowHint = "in a shallow clone, run `git fetch --unshallow`, or check out with fetch-depth: 0"

// Commit returns the hash of the commit that name stands for. The error is ErrUnknown if there is none.
func (r Repo) Commit(ctx context.Context, name string) (string, error) {
	// "rev:path" names a file's content, which would be diffed past the check for secret files.
	if name == "" || strings.HasPrefix(name, "-") || strings.HasPrefix(name, "^") || strings.ContainsAny(name, ":\n\x00") {
		return "", ErrUnknown
	}
	out, messages, err := r.Exec(ctx, "", "rev-parse", "--verify", name+"^{commit}")
	switch {
	case strings.Contains(messages, "Needed a single revision"):
		return "", ErrUnknown
	case err == nil && strings.Contains(messages, "is ambiguous"):
		return "", fault.New(fault.BadArg, "%q is the name of more than one branch or tag", name).
			Hint("write heads/%s for the branch, or tags/%[1]s for the tag", name)
	default:
		return strings.TrimSpace(out), err
	}
}

// HasCommit reports whether HEAD names a commit.
func (r Repo) HasCommit(ctx context.Context) bool {
	_, err := r.Commit(ctx, "HEAD")
	return err == nil
}

// Resolves reports whether s names a commit or a range of commits, even if ambiguously.
func (r Repo) Resolves(ctx context.Context, s string) bool {
	if strings.Trim(s, ".") == "" {
		return false
	}
	for end := range strings.SplitSeq(strings.Replace(strings.TrimSuffix(s, "^!"), "...", "..", 1), "..") {
		if _, err := r.Commit(ctx, cmp.Or(end, "HEAD")); err != nil && fault.From(err).Code != fault.BadArg {
			return false
		}
	}
	return true
}

// Head is what uncommitted changes are measured from: HEAD, or before the first commit the empty tree.
func (r Repo) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if errors.Is(err, ErrUnknown) {
		return r.emptyTree(ctx)
	}
	return head, err
}

// emptyTree returns the hash of a tree with no files, which depends on the repository's hash function.
func (r Repo) emptyTree(ctx context.Context) (string, error) {
	tree, err := r.run(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(tree), err
}

// SpanOf finds the ends of a range. It reads the range as git diff does, except that
// "commit^!" is always measured from the first parent: git would give a merge a combined diff.
func (r Repo) SpanOf(ctx context.Context, revisions string) (Span, error) {
	span, err := r.parseRange(ctx, revisions)
	if errors.Is(err, ErrUnknown) {
		err = fault.New(fault.BadArg, "git does not know the range %q", revisions).
			Hint("give a commit or a range, such as HEAD~3 or main...HEAD; %s", shallowHint)
	}
	return span, err
}

// parseRange resolves "A^!", "A..B", "A...B", or "A", which ends at the working tree.
func (r Repo) parseRange(ctx context.Context, revisions string) (span Span, err error) {
	if name, ok := strings.CutSuffix(revisions, "^!"); ok {
		span.To, err = r.Commit(ctx, name)
		if err == nil {
			span.From, err = r.parent(ctx, span.To)
		}
		return span, err
	}
	from, to, isRange := strings.Cut(revisions, "..")
	if from == "" {
		return span, fault.New(fault.BadArg, "the range %q has no start", revisions).
			Hint("name both ends, as in main...HEAD; if a variable stands before the dots, it is empty")
	}
	span.From, err = r.Commit(ctx, from)
	if errors.Is(err, ErrUnknown) {
		// As for git, a range from the empty tree takes in a repository's first commit.
		if empty, _ := r.emptyTree(ctx); from == empty {
			span.From, err = empty, nil
		}
	}
	if err != nil || !isRange {
		return span, err
	}
	to, sinceMergeBase := strings.CutPrefix(to, ".")
	span.To, err = r.Commit(ctx, cmp.Or(to, "HEAD"))
	if err == nil && sinceMergeBase {
		span.From, err = r.mergeBase(ctx, from, cmp.Or(to, "HEAD"))
	}
	return span, err
}

// TipOf is the name of a range's newer end, or "" if that is the working tree.
func TipOf(revisions string) string {
	if commit, ok := strings.CutSuffix(revisions, "^!"); ok {
		return commit
	}
	if _, to, isRange := strings.Cut(revisions, ".."); isRange {
		return cmp.Or(strings.TrimPrefix(to, "."), "HEAD")
	}
	return ""
}

// HasTree reports whether hash is that of a commit or a tree here.
func (r Repo) HasTree(ctx context.Context, hash string) bool {
	if strings.Trim(hash, "0123456789abcdef") != "" {
		return false
	}
	_, err := r.run(ctx, "cat-file", "-e", hash+"^{tree}")
	return err == nil
}

// parent is a commit's first parent, or for a repository's first commit the empty tree.
func (r Repo) parent(ctx context.Context, commit string) (string, error) {
	parent, err := r.Commit(ctx, commit+"^")
	if !errors.Is(err, ErrUnknown) {
		return parent, err
	}
	// In a shallow clone, only the commit's own text still names its parent.
	raw, err := r.run(ctx, "cat-file", "commit", commit)
	if headers, _, _ := strings.Cut(raw, "\n\n"); err != nil || strings.Contains(headers, "\nparent ") {
		return "", cmp.Or(err, error(fault.New(fault.BadArg, "this clone lacks the parent of commit %.10s", commit).Hint(shallowHint)))
	}
	return r.emptyTree(ctx)
}

// Since returns the merge base of HEAD and a branch, for --base.
func (r Repo) Since(ctx context.Context, branch string) (string, error) {
	if strings.Contains(branch, "..") || strings.HasSuffix(branch, "^!") {
		return "", fault.New(fault.BadArg, "--base takes a branch, and %q is a range", branch).Hint("give a range to --diff")
	}
	_, err := r.Commit(ctx, branch)
	switch {
	case err == nil:
		return r.mergeBase(ctx, branch, "HEAD")
	case !errors.Is(err, ErrUnknown):
		return "", err
	}
	unknown := fault.New(fault.BadArg, "git does not know the branch %q", branch)
	if r.Resolves(ctx, "origin/"+branch) {
		return "", unknown.Hint("did you mean --base origin/%s?", branch)
	}
	return "", unknown.Hint("`git branch --all` lists the branches; in CI, check out with fetch-depth: 0")
}

// mergeBase returns the newest common ancestor of two names that Commit has accepted.
func (r Repo) mergeBase(ctx context.Context, a, b string) (string, error) {
	base, err := r.run(ctx, "merge-base", a, b)
	if err != nil {
		return "", fault.New(fault.BadArg, "%s and %s have no commit in common here", a, b).Hint(shallowHint)
	}
	return strings.TrimSpace(base), nil
}

// IsBranch reports whether name is a local or remote branch.
func (r Repo) IsBranch(ctx context.Context, name string) bool {
	for _, namespace := range []string{"refs/heads/", "refs/remotes/"} {
		if _, err := r.run(ctx, "show-ref", "--verify", "--quiet", namespace+name); err == nil {
			return true
		}
	}
	return false
}

// Branch is the name of the branch that is checked out, or "".
func (r Repo) Branch(ctx context.Context) string {
	out, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.TrimSpace(out), "refs/heads/")
}

// DefaultBranch is the branch that work is usually merged into, or "" if none is apparent.
// The remote's copy comes first, since commits to the local one may not have been reviewed.
func (r Repo) DefaultBranch(ctx context.Context) string {
	out, _ := r.run(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	remote := strings.TrimPrefix(strings.TrimSpace(out), "refs/remotes/")
	branches := r.Branches(ctx)
	candidates := []string{remote, "origin/main", "origin/master", "main", "master", "trunk"}
	branch, _ := slice.Find(candidates, func(name string) bool { return slices.Contains(branches, name) })
	return branch
}

// Branches lists the local branches, and those of origin.
func (r Repo) Branches(ctx context.Context) []string {
	out, _ := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes/origin")
	return strings.Fields(out)
}

// Contains reports whether branch has all the commits of other. Each must be HEAD, or a name that IsBranch accepts.
func (r Repo) Contains(ctx context.Context, branch, other string) bool {
	_, err := r.run(ctx, "merge-base", "--is-ancestor", other, branch)
	return err == nil
}
