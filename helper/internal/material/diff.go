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
	"claude-council/helper/internal/text"
)

// addDiff attaches one item for each changed file. Without a range, new files count as changes.
func (g *gatherer) addDiff(ctx context.Context, revisions string) (err error) {
	if g.Repo == nil {
		return fault.New(fault.NotARepo, "--diff needs a git repository, and %s is not in one", g.Dir).
			Hint("run it in the project, or attach files with --file")
	}
	g.Manifest.Range = cmp.Or(revisions, "uncommitted")
	uncommitted := revisions == ""
	if uncommitted {
		if revisions, err = g.Repo.Head(ctx); err != nil {
			return err
		}
	} else if !g.Repo.Resolves(ctx, revisions) {
		return fault.New(fault.BadArg, "git does not know the range %q", revisions).
			Hint("give a commit or a range, such as HEAD~3 or main...HEAD")
	}
	diff, err := g.Repo.Diff(ctx, revisions)
	if err != nil {
		return err
	}
	for _, patch := range splitByFile(diff) {
		g.addPatch(patch)
	}
	var untracked []string
	if uncommitted {
		if untracked, err = g.Repo.Untracked(ctx); err != nil {
			return err
		}
	}
	for _, rel := range untracked {
		g.addUntracked(rel)
	}
	if diff == "" && len(untracked) == 0 {
		g.warn("The diff (%s) is empty.", text.Code(g.Manifest.Range))
	}
	return nil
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

func (g *gatherer) addPatch(patch string) {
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
		g.omit(p, Binary, "")
	case len(patch) > g.readLimit():
		g.omit(p, Budget, "")
	default:
		g.first(p)
		g.addBytes(p, []byte(strings.ReplaceAll(patch, "\uFEFF", "")))
	}
}

// addUntracked shows a new file as the diff that adding it would give.
func (g *gatherer) addUntracked(rel string) {
	p, file := piece{kind: KindDiff, path: rel}, filepath.Join(g.Root, rel)
	if isInternal(rel) {
		return
	}
	if part := vendoredPart(rel); strings.HasSuffix(part, "/") {
		if p.path = part; g.first(p) {
			g.omit(p, Vendored, "")
		}
		return
	}
	if link, err := os.Readlink(file); err == nil {
		g.addText(p, newFilePatch(rel, "120000", link))
	} else if cause := g.obstacle(g.Root, file); cause != "" {
		g.omit(p, cause, "")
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
