package material

import (
	"context"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// endAtIndex makes the diff end at git's index, so that it shows what `git commit` would record and nothing else.
// In a hook of `git commit -a` or `git commit PATH` that is a temporary index, which git finds by GIT_INDEX_FILE.
func (d *differ) endAtIndex(ctx context.Context) error {
	if d.span.To != git.WorkingTree {
		return fault.New(fault.BadArg, "--staged and --diff %s both say where the change ends", d.req.Range).
			Hint("give one of them, or give --diff a single commit to compare the index with")
	}
	conflicts, err := d.repo.Conflicts(ctx)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		return fault.New(fault.BadArg, "the index has %s, first in %s", text.Count(len(conflicts), "unresolved conflict"), conflicts[0]).
			Hint("resolve each and `git add` it, or leave out --staged to review the files on disk")
	}
	d.span.To, d.Sources.Index = git.Index, true
	if d.Manifest.Range != uncommitted {
		d.Manifest.Range = "staged, " + d.Manifest.Range
		return nil
	}
	d.Manifest.Range = "staged"
	return d.findMerged(ctx)
}

// findMerged notes what the other side of a merge in progress has changed. Where the index has that very change,
// only that side touched the path, and so the commit holds none of the user's work in it.
func (d *differ) findMerged(ctx context.Context) error {
	theirs, err := d.repo.SpanOf(ctx, "HEAD...MERGE_HEAD")
	if err != nil {
		return context.Cause(ctx) // no merge, or one of unrelated histories
	}
	changes, err := d.repo.Changes(ctx, theirs)
	d.merged = map[git.Change]bool{}
	for _, c := range changes {
		d.merged[c] = true
	}
	return err
}

// omitIfMerged omits a change that comes as it is from the other side of a merge, and reports whether it did.
func (d differ) omitIfMerged(c git.Change) bool {
	if d.merged[c] {
		d.omit(d.attachment(c.Path), Merged, "")
	}
	return d.merged[c]
}
