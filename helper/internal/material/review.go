package material

import (
	"context"
	"path"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/filetype"
)

// ReviewRequest is what a review adds to a Request.
type ReviewRequest struct {
	// Base is a branch. If it is set, the diff starts at the merge base with it.
	Base string
	// Index makes the diff end at git's index, and not at the working tree.
	Index bool
	// Parts multiplies the budget, since the material can be shown in that many parts.
	Parts int
	// OfPlan makes directories the context of a named file, and a patch plain text.
	OfPlan bool
	// Mentioned are those of Request.Files that are under review even beside a change.
	Mentioned []string
	// Unrecorded gives, by path, the reason why a changed file is missing from the range.
	Unrecorded map[string]string
}

// ReviewFacts are what a review must know besides the items. They are frozen with
// them, so that a run comes to the same result however the repository changes later.
type ReviewFacts struct {
	PartBytes int `json:"part_bytes"`
	MostParts int `json:"most_parts"`
	// PartsAtOnce is set if there are several parts, and they share their rounds. Earlier releases stored a round for each.
	PartsAtOnce bool `json:"parts_at_once,omitempty"`
	// OfChange is set when a diff is under review, and anything else is its context.
	OfChange bool `json:"of_change,omitempty"`
	// Lost lists the text under review that the judges cannot be shown, or not whole.
	Lost       []Omission `json:"lost,omitempty"`
	Repository FileIndex  `json:"repository,omitempty"`
	// Tree is the commit that the change leads to, or git.Index or git.WorkingTree.
	Tree string `json:"tree,omitempty"`
	// Narrowed is set if an earlier review covered some of the change. The judges then get Sent in place of the items.
	Narrowed bool   `json:"narrowed,omitempty"`
	Sent     []Item `json:"sent,omitempty"`
}

// beginReview starts the review's facts, and multiplies the budget by the number of parts.
func (g *gatherer) beginReview() {
	if g.req.Review != nil {
		g.Review = &ReviewFacts{PartBytes: g.bytesLeft, MostParts: max(g.req.Review.Parts, 1), OfChange: g.req.Diff}
		g.bytesLeft = min(g.bytesLeft*g.Review.MostParts, config.MaxMaterialBytes)
	}
}

// reasonMentioned is the manifest's reason for a file that the user's question names.
const reasonMentioned = "named in the words"

// markIfMentioned tells the judges that a file beside a change is more than its context.
func (g *gatherer) markIfMentioned(p attachment) attachment {
	isThisFile := func(name string) bool { return g.displayPath(g.Resolve(name)) == p.path }
	if g.Review != nil && g.req.Diff && slices.ContainsFunc(g.req.Review.Mentioned, isThisFile) {
		p.reason = reasonMentioned
		p.notes = []string{"The user's words name this file, so what they ask about it is under review too, even where the change leaves it alone."}
	}
	return p
}

// endReview marks the omissions that rule out a pass, counts the parts, and indexes the repository's files.
func (g *gatherer) endReview(ctx context.Context) error {
	for i, o := range g.Manifest.Omitted {
		g.Manifest.Omitted[i].Unreviewed = g.isUnreviewed(g.omitted[i], o.Cause)
	}
	g.Review.Lost = g.Manifest.Unreviewed()
	if len(g.Parts()) > 1 {
		g.groupRelatedItems()
		g.countParts()
	}
	if g.Repo == nil {
		return nil
	}
	files, err := g.Repo.FilesAt(ctx, g.Review.Tree)
	g.Review.Repository = IndexFiles(files)
	return err
}

// harmlessCauses never rule out a pass.
var harmlessCauses = []Cause{Excluded, Ignored, Deleted, Summarised, Device, Worktree, Report, Merged}

// isUnreviewed reports whether omitting p for this cause means that text under review has gone unseen.
func (g *gatherer) isUnreviewed(p attachment, cause Cause) bool {
	isContext := g.Review.OfChange && p.origin != inChange
	switch {
	case slices.Contains(harmlessCauses, cause):
		return false
	case p.origin == inChange:
		attachedInstead := cause == Hidden && g.hasWholeFile(p.path)
		return cause != Binary && !attachedInstead
	case p.origin == namedByUser && isContext:
		// A long log, or the output of failing tests, is usual context for a change.
		return cause != Budget && cause != Failed && cause != Empty && cause != Unavailable
	case p.origin == namedByUser:
		return cause != Empty || g.req.Review.OfPlan || !filetype.IsSource(p.path)
	case isContext, p.origin == automatic:
		return false
	case cause == Binary:
		// A document may be the plan itself.
		return g.req.Review.OfPlan && filetype.IsOfficeDocument(p.path)
	case g.req.Review.OfPlan && (g.namedFiles > 0 || g.req.hasStdin()):
		// The plan is a named file or piped text, and directories are only its context.
		return cause == Budget || cause == Unreadable || cause == Denied
	case cause == Vendored:
		return strings.HasSuffix(p.path, "/") && path.Base(p.path) != "__pycache__"
	default:
		return true
	}
}

func (m Material) hasWholeFile(path string) bool {
	return slices.ContainsFunc(m.Items, func(item Item) bool {
		return item.Kind == KindFile && item.Path == path && !item.Cut && item.FirstLine == 0
	})
}

// ContextPaths are the paths beside a change that only help to understand it, and are not under review.
func (m Material) ContextPaths() map[string]bool {
	paths := map[string]bool{}
	if m.Review == nil || !m.Review.OfChange {
		return paths
	}
	for _, file := range m.Manifest.Files {
		if file.Kind != KindDiff && file.Reason != reasonMentioned {
			paths[file.Path] = true
		}
	}
	// An edit that git overlooks counts as reviewed if the whole file is attached.
	for _, o := range m.Manifest.Omitted {
		if o.Cause == Hidden {
			delete(paths, o.Path)
		}
	}
	return paths
}
