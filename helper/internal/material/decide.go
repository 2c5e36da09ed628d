package material

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/text"
)

// The caps on a decision's material, which a dozen calls will each be shown. Sizes are in bytes.
const (
	cappedFiles     = 20
	cappedFileBytes = 30000
	cappedBytes     = 160000
)

// Cap holds a request to a decision's caps, unless the user has set a larger budget.
func (r *Request) Cap() {
	if r.Budget <= cappedBytes {
		r.Budget, r.capped = cmp.Or(r.Budget, cappedBytes), true
	}
}

// room is how many bytes a piece may have.
func (g *gatherer) room(p piece) int {
	switch {
	case !g.capped || p.kind == KindNote:
		return g.left
	case g.files() >= cappedFiles:
		return 0
	default:
		return min(g.left, cappedFileBytes)
	}
}

func (g *gatherer) files() (n int) {
	for _, item := range g.Items {
		if item.Kind != KindNote {
			n++
		}
	}
	return n
}

// Related asks for the files that bear on a question, though nobody attached them.
type Related struct {
	// Question brings in the files that it names.
	Question string
	// Files is the number up to which others are added: definitions of what
	// the question names, notes for agents, tests and settings.
	Files int
	// Settings adds the project's settings even if nothing else is attached.
	Settings bool
	// Neighbours fills what room is left with files from beside those that are attached.
	Neighbours bool
}

const relatedDeadline = 5 * time.Second

var (
	agentNotes    = []string{"AGENTS.md", "CLAUDE.md"}
	settingsFiles = []string{"go.mod", "package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "pom.xml",
		"build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "CMakeLists.txt", "tsconfig.json"}

	testMark      = text.Pattern(`^test_|[._-](?:test|spec)s?$|(?:Test|Spec)s?$`)
	generatedMark = text.Pattern(`(?im)^\W*(?:code generated\b.*\bdo not edit|@generated\b|(?:this (?:file|code) (?:is|was) )?auto(?:matically )?-?generated\b)`)
)

// finder picks related files from a project's listing.
type finder struct {
	*gatherer
	project []string
	most    int
}

// addRelated goes from the surest to the least sure, until there are enough files.
func (g *gatherer) addRelated(ctx context.Context, want Related) {
	if want == (Related{}) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, relatedDeadline)
	defer cancel()
	names, symbols := mentions(want.Question)
	f := finder{g, g.projectFiles(ctx, names), cappedFiles}
	for _, name := range names {
		if matches := g.filesCalled(name, f.project); len(matches) == 1 {
			f.add(matches[0], "named in the question", true)
		}
	}
	f.most = want.Files
	for _, symbol := range symbols {
		if g.Repo == nil || f.full() {
			break
		}
		if matches := slices.DeleteFunc(g.Repo.Grep(ctx, definitionOf(symbol)), isForeign); len(matches) == 1 {
			f.add(matches[0], "defines "+symbol, true)
		}
	}
	f.addCompanions(want)
}

// projectFiles lists a repository. Any other directory may be a home, so only its top and the names given are looked at.
func (g *gatherer) projectFiles(ctx context.Context, names []string) []string {
	if g.Repo != nil {
		found, _ := g.list(ctx, g.Root)
		return slices.DeleteFunc(found.files, isForeign)
	}
	var files []string
	for _, name := range slices.Concat(names, agentNotes, settingsFiles) {
		if name = path.Clean(filepath.ToSlash(name)); filepath.IsLocal(name) && !isForeign(name) && !slices.Contains(files, name) {
			if _, err := os.Lstat(filepath.Join(g.Root, name)); err == nil {
				files = append(files, name)
			}
		}
	}
	return files
}

// addCompanions adds what goes with the files that are attached so far.
func (f finder) addCompanions(want Related) {
	var anchors []string
	for _, item := range f.Items {
		if (item.Kind == KindFile || item.Kind == KindDiff) && slices.Contains(f.project, item.Path) {
			anchors = append(anchors, item.Path)
		}
	}
	for _, anchor := range append([]string{"."}, anchors...) {
		f.add(f.nearest(anchor, agentNotes), "notes for agents", true)
	}
	for _, anchor := range anchors {
		f.add(f.testOf(anchor), "tests "+anchor, false)
	}
	if want.Settings {
		f.add(f.nearest(".", settingsFiles), "project settings", false)
	}
	for _, anchor := range anchors {
		f.add(f.nearest(anchor, settingsFiles), "project settings", false)
	}
	if want.Neighbours {
		f.addNeighbours(anchors)
	}
}

func (f finder) addNeighbours(anchors []string) {
	f.add(f.nearest(".", []string{"README.md"}), "describes the project", false)
	for _, anchor := range anchors {
		for _, rel := range f.project {
			if path.Dir(rel) == path.Dir(anchor) && path.Ext(rel) == path.Ext(anchor) {
				f.add(rel, "beside "+anchor, false)
			}
		}
	}
}

// nearest finds the first of the names in a file's directory or above it, or returns "".
func (f finder) nearest(file string, names []string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		for _, name := range names {
			if rel := path.Join(dir, name); slices.Contains(f.project, rel) {
				return rel
			}
		}
		if dir == "." {
			return ""
		}
	}
}

// testOf finds a file's test by its name: the one beside it, or else the only one in the project.
func (f finder) testOf(file string) string {
	stem := func(rel string) string { return strings.TrimSuffix(path.Base(rel), path.Ext(rel)) }
	var tests []string
	for _, rel := range f.project {
		if name := stem(rel); path.Ext(rel) == path.Ext(file) && name != stem(file) && strings.Contains(name, stem(file)) &&
			testMark().ReplaceAllString(name, "") == stem(file) {
			if path.Dir(rel) == path.Dir(file) {
				return rel
			}
			tests = append(tests, rel)
		}
	}
	if len(tests) != 1 {
		return ""
	}
	return tests[0]
}

func (f finder) full() bool { return f.files() >= f.most }

// add attaches a file if it is plain, written by hand and inside the project.
// A vital one is cut to fit; another is passed over without a word.
func (f finder) add(rel, reason string, vital bool) {
	if rel == "" || f.full() {
		return
	}
	p, file := piece{kind: KindFile, path: rel, reason: reason, named: vital}, f.look(filepath.Join(f.Root, rel))
	if f.obstacle(f.Root, file) != "" || file.size == 0 || !vital && file.size > int64(f.room(p)) {
		return
	}
	if data, ok := f.read(p, file); ok && generatedMark().Match(data[:min(len(data), 1000)]) {
		f.omit(p, Vendored, "")
	} else if ok {
		f.addBytes(p, data)
	}
}
