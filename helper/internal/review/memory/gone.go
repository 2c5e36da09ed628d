package memory

import (
	"slices"

	"claude-council/helper/internal/record"
)

// gains reports whether the change has text that it had not at the baseline.
func (r *recaller) gains() bool {
	return slices.ContainsFunc(r.paths, func(path string) bool { return r.progress[path].adds })
}

// isOnlyOnDisk reports whether a finding is about uncommitted lines that the index or the commits under review do not have yet.
func (r *recaller) isOnlyOnDisk(f record.Remembered, at site) bool {
	if r.OnDisk || !f.Uncommitted || f.State == record.StateFixed || f.Removed || !hasLines(f) || at.fit >= reworded {
		return false
	}
	file, ok := r.ReadOnDisk(f.Path)
	return ok && file.Path == f.Path && locate(f, sideOf(file, false)).fit > at.fit
}

// isAdrift reports whether a finding has stood though its lines were nowhere. That they still are says nothing.
func isAdrift(f record.Remembered) bool { return f.Line == 0 && len(f.Anchor.Lines) > 0 }

// isDeleted reports whether a finding's file no longer exists.
func (r *recaller) isDeleted(f record.Remembered) bool {
	if item, ok := r.diffs[f.Path]; ok {
		_, deleted := headerValue(item, "deleted file mode")
		return deleted && !f.Removed && f.Anchor.Diff != r.sums[f.Path]
	}
	return f.Anchor.Listed && r.renamed[f.Path] == "" && !r.material.Review.Repository.Has(f.Path)
}

// isGone reports whether a finding's code was deleted, and nothing written in its place.
func (r *recaller) isGone(f record.Remembered, path string, at site) bool {
	if path != f.Path || f.Removed || at.fit >= reworded || isAdrift(f) {
		return false
	}
	// While any of its lines is left, what was deleted may have been only a comment among them.
	file, readable := r.side(path, wholeFile)
	isLeft := func(sum lineSum) bool { return slices.Contains(file.sums, sum) }
	return r.isDeleted(f) || r.onlyDeletes(f) && hasLines(f) && readable && !slices.ContainsFunc(unpack(f.Anchor.Lines), isLeft)
}

// isBlockGone reports whether a finding's file was deleted, or the outermost block around it, such as its function.
func (r *recaller) isBlockGone(f record.Remembered) bool {
	headings := unpack(f.Anchor.Headings)
	file, _ := r.side(f.Path, wholeFile)
	return r.isDeleted(f) || len(headings) > 0 && !slices.Contains(file.sums, headings[len(headings)-1])
}

// onlyDeletes reports whether a finding's file has lost lines since the finding last stood, and gained none.
func (r *recaller) onlyDeletes(f record.Remembered) bool {
	p := r.progress[f.Path]
	return p.known && !p.same && !p.adds && f.AsOf == r.Memory.Baseline.Change
}

// isTakenBack reports whether a finding has left the change because its edit was undone, and not because that was
// committed or is out of this review's reach.
func (r *recaller) isTakenBack(f record.Remembered, at site) bool {
	switch {
	case slices.ContainsFunc(f.Causes, r.isLeftOut), f.Uncommitted && !r.OnDisk, isAdrift(f) && !r.WholeBranch:
		return false
	case r.WholeBranch, r.isDeleted(f):
		return true
	}
	file, _ := r.side(f.Path, wholeFile)
	was := unpack(f.Anchor.Was)
	return hasRun(file.sums, was) && (at.fit != intact || hasRun(was, unpack(f.Anchor.Lines)))
}
