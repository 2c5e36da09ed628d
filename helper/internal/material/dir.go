package material

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// dirListing is a directory's content, as paths under it with slashes. A directory's path ends in one.
type dirListing struct{ files, ignored []string }

// How many files of a directory may miss the budget before the rest are only counted. A review has to account for more.
const (
	maxListedOverBudget = 20
	maxListedInReview   = 1000
)

// addDir attaches the files of a directory, or those that its pattern matches, and lists what git ignores there.
func (g *gatherer) addDir(ctx context.Context, t target) error {
	found, err := g.list(ctx, t.path, t.pattern)
	if err != nil {
		return err
	}
	unopened := slice.Filter(slices.Concat(found.ignored, found.files), func(rel string) bool {
		return strings.HasSuffix(rel, "/") && !filetype.IsInternal(rel) && !strings.HasSuffix("/"+rel, "/.council/")
	})
	for _, rel := range found.ignored {
		g.ignored[g.dirEntry(t.path, rel).path] = true
	}
	if t.pattern != "" {
		found = dirListing{files: t.pattern.filter(found.files), ignored: t.pattern.filter(found.ignored)}
	}
	paths := slice.Map(found.files, func(rel string) string { return g.dirEntry(t.path, rel).path })
	g.loadFilters(ctx, paths...)
	items, overBudget, mostListed := len(g.Items), g.overBudget, maxListedInReview
	if g.Review == nil {
		found.files, mostListed = g.mostRelevantFirst(t.path, found.files), maxListedOverBudget
	}
	for i, rel := range found.files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if g.overBudget-overBudget == mostListed {
			g.omitRest(ctx, t, found.files[i:])
			break
		}
		g.addDirEntry(ctx, t, rel)
	}
	for _, rel := range found.ignored {
		if !filetype.IsInternal(rel) && !strings.HasSuffix("/"+rel, "/.council/") {
			g.omitOnce(g.dirEntry(t.path, rel), Ignored, "")
		}
	}
	name := g.dirEntry(t.path, "./").path
	isAttached := func(item Item) bool {
		if t.pattern != "" {
			return slices.Contains(paths, item.Path)
		}
		return name == "./" || strings.HasPrefix(item.Path, name)
	}
	switch {
	case len(g.Items) > items || slices.ContainsFunc(g.Items, isAttached):
	case t.pattern != "" && !t.followed:
		ignored := slice.Map(found.ignored, func(rel string) string { return g.dirEntry(t.path, rel).path })
		return g.whyNothingMatched(t, append(paths, ignored...), unopened)
	default:
		g.warn("Nothing in %s was attached.", text.Code(name+string(t.pattern)))
	}
	return nil
}

// omitRest counts the files for which there is no budget. Those that would be left out in any case keep their own cause.
func (g *gatherer) omitRest(ctx context.Context, t target, files []string) {
	rest := 0
	for _, rel := range files {
		if filetype.IsInternal(rel) || filetype.VendoredPart(rel) != "" {
			g.addDirEntry(ctx, t, rel)
		} else {
			rest++
		}
	}
	if rest > 0 {
		g.omit(g.dirEntry(t.path, "./"), Budget, text.Count(rest, "more file"))
		g.overBudget += rest - 1
	}
}

// mostRelevantFirst orders a directory's files for the question, unless all of them fit.
func (g *gatherer) mostRelevantFirst(dir string, names []string) []string {
	const mostPerFile, mostRead = 64 << 10, 12 << 20
	stat := func(rel string) (file diskFile) {
		if !filetype.IsInternalOrVendored(rel) && !filetype.IsMedia(rel) {
			file = g.statFile(filepath.Join(dir, rel))
		}
		return file
	}
	size := int64(0)
	for i := 0; i < len(names) && size <= int64(g.bytesLeft); i++ {
		size += stat(names[i]).size
	}
	if size <= int64(g.bytesLeft) {
		return names
	}
	read, score := 0, map[string]float64{}
	for i, relevance := range codebase.Relevance(g.req.Question, names, func(i int) string {
		if read > mostRead {
			return ""
		}
		file := stat(names[i])
		if g.whyNotOpenable(dir, file) != "" || g.whyWithheld(g.dirEntry(dir, names[i]).path) != "" {
			return ""
		}
		head, _ := file.head(mostPerFile) // addFile reports a failure
		read += len(head)
		return string(head)
	}) {
		score[names[i]] = relevance
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(score[b], score[a]) })
	return names
}

