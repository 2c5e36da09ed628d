package material

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// Sources is what the user attached, in a form that can be read again from any directory.
type Sources struct {
	// Files are paths from the project's root, or absolute ones, with their range of lines or their pattern.
	Files []string `json:"files,omitempty"`
	// From is the hash at which the diff starts. Tip is the name of its newer end, or "" for the working tree.
	From    string   `json:"from,omitempty"`
	Tip     string   `json:"tip,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Rules is the commit whose rules hold, if that is not From.
	Rules string `json:"rules,omitempty"`
	// Piped is set when a review took a patch for its change.
	Piped bool `json:"piped,omitempty"`
	// Index is set when the diff ends at git's index.
	Index bool `json:"index,omitempty"`
}

// recordSource adds a target to Sources, unless it cannot be read again.
func (g *gatherer) recordSource(t target) {
	name := g.displayPath(filepath.Join(t.path, string(t.pattern))) + t.lines.String()
	if t.command == "" && !t.isPipe && g.firstTime("source", name) {
		g.Sources.Files = append(g.Sources.Files, name)
	}
}

// followEarlier sets this run up to read the earlier run's diff as it is now, and returns that run's files as targets.
func (g *gatherer) followEarlier(ctx context.Context) ([]target, error) {
	earlier := g.req.Earlier
	g.req.Exclude = slices.Concat(earlier.Sources.Exclude, slices.DeleteFunc(slices.Clone(g.req.Exclude), func(pattern string) bool {
		return slices.Contains(earlier.Sources.Exclude, pattern)
	}))
	givesNewText := len(g.req.Files) > 0 || g.req.hasStdin()
	if earlier.Manifest.Range != "" && !g.req.Diff && (g.req.Review == nil || !givesNewText) {
		g.followDiff(ctx, earlier)
	}
	var targets []target
	for _, name := range g.filesToReread(earlier) {
		t, err := g.locateName(g.absolute(name))
		if err != nil && fault.From(err).Code == fault.NotAllowed {
			return nil, err
		}
		if err != nil || !g.followLines(&t) {
			g.gone = append(g.gone, name)
			continue
		}
		t.followed = true
		targets = append(targets, t)
	}
	hasSubject := g.req.Diff || givesNewText
	if g.req.Review != nil && !hasSubject && cannotBeReread(earlier, len(targets) > 0) {
		return nil, fault.New(fault.BadArg, "the run to follow reviewed text from a pipe or a command, which may have changed since").
			Hint("pipe it in or attach it again, or use `council ask --follow` to ask about that review")
	}
	return targets, nil
}

// followLines moves a target's range of lines to where that code is now. It reports false if the file ends before it.
func (g *gatherer) followLines(t *target) bool {
	name := g.displayPath(t.path)
	i := slices.IndexFunc(g.req.Earlier.Items, func(item Item) bool {
		return item.Kind == KindFile && item.Path == name && item.FirstLine == t.lines.first
	})
	if t.lines.first == 0 || t.isPipe || i < 0 {
		return true
	}
	data, err := g.statFile(t.path).head(config.MaxMaterialBytes)
	if err != nil {
		return true // addFile reports it
	}
	old := g.req.Earlier.Items[i]
	old.Text = strings.TrimSuffix(old.Text, "\n") + "\n"
	now := relocate(Excerpt{Item: old}, strings.ReplaceAll(fromUTF16(data), "\r\n", "\n"))
	if now.Text == "" {
		return false
	}
	// The range may have run past the file's end, or the budget may have cut it.
	unseen := max(t.lines.last-t.lines.first+1-strings.Count(old.Text, "\n"), 0)
	if old.Cut {
		now.Last = now.First + strings.Count(old.Text, "\n") - 1
	}
	t.lines = lineRange{now.First, now.Last + unseen}
	if g.movedTo == nil {
		g.movedTo = map[place]int{}
	}
	g.movedTo[placeOf(old)] = now.First
	return true
}

// isInIgnoredDir reports whether a file is under a directory that this run has found to be ignored.
func (g *gatherer) isInIgnoredDir(name string) bool {
	for i, c := range name {
		if c == '/' && g.ignored[name[:i+1]] {
			return true
		}
	}
	return false
}

// Stdin is the name of the note that standard input gives.
const Stdin = "stdin"

func (r Request) hasStdin() bool {
	return slices.ContainsFunc(r.Notes, func(note Note) bool { return note.Name == Stdin })
}

// cannotBeReread reports whether the earlier review's subject came from a pipe or a command.
func cannotBeReread(earlier Material, hasFiles bool) bool {
	return slices.ContainsFunc(earlier.Items, func(item Item) bool {
		if item.Kind == KindDiff {
			return !earlier.Sources.Piped || !hasFiles
		}
		return item.Path == Stdin || item.Kind == KindCommand && !hasFiles
	})
}

// storedBase finds the commit in the range that the manifest gives for --base.
var storedBase = text.Pattern(`^since .* \(([0-9a-f]+)\)$`)

// followDiff turns the diff on. It starts from the same commit as the earlier diff, so that a fix which has been committed since is seen.
func (g *gatherer) followDiff(ctx context.Context, earlier Material) {
	from, tip := earlier.Sources.From, earlier.Sources.Tip
	// A run that was stored without Sources has only the range in its manifest.
	stored := storedBase().ReplaceAllString(earlier.Manifest.Range, "$1")
	switch {
	case g.Repo == nil:
	case from != "" && g.Repo.HasTree(ctx, from) && (tip == "" || g.Repo.Resolves(ctx, tip)):
		g.req.Diff, g.followed = true, &earlier
	case from == "" && g.Repo.Resolves(ctx, stored):
		g.req.Diff, g.req.Range = true, stored
	case stored == uncommitted:
		g.req.Diff = true
	}
}

// followedSpan is the earlier diff's span as it is now.
func (g *gatherer) followedSpan(ctx context.Context) (span git.Span, err error) {
	span.From, g.Sources.Tip, g.Manifest.Range = g.followed.Sources.From, g.followed.Sources.Tip, g.followed.Manifest.Range
	if g.Sources.Tip != "" {
		span.To, err = g.Repo.Commit(ctx, g.Sources.Tip)
	}
	// The fix of a reviewed branch is usually still uncommitted.
	if head, _ := g.Repo.Head(ctx); g.Review != nil && span.To == head {
		span.To = git.WorkingTree
	}
	if span.To == git.WorkingTree {
		g.Manifest.Range = fmt.Sprintf("since the start of the run that this one follows (%.10s)", span.From)
	}
	return span, err
}

// filesToReread lists the earlier run's files. For a run that was stored without Sources, it takes them from the items.
func (g *gatherer) filesToReread(earlier Material) []string {
	if len(earlier.Sources.Files) > 0 {
		return earlier.Sources.Files
	}
	var files []string
	for i, item := range earlier.Items {
		if item.Kind == KindFile && !isPipe(item.Path) && i < len(earlier.Manifest.Files) && earlier.Manifest.Files[i].Reason == "" {
			files = append(files, item.Path)
		}
	}
	return files
}

// isPipe reports whether a path is one that a shell gives for <(command).
func isPipe(path string) bool {
	return strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/")
}

// addEarlier adds the rest of the earlier run's items: files that nobody named as they
// are now, and what cannot be read again as it was then.
func (g *gatherer) addEarlier(ctx context.Context) {
	for _, name := range g.gone {
		g.warn("%s is gone since the run that this one follows.", text.Code(name))
		if g.Review != nil {
			g.omit(attachment{kind: KindFile, path: name, origin: inDirectory}, Unreadable, "it is gone since the run that this one follows")
		}
	}
	for _, item := range g.req.Earlier.Items {
		p := attachment{kind: item.Kind, path: item.Path, cut: item.Cut, reason: "from the run that this one follows"}
		switch {
		case item.Kind == KindFile && slices.Contains(g.gone, item.Path) && g.whyWithheld(item.Path) == "":
			p.notes = []string{"This file no longer exists. The text is that of the earlier run."}
			g.addText(ctx, p, item.Text)
		case item.Kind == KindFile && !isPipe(item.Path):
			file := g.statFile(g.absolute(item.Path))
			if filepath.IsLocal(item.Path) && item.FirstLine == 0 && !g.isInIgnoredDir(item.Path) && g.whyNotOpenable(g.Root, file) == "" {
				p.maxBytes = max(g.bytesLeft/2, 1)
				g.addFile(ctx, p, file)
			}
		case item.Kind == KindDiff && (g.req.Diff || g.Review != nil): // replaced by this run's diff or subject
		case item.Kind != KindNote && !g.isFirst(p): // attached again in this run
		case g.Review != nil && item.Path == Stdin && !g.Review.OfChange: // the earlier review's subject
		case item.Kind == KindDiff && g.whyWithheld(item.Path) != "": // that run may have had --no-redact
			g.omit(p, g.whyWithheld(item.Path), "")
		default:
			p.notes = []string{"This is from the earlier run, and may be out of date."}
			g.addText(ctx, p, item.Text)
		}
	}
}
