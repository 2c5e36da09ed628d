package material

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/slice"
)

// Project reads the files that nobody attached. Since nobody asked for them, it withholds a file if any source says so:
// the material's own omissions, the start of the change, its end, HEAD or the disk, whether that source is trusted or not.
type Project struct {
	// Scope must have a Redactor: --no-redact covers only what the user chose to send.
	Scope
	// Exclude holds the patterns of --exclude.
	Exclude []string
	// Private are files and directories that git used to ignore.
	Private []string
	// Barred returns the lists of patterns that the settings of a directory keep from the run's seats. Besides those on
	// disk, it reads the texts that its settings file has in commits. The path is absolute.
	Barred func(dir string, committed []string) [][]string
	// OfSnapshots is set if the ends of the change are the stop gate's commits, whose messages say nothing.
	OfSnapshots bool
	// Base, if set, is the only revision that has a say: that of a pull request, which must not hide the project from its judges.
	Base string
}

// Open returns the project as some material shows it: at the end of the change under review, or else on disk.
func (p Project) Open(ctx context.Context, m Material) (*codebase.View, error) {
	g, err := p.newGuard(ctx, m)
	if err != nil {
		return nil, err
	}
	view := g.view
	paths := slice.Map(m.Items, func(item Item) string { return item.Path })
	if m.Review == nil {
		paths = append(paths, slice.Map(m.Background, func(e Excerpt) string { return e.Path })...)
	}
	view.Prefer(paths)
	return view, nil
}

func (m Material) tree() string {
	if m.Review == nil {
		return git.WorkingTree
	}
	return m.Review.Tree
}

// guard says which of a project's files may be read, and redacts them. It is not safe for concurrent use.
type guard struct {
	Project
	gatherer *gatherer
	policy   codebase.Policy
	// view is the project as the material shows it.
	view *codebase.View
	// failure is set if a file was refused because prepare failed.
	failure error
	// prepare fills in all that follows, once.
	prepare func() error
	head    string
	// revisions has the keys of the ends of a git.Span.
	revisions map[string]revision
	// leftOut has files, and directories with a slash at their end.
	leftOut map[string]Cause
	// barred and redactors are caches, by directory. An entry includes what the directories above it say.
	barred    map[string][]*gatherer
	redactors map[string]*redact.Redactor
}

func (p Project) newGuard(ctx context.Context, m Material) (*guard, error) {
	g, err := p.newLazyGuard(ctx, m)
	if err != nil {
		return nil, err
	}
	return g, g.prepare()
}

// newLazyGuard only lists the material's own revision. It reads what is private when it is first asked about a file.
func (p Project) newLazyGuard(ctx context.Context, m Material) (g *guard, err error) {
	if p.Repo == nil {
		return nil, errors.New("it is not a git repository")
	}
	g = &guard{
		Project: p, gatherer: newGatherer(p.Scope, Request{Exclude: p.Exclude}),
		revisions: map[string]revision{}, leftOut: map[string]Cause{}, barred: map[string][]*gatherer{}, redactors: map[string]*redact.Redactor{},
	}
	g.policy = codebase.Policy{
		Refuse: func(name string) string {
			if g.failure = g.prepare(); g.failure != nil {
				return reasons[Unreadable]
			}
			cause := g.whyRefused(ctx, name)
			return cmp.Or(reasons[cause], string(cause)) // not every cause has a fixed reason
		},
		Redact: func(name, content string) string {
			g.gatherer.Redactor = g.redactorIn(path.Dir(name))
			clean, _ := g.gatherer.sanitize(ctx, attachment{kind: KindFile, path: name}, content)
			return strings.ReplaceAll(clean, "\x00", "<U+0000>")
		},
	}
	g.prepare = sync.OnceValue(func() error { return g.readWhatIsPrivate(ctx, m) })
	g.view, err = codebase.Open(ctx, *g.Repo, m.tree(), g.policy)
	return g, err
}

func (g *guard) readWhatIsPrivate(ctx context.Context, m Material) error {
	if err := g.gatherer.readExclusions(); err != nil {
		return err
	}
	if err := g.readRevisions(ctx, m); err != nil {
		return err
	}
	// Asking about all files at once saves a git process for each.
	g.gatherer.loadFilters(ctx, g.view.Paths()...)
	for _, name := range g.Private {
		g.leftOut[name] = Ignored
	}
	for _, o := range m.Manifest.Omitted {
		// A summary only saves room, as does a question's budget, and what is not text is never read. What a merge brings is no secret.
		if o.Cause != Summarised && o.Cause != Merged && o.Cause != Binary && (o.Cause != Budget || m.Review != nil) {
			g.leftOut[o.Path] = o.Cause
		}
	}
	if m.tree() != git.WorkingTree && !g.OfSnapshots {
		return nil
	}
	hidden, err := g.Repo.HiddenEdits(ctx)
	for _, name := range hidden {
		g.leftOut[name] = Hidden
	}
	return err
}

