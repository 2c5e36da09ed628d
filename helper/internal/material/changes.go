package material

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/slice"
)

// differ adds every path that git lists as changed in one repository, or records why it is left out.
// The repository is the project's, or a submodule.
type differ struct {
	*gatherer
	repo git.Repo
	// prefix is the repository's path in the project, with a slash at its end, or "".
	prefix string
	span   git.Span
	// staged is nil unless the differ looks for text that the index has and the disk does not.
	staged *stagedText
	// generated holds the paths with large patches that were generated at the span's older end.
	generated map[string]bool
	// merged holds the changes that a merge in progress brings, if they are not under review.
	merged map[git.Change]bool
}

// wideContext is the number of context lines that git is asked for. The extra ones help to recognise secrets, and are then dropped.
const wideContext = 10

func (d differ) attachment(path string) attachment {
	p := changedFile(d.prefix + path)
	p.generated = d.generated[path]
	return p
}

func (d differ) onDisk(path string) string { return filepath.Join(d.repo.Root, path) }

// addAll adds the span's changes. If it ends in the working tree, it also adds untracked files, staged versions and hidden edits.
func (d differ) addAll(ctx context.Context) error {
	changes, err := d.repo.Changes(ctx, d.span)
	if err != nil {
		return err
	}
	if d.span.To != git.WorkingTree {
		return d.addChanges(ctx, changes, nil)
	}
	untracked, err := d.repo.Untracked(ctx)
	if err != nil {
		return err
	}
	if err := d.addChanges(ctx, changes, untracked); err != nil {
		return err
	}
	if err := d.addStaged(ctx); err != nil {
		return err
	}
	hidden, err := d.repo.HiddenEdits(ctx)
	for _, path := range hidden {
		d.omitUnlessExcluded(d.attachment(path), Hidden, "")
	}
	return err
}

// addChanges adds changed and untracked files. Deletions come last, so that their text takes no room from new text.
func (d differ) addChanges(ctx context.Context, changes []git.Change, untracked []string) error {
	if err := d.loadRepoFilters(ctx, changes, untracked); err != nil {
		return err
	}
	unopened := d.omitUnopenable(changes)
	patches, err := d.patchesOf(ctx, changes, unopened)
	if err != nil {
		return err
	}
	d.generated = d.findGenerated(ctx, d.repo, d.span.From, slices.Concat(slices.Collect(maps.Values(patches))...))
	before := map[string]git.Entry{}
	for _, c := range changes {
		before[c.Path] = c.Old
	}
	renamed := map[string]bool{}
	for _, c := range changes {
		if !c.New.Exists() || slices.Contains(unopened, c.Path) {
			continue
		}
		if d.omitIfMerged(c) {
			continue
		}
		from := c.Path
		if own := patches[c.Path]; len(own) > 0 && own[0].File.Old != "" && own[0].File.Old != c.Path {
			from, c.Old = own[0].File.Old, before[own[0].File.Old]
			renamed[from] = d.excludedPart(d.prefix+c.Path) == ""
		}
		if err := d.addChange(ctx, from, c, patches[c.Path]); err != nil {
			return err
		}
	}
	gone := map[string]git.Entry{}
	for _, c := range changes {
		if !c.New.Exists() && !renamed[c.Path] && !d.omitIfMerged(c) {
			gone[c.Path] = c.Old
		}
	}
	if err := d.addUntracked(ctx, untracked, gone); err != nil {
		return err
	}
	for _, c := range changes {
		if _, ok := gone[c.Path]; ok {
			d.addDeletedPath(ctx, c, patches[c.Path])
		}
	}
	return context.Cause(ctx)
}

// loadRepoFilters is loadFilters for a repository that may be a submodule.
func (d differ) loadRepoFilters(ctx context.Context, changes []git.Change, untracked []string) error {
	paths := slices.Concat(untracked, slice.Map(changes, func(c git.Change) string { return c.Path }))
	filters, err := d.repo.Filters(ctx, paths)
	for _, path := range paths {
		d.filters[d.prefix+path] = filters[path]
	}
	return err
}

// omitUnopenable omits and returns the tracked paths that would make git fail or wait, such as
// the devices that a sandbox mounts over files.
func (d differ) omitUnopenable(changes []git.Change) (paths []string) {
	for _, c := range changes {
		if isFileOnDisk := c.New.IsFile() && c.New.Hash == ""; !isFileOnDisk {
			continue
		}
		p, file := d.attachment(c.Path), d.statFile(d.onDisk(c.Path))
		if file.resolved != "" && !file.mode.IsRegular() {
			d.omitUnlessExcluded(p, Device, "")
		} else if _, err := file.head(0); err == nil {
			continue
		} else if !d.omitIfExcluded(p) {
			d.omitUnread(p, err)
		}
		paths = append(paths, c.Path)
	}
	return paths
}

// patchesOf returns git's patches by path. A file that became a link, or the reverse, has two.
func (d differ) patchesOf(ctx context.Context, changes []git.Change, without []string) (map[string][]patch.Section, error) {
	patches := map[string][]patch.Section{}
	if len(changes) == len(without) {
		return patches, nil
	}
	all, err := d.repo.Patches(ctx, d.span, wideContext, without)
	for _, section := range patch.Split(all) {
		if section.File != nil {
			patches[section.File.Path()] = append(patches[section.File.Path()], section)
		}
	}
	return patches, err
}

