package material

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// addDiff attaches one item for each changed file. Unless the user gave a range, new files count as changes.
func (g *gatherer) addDiff(ctx context.Context, req Request) error {
	span, err := g.spanOf(ctx, req)
	if err != nil {
		return err
	}
	diff, err := g.Repo.Diff(ctx, span)
	if err != nil {
		return err
	}
	var untracked []string
	if req.Range == "" {
		if untracked, err = g.Repo.Untracked(ctx); err != nil {
			return err
		}
	}
	omitted := len(g.Manifest.Omitted)
	for _, patch := range splitByFile(diff) {
		g.addPatch(patch, func(p piece, file *gitdiff.File) { g.addSupposedBinary(ctx, span, p, file, patch) })
	}
	for _, rel := range untracked {
		g.addUntracked(rel)
	}
	g.noteChange(omitted)
	if diff == "" && len(untracked) == 0 && req.Review == nil {
		g.warn("The diff (%s) is empty.", text.Code(g.Manifest.Range))
	}
	return g.indexRepository(ctx, span)
}

// spanOf finds the ends of the diff, and names them in the manifest.
func (g *gatherer) spanOf(ctx context.Context, req Request) (span git.Span, err error) {
	switch {
	case g.Repo == nil:
		return span, fault.New(fault.NotARepo, "a diff needs a git repository, and %s is not in one", g.Dir).
			Hint("run it in the project, or attach files with --file")
	case req.Review != nil && req.Review.Base != "":
		return g.sinceBase(ctx, req.Review.Base)
	case req.Range == "":
		g.Manifest.Range = "uncommitted"
		span.From, err = g.Repo.Head(ctx)
		return span, err
	case !g.Repo.Resolves(ctx, req.Range):
		return span, fault.New(fault.BadArg, "git does not know the range %q", req.Range).
			Hint("give a commit or a range, such as HEAD~3 or main...HEAD")
	default:
		g.Manifest.Range = req.Range
		return g.Repo.SpanOf(ctx, req.Range)
	}
}

func (g *gatherer) sinceBase(ctx context.Context, base string) (span git.Span, err error) {
	if strings.Contains(base, "..") || strings.HasSuffix(base, "^!") {
		return span, fault.New(fault.BadArg, "--base takes a branch, and %q is a range", base).Hint("give a range to --diff")
	}
	if !g.Repo.Resolves(ctx, base) {
		unknown := fault.New(fault.BadArg, "git does not know the branch %q", base)
		if g.Repo.Resolves(ctx, "origin/"+base) {
			return span, unknown.Hint("did you mean --base origin/%s?", base)
		}
		return span, unknown.Hint("`git branch --all` lists the branches; in CI, check out with fetch-depth: 0")
	}
	if span.From, err = g.Repo.MergeBase(ctx, base, "HEAD"); err == nil {
		g.Manifest.Range = fmt.Sprintf("since %s (%.10s)", base, span.From)
	}
	return span, err
}

// splitByFile is safe because every line of content in a diff starts with a sign or a space.
func splitByFile(diff string) []string {
	var patches []string
	for diff != "" {
		end := strings.Index(diff, "\ndiff --git ") + 1
		if end == 0 {
			end = len(diff)
		}
		patches, diff = append(patches, diff[:end]), diff[end:]
	}
	return patches
}

// addPatch attaches one file's patch, or hands it to binary if it has no text.
func (g *gatherer) addPatch(patch string, binary func(piece, *gitdiff.File)) {
	header, _, _ := strings.Cut(patch, "\n@@ ")
	files, _, err := gitdiff.Parse(strings.NewReader(header + "\n"))
	if err != nil || len(files) != 1 {
		// Without its name, nothing says that it is no secret file.
		name, _, _ := strings.Cut(header, "\n")
		g.omit(piece{path: text.Line(name)}, Unreadable, "")
		return
	}
	file := files[0]
	p := piece{kind: KindDiff, path: cmp.Or(file.NewName, file.OldName)}
	switch {
	case isInternal(p.path):
	case g.isSecret(file.OldName, file.NewName):
		g.omit(p, Secret, "")
	case file.IsBinary:
		binary(p, file)
	case len(patch) > g.readLimit():
		g.omit(p, Budget, "")
	default:
		g.first(p)
		g.addBytes(p, []byte(strings.ReplaceAll(patch, "\uFEFF", "")))
	}
}

// addUntracked shows a new file as the diff that adding it would give.
func (g *gatherer) addUntracked(rel string) {
	p, file := piece{kind: KindDiff, path: rel}, g.look(filepath.Join(g.Root, rel))
	if isInternal(rel) {
		return
	}
	if part := vendoredPart(rel); strings.HasSuffix(part, "/") {
		if p.path = part; g.first(p) {
			g.omit(p, Vendored, "")
		}
		return
	}
	if strings.HasSuffix(rel, "/") {
		g.omit(p, Nested, "")
	} else if link, err := os.Readlink(file.path); err == nil {
		g.addText(p, newFilePatch(rel, "120000", link))
	} else if cause := g.obstacle(g.Root, file); cause != "" {
		g.omit(p, cause, "")
	} else if !g.isSecret(rel) && startsBinary(file) {
		// Asked first, since a large image must not count as text that was dropped for size.
		g.omit(p, Binary, "")
	} else if data, ok := g.read(p, file); ok {
		if content, ok := g.decode(p, data); ok {
			g.addText(p, newFilePatch(rel, "100644", content))
		}
	}
}

func newFilePatch(path, mode, content string) string {
	var added strings.Builder
	lines := 0
	for line := range strings.Lines(content) {
		added.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
		lines++
	}
	path = text.Line(path)
	patch := fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode %s\n", path, mode)
	if lines > 0 {
		patch += fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n%s", path, lines, added.String())
	}
	return patch
}