func (g *guard) readRevisions(ctx context.Context, m Material) (err error) {
	if g.head, err = g.Repo.Head(ctx); err != nil {
		return err
	}
	ends := []string{git.WorkingTree, g.head, m.Sources.From, m.Sources.Rules, m.tree()}
	if m.LookUps != nil {
		ends = append(ends, m.LookUps.Head)
	}
	// Most paths are in every revision, and telling a secret file's name is slow.
	known := map[string]bool{}
	isRead := func(name string) bool {
		if _, ok := known[name]; !ok {
			known[name] = isPolicyFile(name)
		}
		return known[name]
	}
	for _, end := range slices.Compact(slices.Sorted(slices.Values(ends))) {
		view := g.view
		if end != m.tree() {
			if view, err = codebase.Open(ctx, *g.Repo, end, g.policy); err != nil {
				return err
			}
		}
		texts, err := view.Raw(ctx, isRead)
		if err != nil {
			return err
		}
		if g.revisions[end] = newRevision(view, texts); end == g.head && m.Sources.Piped {
			// HEAD may already hold the patch.
			before := map[string]string{}
			for _, item := range m.Items {
				if item.Kind != KindDiff || !isPolicyFile(item.Path) {
					continue
				}
				if old, ok := textBefore(item, texts[item.Path]); ok {
					before[item.Path] = old
				}
			}
			g.revisions["before the patch"] = newRevision(view, before)
		}
	}
	return nil
}

// withoutPrivateCommits drops the messages of the commits that change only files that may not be read.
func (g *guard) withoutPrivateCommits(ctx context.Context, messages []codebase.Message) []codebase.Message {
	changed, err := g.Repo.ChangedIn(ctx, slice.Map(messages, func(m codebase.Message) string { return m.Commit }))
	isShown := func(name string) bool {
		return !slices.Contains([]Cause{Secret, Denied, Excluded}, g.whyRefused(ctx, name))
	}
	return slice.Filter(messages, func(m codebase.Message) bool {
		return err == nil && (len(changed[m.Commit]) == 0 || slices.ContainsFunc(changed[m.Commit], isShown))
	})
}

// deciding are the revisions whose own files can keep a path from being read.
func (g *guard) deciding() map[string]revision {
	if g.Base != "" {
		return map[string]revision{g.Base: g.revisions[g.Base]}
	}
	return g.revisions
}

// whyRefused says why a file may not be read, or returns "".
func (g *guard) whyRefused(ctx context.Context, name string) Cause {
	g.gatherer.loadFilters(ctx, name)
	cause := cmp.Or(g.gatherer.whyWithheld(name), g.leftOut[name])
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		cause = cmp.Or(cause, g.leftOut[dir+"/"])
	}
	var private []Cause
	for _, r := range g.deciding() {
		private = append(private, r.whyPrivate(name))
	}
	switch cause = cmp.Or(cause, slices.Max(private)); {
	case cause != "":
		return cause
	case slices.ContainsFunc(g.barredIn(path.Dir(name)), func(e *gatherer) bool { return e.excludedPart(name) != "" }):
		return Excluded
	case strings.Contains("/"+name, "/.council/"), mayBeReport(name) && g.gatherer.isReport(diskFile{path: g.absolute(name)}):
		return Report
	default:
		return ""
	}
}

// mayBeReport spares source files the search for a report's hash. HTML is both code and a format of reports.
func mayBeReport(name string) bool {
	return !filetype.IsCode(name) || slices.Contains([]string{".html", ".htm"}, strings.ToLower(path.Ext(name)))
}

// barredIn returns the exclusions that settings files make in a directory. They stay apart, so that none can negate another.
func (g *guard) barredIn(dir string) []*gatherer {
	barred, known := g.barred[dir]
	if known {
		return barred
	}
	if dir != "." {
		barred = slices.Clone(g.barredIn(path.Dir(dir)))
	}
	var committed []string
	for _, r := range g.deciding() {
		committed = slices.AppendSeq(committed, maps.Values(r.settings[dir]))
	}
	there := *g.Config
	there.Dir = g.absolute(dir)
	for _, patterns := range g.Barred(there.Dir, committed) {
		e := &gatherer{Scope: Scope{Config: &there}, req: Request{Exclude: patterns}}
		_ = e.readExclusions() // the patterns that are right still apply
		barred = append(barred, e)
	}
	g.barred[dir] = barred
	return barred
}

func (g *guard) barsEverything() bool {
	return slices.ContainsFunc(g.barredIn("."), func(e *gatherer) bool { return slices.Equal(e.req.Exclude, []string{"*"}) })
}

// redactorIn returns a redactor that knows the values in the secret files of a directory, and of those above it.
func (g *guard) redactorIn(dir string) *redact.Redactor {
	if g.redactors[dir] != nil {
		return g.redactors[dir]
	}
	redactor := g.Redactor
	if dir != "." {
		redactor = g.redactorIn(path.Dir(dir))
	}
	entries, _ := os.ReadDir(g.absolute(dir))
	secrets := config.SecretsIn(slice.Map(entries, func(e os.DirEntry) string { return g.absolute(path.Join(dir, e.Name())) }))
	for _, r := range g.revisions {
		for name, content := range r.secretFiles[dir] {
			found := redact.InFile(name, content)
			secrets = append(secrets, found[:min(len(found), config.MaxFileSecrets)]...)
		}
	}
	if len(secrets) > 0 {
		redactor = redactor.With(secrets)
	}
	g.redactors[dir] = redactor
	return redactor
}

// FileFinder returns a function that finds a file that a judge cites. It opens the project when it is first called.
func FileFinder(ctx context.Context, open func() (*codebase.View, error)) func(name string) (Item, bool) {
	return func(name string) (Item, bool) {
		view, err := open()
		if err != nil {
			return Item{}, false
		}
		path, text, ok := view.Text(ctx, name)
		return Item{Kind: KindFile, Path: path, Text: text}, ok
	}
}
