package material

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/text"
)

var (
	// logStart matches what git and diff may print before their first patch.
	logStart = text.Pattern(`^[\s*|]*(?:$|(?:From |commit |tag )?[0-9a-f]{7,64}\b|tag |diff |Index: |Only in |Binary files |Submodule |warning: |[^\n]+\| +(?:\d+|Bin))`)
	// unshownChange matches the lines in which git and diff report a change without a patch.
	unshownChange = text.Pattern(`(?m)^(?:Submodule (\S+) (?:contains|[0-9a-f]+\.\.)|Only in (.+: .+)$|(?:Binary f|F)iles .+ and (.+) differ$|\* Unmerged path (.+)$)`)
	// summaryWithoutDiff matches what git prints of a change without its diff, and git's errors.
	summaryWithoutDiff = text.Pattern(`(?m:^ ?\d+ files? changed\b)|^(?:(?:[ACDMRT]\d*\t|[ MADR?][ MD?] |\d+\t\d+\t|[0-9a-f]{7,12} )\S.*\n)+$|` +
		`^(?:commit [0-9a-f]{40}|fatal: |error: |usage: git|On branch )`)
	gitlink = text.Pattern(`(?m)^\+Subproject commit [0-9a-f]{40}`)
)

// addAsChange reports whether content, which the user piped in or named, is a patch to review. If so it
// adds each of its files as --diff would, so that their lines are numbered and none is missed.
func (g *gatherer) addAsChange(ctx context.Context, p attachment, content string) bool {
	if g.Review == nil || g.req.Review.OfPlan || p.origin != namedByUser && !p.matched || mustStayWhole(p) {
		return false
	}
	// Only a patch that was saved with CRLF as a whole has it after its own lines too.
	if first, _, _ := strings.Cut(content, "\n"); strings.HasSuffix(first, "\r") {
		content = strings.ReplaceAll(content, "\r\n", "\n")
	}
	sections := patch.Split(content)
	var between strings.Builder
	for _, section := range sections {
		if section.File == nil {
			between.WriteString(section.Text)
		}
	}
	unshown := unshownChange().FindAllStringSubmatch(between.String(), -1)
	hasPatch := slices.ContainsFunc(sections, func(s patch.Section) bool { return s.File != nil })
	if !hasPatch && (summaryWithoutDiff().MatchString(content) || g.isListOfFiles(content)) {
		g.omit(p, Unavailable, "it speaks of files or commits without their diff; pipe in the output of `git diff`")
	}
	if !hasPatch && len(unshown) == 0 {
		return false
	}
	// Other text, such as a report, may only quote a patch.
	if sections[0].File == nil && !logStart().MatchString(sections[0].Text) {
		return false
	}
	g.Review.OfChange, g.Sources.Piped = true, true
	if strings.TrimSpace(between.String()) != "" {
		g.addText(ctx, attachment{kind: p.kind, path: p.path, origin: namedByUser}, strings.ToValidUTF8(between.String(), "\uFFFD"))
	}
	if p.cut {
		g.omit(changedFile(p.path), Budget, "its middle")
	}
	g.loadFilters(ctx, namesIn(sections)...)
	generated := g.findGeneratedInPatch(ctx, sections)
	for _, section := range sections {
		if section.File != nil {
			g.addPipedFile(ctx, section.File, generated[section.File.Path()])
		}
	}
	for _, match := range unshown {
		g.omitUnshown(changedFile(strings.Replace(strings.Join(match[1:], ""), ": ", "/", 1)))
	}
	return true
}

// isListOfFiles recognises the output of --name-only by its first lines.
func (g *gatherer) isListOfFiles(content string) bool {
	names := strings.Split(strings.TrimSpace(text.Head(content, 1000)), "\n")
	return slices.ContainsFunc(names[:min(len(names), 3)], func(name string) bool {
		return filepath.IsLocal(name) && g.statFile(g.absolute(name)).mode.IsRegular()
	})
}

// addPipedFile adds one file of a piped patch, or records why it is left out.
func (g *gatherer) addPipedFile(ctx context.Context, file *patch.File, generated bool) {
	p, content := changedFile(file.Path()), file.Bare()
	p.generated, p.wholeText = generated, func() string { return g.textOnDisk(p.path) }
	if g.omitIfExcluded(p) {
		return
	}
	switch cause := g.whyWithheld(file.Old, file.New); {
	case file.New == "" && !file.Binary:
		g.addDeletion(ctx, p, content, cause == "")
	case file.New == "":
		g.omit(p, Binary, "deleted")
	case cause != "":
		g.omit(p, cause, "")
	case file.Binary && !filetype.IsSource(p.path) && !g.isTextOnDisk(p.path):
		g.omit(p, Binary, "")
	case file.Binary, showsOnlyAPointer(content):
		g.omitUnshown(p)
	default:
		g.addPatch(ctx, p, content, false)
	}
	if file.Truncated {
		g.omit(p, Unavailable, "the patch stops in the middle of a hunk")
	}
}

// showsOnlyAPointer reports whether a patch is of an LFS pointer or a submodule. The plain searches spare most patches the slow ones.
func showsOnlyAPointer(content string) bool {
	return strings.Contains(content, "git-lfs") && lfsPointerInPatch().MatchString(content) ||
		strings.Contains(content, "Subproject") && gitlink().MatchString(content)
}

// omitUnshown records a file that a piped patch calls changed without showing its text.
func (g *gatherer) omitUnshown(p attachment) {
	switch {
	case g.omitIfExcluded(p):
	case filetype.IsMedia(p.path):
		g.omit(p, Binary, "")
	default:
		g.omit(p, Unavailable, "the patch does not show its text; --diff or --base would")
	}
}

// textOnDisk returns the text of one of the project's files, or "".
func (g *gatherer) textOnDisk(path string) string {
	if !filepath.IsLocal(path) {
		return ""
	}
	file := g.statFile(g.absolute(path))
	if g.whyNotOpenable(g.Root, file) != "" {
		return ""
	}
	data, _ := file.head(git.MaxDiffedBytes)
	return string(data)
}

// isTextOnDisk reports whether a file is text. A patch may call it binary only because .gitattributes says so.
func (g *gatherer) isTextOnDisk(path string) bool {
	file := g.statFile(g.absolute(path))
	if !file.mode.IsRegular() {
		return false
	}
	sample, err := file.head(filetype.SampleBytes)
	return err == nil && !errors.Is(checkText(path, sample), filetype.ErrBinary)
}