// dirEntry is the attachment for an entry of dir's listing.
func (g *gatherer) dirEntry(dir, rel string) attachment {
	p := attachment{kind: KindFile, path: g.displayPath(filepath.Join(dir, rel)), origin: inDirectory}
	if strings.HasSuffix(rel, "/") {
		p.path += "/"
	}
	return p
}

// addDirEntry attaches one file of a directory, or records why it is left out.
func (g *gatherer) addDirEntry(ctx context.Context, t target, rel string) {
	dir := t.path
	p := g.dirEntry(dir, rel)
	p.matched = t.pattern.matchesItself(rel)
	if filetype.IsInternal(rel) || g.omitIfExcluded(p) {
		return
	}
	if part := filetype.VendoredPart(rel); part != "" {
		g.omitOnce(g.dirEntry(dir, part), Vendored, "")
		return
	}
	file := g.statFile(filepath.Join(dir, rel))
	if file.gone {
		return // deleted, but still in git's index
	}
	switch cause := g.whyNotOpenable(dir, file); {
	case cause == "" && g.isReport(file):
		g.omitOnce(p, Report, "")
	case cause == "":
		g.addFile(ctx, p, file)
	case git.IsRoot(file.path):
		g.omitOnce(g.dirEntry(dir, strings.TrimSuffix(rel, "/")+"/"), Nested, "")
	case cause == Unreadable:
		g.omitOnce(p, cause, "not a file that can be opened")
	default:
		g.omitOnce(p, cause, "")
	}
}

// whyNotOpenable says why a file that the user did not name, found under dir, must not be opened. It returns "" if it may be.
func (g *gatherer) whyNotOpenable(dir string, file diskFile) Cause {
	if file.resolved == "" {
		return Unreadable
	}
	if file.resolved != file.path {
		rel, inProject := config.Within(g.Root, file.resolved)
		if _, inDir := config.Within(dir, file.resolved); !inProject && !inDir || inProject && filetype.IsInternal(rel) {
			return Outside
		}
	}
	switch {
	case file.mode.IsRegular():
		return ""
	case file.mode.IsDir():
		return Unreadable
	default:
		return Device
	}
}

// list lists the files under dir. It asks git inside a repository, and reads the .gitignore files itself elsewhere.
func (g *gatherer) list(ctx context.Context, dir string, wanted pattern) (found dirListing, err error) {
	repo, ok := git.Find(dir, g.Env.List)
	if !ok {
		return walk(ctx, dir, wanted)
	}
	rel, _ := config.Within(repo.Root, dir)
	rel = filepath.ToSlash(rel)
	if found.files, err = repo.Files(ctx, rel); err != nil {
		return found, err
	}
	if len(found.files) == 0 && repo.Ignores(ctx, rel) {
		// The user named a directory that git ignores whole, and so means it.
		return walk(ctx, dir, wanted)
	}
	found.ignored, err = repo.Ignored(ctx, rel)
	for _, paths := range [][]string{found.files, found.ignored} {
		for i := range paths {
			paths[i] = cmp.Or(strings.TrimPrefix(paths[i], rel+"/"), "./")
		}
	}
	return found, err
}

// walk lists a directory without git. It does not enter directories that are ignored, internal, vendored or not wanted.
func walk(ctx context.Context, dir string, wanted pattern) (found dirListing, err error) {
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
		case rel != "." && !wanted.mayReach(rel):
			return fs.SkipDir
		case rel != "." && ignore.Match(rel+"/"):
			found.ignored = append(found.ignored, rel+"/")
			return fs.SkipDir
		case filetype.IsInternal(rel) || filetype.VendoredPart(rel+"/") != "":
			found.files = append(found.files, rel+"/")
			return fs.SkipDir
		default:
			ignore.AddFromFile(filepath.Join(dir, rel, ".gitignore"), strings.TrimSuffix(strings.TrimPrefix(rel+"/", "./"), "/"))
		}
		return nil
	})
	return found, err
}
