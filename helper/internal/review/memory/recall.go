package memory

import (
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
)

// Options describe the review for which a memory is recalled.
type Options struct {
	// Terms is a digest of the focus, the seats and the settings. A baseline counts only under the same ones.
	Terms string
	// Afresh has everything judged again, and NeedsAllJudges does if a judge was missing last time.
	Afresh, NeedsAllJudges bool
	// ChecksNotes is set if medium notes go to checkers.
	ChecksNotes bool
	// Uncommitted is set if the change has work that no commit holds, and OnDisk if it ends at the working tree.
	Uncommitted, OnDisk bool
	// WholeBranch is set if the change is all that the branch has done, so that what it lacks was taken back.
	WholeBranch bool
	// Read returns a file as the change leaves it, if it may be read. MayShow lets checkers see its lines.
	Read    func(path string) (material.Item, bool)
	MayShow bool
	// ReadOnDisk returns a file of the working tree. It is needed if the change does not end there, and nothing of it is shown.
	ReadOnDisk func(path string) (material.Item, bool)
	// Others are the memories of the project's branches, the oldest first.
	Others []record.Memory
	// Redact is applied to what earlier reviews said, as they may have run without redaction.
	Redact func(string) string
}

// recaller holds a memory against a change.
type recaller struct {
	Options
	record.Recall
	material material.Material
	// paths are those with a diff, in the order of the material.
	paths    []string
	diffs    map[string]material.Item
	sums     map[string]string
	progress map[string]progress
	// renamed has the new path of each file that git takes for renamed.
	renamed map[string]string
	sides   map[sideKey]side
}

// Recall holds a memory against a change, and narrows the material to what is new and what has to be checked.
func Recall(memory record.Memory, m *material.Material, options Options) *record.Recall {
	r := &recaller{
		Options: options, material: *m, Recall: record.Recall{Memory: memory, Now: describe(*m, options.Terms), Uncommitted: options.Uncommitted},
		diffs: map[string]material.Item{}, sums: map[string]string{}, progress: map[string]progress{}, renamed: map[string]string{}, sides: map[sideKey]side{},
	}
	coversBaseline := r.compare()
	if then := memory.Baseline; then != nil && then.Terms == r.Now.Terms && !r.Afresh && len(r.paths) > 0 {
		same := then.Change == r.Now.Change
		r.Continues = !then.Partial || !same && !r.NeedsAllJudges
		r.Unchanged = r.Continues && same
	}
	r.adopt()
	for _, f := range r.Memory.Findings {
		if carried, concerns := r.carry(f); concerns {
			r.Carried = append(r.Carried, carried)
		}
	}
	if r.Continues {
		// What passed may have relied on a file that has left the change, or on an attachment that is no longer the same.
		hasNew := slices.ContainsFunc(r.paths, func(path string) bool { return !r.progress[path].same })
		m.Narrow(r.itemsToSend(coversBaseline && !r.mayHaveLostGuard() && (hasNew || r.Unchanged)))
	}
	return &r.Recall
}

// mayHaveLostGuard reports whether lines have left the change while a blocker that was fixed or refuted still has its own.
// They may be what had settled it.
func (r *recaller) mayHaveLostGuard() bool {
	return slices.ContainsFunc(r.paths, func(path string) bool { return r.progress[path].loses }) &&
		slices.ContainsFunc(r.Carried, func(c record.Carried) bool { return c.Severity.IsBlocker() && c.Intact && !isLive(c.Remembered) })
}

// compare finds what is new in each file, and reports whether the change still has every file of the baseline.
func (r *recaller) compare() (coversBaseline bool) {
	then := map[string]record.SeenDiff{}
	if r.Memory.Baseline != nil {
		for _, seen := range r.Memory.Baseline.Diffs {
			then[seen.Path] = seen
		}
	}
	r.NewLines = map[string][]int{}
	diffs := r.Now.Diffs
	for _, item := range r.material.Items {
		if item.Kind != material.KindDiff {
			continue
		}
		now := diffs[0]
		diffs = diffs[1:]
		if _, repeated := r.diffs[item.Path]; repeated {
			// A file with a staged version of its own has two diffs, whose lines cannot be told apart.
			r.progress[item.Path] = progress{adds: true}
			delete(r.NewLines, item.Path)
			continue
		}
		p := progressOf(item, now, then[item.Path])
		r.paths, r.diffs[item.Path], r.sums[item.Path], r.progress[item.Path] = append(r.paths, item.Path), item, now.Sum, p
		if p.known {
			r.NewLines[item.Path] = append([]int{}, p.lines...)
		}
		if old, ok := headerValue(item, "rename from "); ok {
			r.renamed[old] = item.Path
		}
		delete(then, item.Path)
	}
	return len(then) == 0
}

// headerValue returns the rest of the line of a diff's header that starts so.
func headerValue(item material.Item, start string) (string, bool) {
	header, _, _ := strings.Cut(item.Text, "\n@@")
	_, rest, found := strings.Cut("\n"+header, "\n"+start)
	value, _, _ := strings.Cut(rest, "\n")
	return value, found
}

func (r *recaller) inChange(path string) bool {
	_, ok := r.diffs[path]
	return ok
}

// isLeftOut reports whether a changed file is excluded or withheld. Nothing is known of its findings, or said of them to a model.
func (r *recaller) isLeftOut(path string) bool {
	return !r.inChange(path) && slices.ContainsFunc(r.material.Manifest.Omitted, func(o material.Omission) bool {
		return o.Path == path || strings.HasSuffix(o.Path, "/") && strings.HasPrefix(path, o.Path)
	})
}
