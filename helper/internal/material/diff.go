package material

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/text"
)

// addDiff attaches one item for each changed file, and lists every other changed path with the reason.
func (g *gatherer) addDiff(ctx context.Context) error {
	span, err := g.findSpan(ctx)
	if err != nil {
		return err
	}
	g.Sources.From = span.From
	d := differ{gatherer: g, repo: *g.Repo, span: span}
	if g.req.Review != nil && g.req.Review.Index || g.followed != nil && g.followed.Sources.Index {
		if err := d.endAtIndex(ctx); err != nil {
			return err
		}
	}
	before := g.pathCount()
	if err := d.addAll(ctx); err != nil {
		return err
	}
	if g.Review == nil {
		if g.pathCount() == before {
			g.warn("The diff (%s) is empty.", text.Code(g.Manifest.Range))
		}
		return nil
	}
	g.Review.Tree = d.span.To
	for _, path := range slices.Sorted(maps.Keys(g.req.Review.Unrecorded)) {
		g.omitUnlessExcluded(changedFile(path), Unavailable, g.req.Review.Unrecorded[path])
	}
	return nil
}

// pathCount grows with every path that is accounted for.
func (g *gatherer) pathCount() int { return len(g.Items) + len(g.omitted) + len(g.heldBack) }

// HasChanges reports whether a review of what is uncommitted would have anything to judge, or to report as unreviewed.
func (s Scope) HasChanges(ctx context.Context, exclude []string) (bool, error) {
	// With a budget of one byte, files are listed but hardly read.
	m, err := Gather(ctx, s, Request{Diff: true, Exclude: exclude, Budget: 1, Review: &ReviewRequest{}})
	return slices.ContainsFunc(m.Manifest.Omitted, func(o Omission) bool { return o.Unreviewed || o.Cause == Deleted }), err
}

// findSpan finds the ends of the diff, and names them in the manifest.
func (g *gatherer) findSpan(ctx context.Context) (span git.Span, err error) {
	switch {
	case g.Repo == nil:
		return span, fault.New(fault.NotARepo, "a diff needs a git repository, and %s is not in one", g.Dir).
			Hint("run it in the project, or attach files with --file")
	case g.followed != nil:
		return g.followedSpan(ctx)
	case g.req.Review != nil && g.req.Review.Base != "":
		span.From, err = g.Repo.Since(ctx, g.req.Review.Base)
		g.Manifest.Range = fmt.Sprintf("since %s (%.10s)", g.req.Review.Base, span.From)
	case g.req.Range == "":
		span.From, err = g.Repo.Head(ctx)
		g.Manifest.Range = uncommitted
	default:
		span, err = g.Repo.SpanOf(ctx, g.req.Range)
		g.Manifest.Range, g.Sources.Tip = g.req.Range, git.TipOf(g.req.Range)
	}
	return span, err
}

// uncommitted is the range of a diff for which the user gave none.
const uncommitted = "uncommitted"

// changedFile is the attachment for the diff of a file.
func changedFile(path string) attachment {
	return attachment{kind: KindDiff, path: path, origin: inChange}
}

// addPatch attaches the patch of a file that may be sent. If it is wide, it has more
// context than is shown, so that a secret is recognised by the lines before it.
func (g *gatherer) addPatch(ctx context.Context, p attachment, content string, wide bool) {
	if !g.addSummarised(ctx, p, content, wide) {
		g.addHunks(ctx, p, content, wide)
	}
}

// addHunks is addPatch for a patch that is shown as it is.
func (g *gatherer) addHunks(ctx context.Context, p attachment, content string, wide bool) {
	// However the patch is narrowed and redacted, a changed line keeps its sign and its line end.
	minBytes := 2 * (strings.Count(content, "\n+") + strings.Count(content, "\n-"))
	if len(content) > g.readLimit()*2 || minBytes > g.bytesLeft {
		g.omit(p, Budget, "")
		return
	}
	content, redactions := g.sanitize(ctx, p, content)
	header, hunks := patch.Cut(content)
	if wide {
		hunks = patch.Narrow(hunks)
		redactions = min(redactions, strings.Count(hunks, redact.Mark))
	}
	hunks, notes := patch.Visible(hunks)
	p.notes = append(p.notes, notes...)
	g.add(p, text.Printable(header)+hunks, redactions)
}

// maxDeletedBytes is the size up to which a deleted file's text is shown. It helps to judge what replaces it.
const maxDeletedBytes = 32 << 10

// addDeletion shows that a file was deleted. It adds the old text if mayShow is set and the text is small.
func (g *gatherer) addDeletion(ctx context.Context, p attachment, content string, mayShow bool) {
	header, hunks := patch.Cut(content)
	if mayShow && hunks != "" && len(content) <= min(maxDeletedBytes, g.bytesLeft/2) {
		g.addPatch(ctx, p, content, false)
		return
	}
	if hunks != "" || len(header) > g.bytesLeft {
		g.omit(p, Deleted, "")
	}
	if len(header) <= g.bytesLeft {
		g.addPatch(ctx, p, header, false)
	}
}
