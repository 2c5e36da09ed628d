package material

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

var (
	vendoredFolders = []string{"vendor", "node_modules", "third_party", "bower_components", "site-packages", ".venv", "venv", "__pycache__"}
	generatedFiles  = []string{"package-lock.json", "pnpm-lock.yaml", "go.sum", "*.lock", "*.min.js", "*.min.css", "*.js.map"}
)

// isInternal holds for git's own files and the council's, which are never material.
func isInternal(rel string) bool { return inFolder(rel, ".git", ".council") }

// vendoredPart returns the vendored directory that rel is in, or rel if it is generated, or "".
func vendoredPart(rel string) string {
	parts := strings.Split(rel, "/")
	if i := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return slices.Contains(vendoredFolders, part) }); i >= 0 {
		return path.Join(parts[:i+1]...) + "/"
	}
	if text.MatchesAny(generatedFiles, path.Base(rel)) {
		return rel
	}
	return ""
}

// listing is a directory's content, as paths under it with slashes. A directory's path ends in one.
type listing struct{ files, ignored []string }

// mostListed is how many files of a directory may miss the budget before the rest are only counted.
const mostListed = 1000

func (g *gatherer) addDir(ctx context.Context, dir string) error {
	found, err := g.list(ctx, dir)
	if err != nil {
		return err
	}
	items, overBudget := len(g.Items), g.overBudget
	for i, rel := range found.files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if g.overBudget-overBudget == mostListed {
			rest := len(found.files) - i
			g.omit(g.under(dir, "./"), Budget, text.Count(rest, "more file"))
			g.overBudget += rest - 1
			break
		}
		g.addFound(dir, rel)
	}
	for _, rel := range found.ignored {
		if !isInternal(rel) {
			g.leaveOut(g.under(dir, rel), Ignored, "")
		}
	}
	name := g.under(dir, "./").path
	inDir := func(item Item) bool { return name == "./" || strings.HasPrefix(item.Path, name) }
	if len(g.Items) == items && !slices.ContainsFunc(g.Items, inDir) {
		g.warn("Nothing in %s was attached.", text.Code(name))
	}
	return nil
}

// under is the piece for an entry of dir's listing.
func (g *gatherer) under(dir, rel string) piece {
	p := piece{kind: KindFile, path: g.display(filepath.Join(dir, rel))}
	if strings.HasSuffix(rel, "/") {
		p.path += "/"
	}
	return p
}

func (g *gatherer) leaveOut(p piece, cause Cause, detail string) {
	if g.first(p) {
		g.omit(p, cause, detail)
	}
}

func (g *gatherer) addFound(dir, rel string) {
	if isInternal(rel) {
		return
	}
	if part := vendoredPart(rel); part != "" {
		g.leaveOut(g.under(dir, part), Vendored, "")
		return
	}
	file := g.look(filepath.Join(dir, rel))
	if file.gone {
		return // deleted, but still in git's index
	}
	if cause := g.obstacle(dir, file); cause == "" {
		g.addFile(g.under(dir, rel), file)
	} else if _, err := os.Lstat(filepath.Join(file.path, ".git")); err == nil {
		g.leaveOut(g.under(dir, rel+"/"), Vendored, "a repository of its own")
	} else if cause == Unreadable {
		g.leaveOut(g.under(dir, rel), cause, "not a file that can be opened")
	} else {
		g.leaveOut(g.under(dir, rel), cause, "")
	}
}

// obstacle says why a file that the user did not name, found under dir, must not be opened.
func (g *gatherer) obstacle(dir string, file source) Cause {
	if file.resolved == "" {
		return Unreadable
	}
	if file.resolved != file.path {
		rel, inProject := config.Within(g.Root, file.resolved)
		if _, inDir := config.Within(dir, file.resolved); !inProject && !inDir || inProject && isInternal(rel) {
			return Outside
		}
	}
	if !file.regular {
		return Unreadable
	}
	return ""
}

// list asks git inside a repository, and reads the .gitignore files itself elsewhere.
func (g *gatherer) list(ctx context.Context, dir string) (found listing, err error) {
	repo, ok := git.Find(dir, g.Env.List)
	if !ok {
		return walk(ctx, dir)
	}
	rel, _ := config.Within(repo.Root, dir)
	rel = filepath.ToSlash(rel)
	if found.files, err = repo.Files(ctx, rel); err != nil {
		return found, err
	}
	if len(found.files) == 0 && repo.Ignores(ctx, rel) {
		// The user named a directory that git ignores whole, and so means it.
		return walk(ctx, dir)
	}
	found.ignored, err = repo.Ignored(ctx, rel)
	for _, paths := range [][]string{found.files, found.ignored} {
		for i := range paths {
			paths[i] = cmp.Or(strings.TrimPrefix(paths[i], rel+"/"), "./")
		}
	}
	return found, err
}

func walk(ctx context.Context, dir string) (found listing, err error) {
	// Without a root, the matcher reads no settings of git's and starts no process.
	ignore := gitignore.New("")
	err = fs.WalkDir(os.DirFS(dir), ".", func(rel string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			found.files = append(found.files, rel+"/")
		case !entry.IsDir() && ignore.Match(rel):
			found.ignored = append(found.ignored, rel)
		case !entry.IsDir():
			found.files = append(found.files, rel)
		case rel != "." && ignore.Match(rel+"/"):
			found.ignored = append(found.ignored, rel+"/")
			return fs.SkipDir
		case isInternal(rel) || vendoredPart(rel+"/") != "":
			found.files = append(found.files, rel+"/")
			return fs.SkipDir
		default:
			ignore.AddFromFile(filepath.Join(dir, rel, ".gitignore"), strings.TrimSuffix(strings.TrimPrefix(rel+"/", "./"), "/"))
		}
		return nil
	})
	return found, err
}