// addChange adds a path that exists at the span's newer end. from is its name at the older one.
func (d differ) addChange(ctx context.Context, from string, c git.Change, patches []patch.Section) error {
	p := d.attachment(c.Path)
	if c.New.Mode == git.ModeSubmodule {
		return d.addSubmodule(ctx, c, patches)
	}
	onlyTouched := len(patches) == 0 && c.New.Hash == "" && c.Old.Mode == c.New.Mode
	nothingToShow := onlyTouched || d.staged.skips(p.path) || d.isUnchangedLFSFile(ctx, c)
	if nothingToShow || d.omitIfExcluded(p) {
		return nil
	}
	cause := d.whyWithheld(d.prefix+from, p.path)
	switch {
	case cause != "" && d.harmlessTest(cause, p.path) == nil:
		d.omit(p, cause, "")
	case d.excludedPart(d.prefix+from) != "":
		d.compare(ctx, c.Path, git.Change{Path: c.Path, New: c.New}) // moved out of an excluded path, so shown as new
	case cause != "", len(patches) != 1, needsOwnComparison(patches[0]):
		d.compare(ctx, from, c)
	default:
		p.wholeText = func() string {
			after, _ := d.load(ctx, c.Path, c.New, git.MaxDiffedBytes)
			return after.text
		}
		d.addChangedPatch(ctx, p, patches[0].Text, true)
	}
	return nil
}

// needsOwnComparison reports whether git's patch fails to show a file's text line by line.
func needsOwnComparison(section patch.Section) bool {
	if section.File.Binary || lfsPointerInPatch().MatchString(section.Text[:min(len(section.Text), 2000)]) {
		return true
	}
	// A file whose lines end in a lone CR is one line to git.
	for line := range strings.Lines(section.File.Hunks) {
		if endsLinesInCR(line) {
			return true
		}
	}
	return false
}

// addChangedPatch attaches a changed file's patch. It skips a staged version that the working tree's patch has already shown.
func (d differ) addChangedPatch(ctx context.Context, p attachment, content string, wide bool) {
	_, hunks := patch.Cut(content)
	if d.staged == nil {
		d.changedOnDisk[p.path] = hunks
	} else if !d.staged.describe(&p, hunks, d.changedOnDisk) {
		return
	}
	d.addPatch(ctx, p, content, wide)
}

// addDeletedPath adds a path that was deleted.
func (d differ) addDeletedPath(ctx context.Context, c git.Change, patches []patch.Section) {
	p := d.attachment(c.Path)
	_, shown := d.changedOnDisk[p.path]
	nothingToShow := d.staged != nil && (shown || d.staged.skips(p.path))
	if nothingToShow || d.omitIfExcluded(p) {
		return
	}
	content := patch.Header(c.Path, "", c.Old.Mode)
	if len(patches) == 1 && patches[0].File.New == "" {
		content = patches[0].Text
	}
	if filetype.IsMedia(c.Path) {
		d.omit(p, Binary, "deleted")
		return
	}
	// A file that was taken out of git and is now ignored is private again, so its text is not sent.
	madePrivate := config.Exists(d.onDisk(c.Path)) && d.repo.Ignores(ctx, c.Path)
	d.changedOnDisk[p.path] = ""
	d.addDeletion(ctx, p, content, !madePrivate && d.whyWithheld(p.path) == "")
}

// addSubmodule adds the changes inside a submodule as if its files were the project's.
func (d differ) addSubmodule(ctx context.Context, c git.Change, patches []patch.Section) error {
	p := d.attachment(c.Path + "/")
	nothingToShow := len(patches) == 0 && c.New.Hash == "" || d.staged.skips(d.prefix+c.Path)
	if nothingToShow || d.omitIfExcluded(p) {
		return nil
	}
	if c.Old.Mode != git.ModeSubmodule {
		d.omit(p, Nested, "a new submodule")
		return nil
	}
	repo, checkedOut := d.repo.Submodule(c.Path)
	inner := differ{gatherer: d.gatherer, repo: repo, prefix: p.path, span: git.Span{From: c.Old.Hash, To: c.New.Hash}}
	if d.staged != nil {
		inner.staged = &stagedText{} // the staged commit is not the one checked out, so every path counts
	}
	if d.span.To == git.WorkingTree {
		inner.span.To = git.WorkingTree
	}
	if !checkedOut || !inner.repo.Resolves(ctx, inner.span.From+".."+inner.span.To) {
		d.omit(p, Unavailable, "a submodule whose commits are not here; `git submodule update --init` fetches them")
		return nil
	}
	before := d.pathCount()
	if err := inner.addAll(ctx); err != nil {
		return err
	}
	commitChanged := len(patches) == 1 && !strings.Contains(patches[0].Text, "-dirty\n")
	if d.pathCount() == before && commitChanged && d.staged == nil {
		p = d.attachment(c.Path)
		p.notes = []string{"The files of this submodule are the same in both commits."}
		d.addPatch(ctx, p, patches[0].Text, false)
	}
	return nil
}
