package material

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// ReviewRequest is what a review adds to a Request.
type ReviewRequest struct {
	// Base makes the diff that since the merge base with this branch.
	Base string
	// Parts multiplies the budget, since the material can be shown in that many parts.
	Parts int
}

// ReviewFacts are what a review must know besides the items. They are frozen with
// them, so that a run comes to the same result however the repository changes later.
type ReviewFacts struct {
	PartBytes int `json:"part_bytes"`
	MostParts int `json:"most_parts"`
	// OfChange is set when a diff is under review, and anything else is its context.
	OfChange bool `json:"of_change,omitempty"`
	// Lost lists the text under review that the judges cannot be shown, or not whole.
	Lost       []Omission `json:"lost,omitempty"`
	Repository FileIndex  `json:"repository,omitempty"`
}

func (g *gatherer) beginReview(req *ReviewRequest) {
	if req != nil {
		g.Review = &ReviewFacts{PartBytes: g.left, MostParts: max(req.Parts, 1)}
		g.left = min(g.left*g.Review.MostParts, config.MaxMaterialBytes)
	}
}

// noteChange notes that a diff was added, and that the omissions from this index on are its own.
func (g *gatherer) noteChange(from int) {
	if g.Review == nil {
		return
	}
	g.Review.OfChange = true
	for _, o := range g.Manifest.Omitted[from:] {
		if o.Cause == Budget || o.Cause == Unreadable {
			g.Review.Lost = append(g.Review.Lost, o)
		}
	}
}

func (g *gatherer) endReview(ctx context.Context, req Request) error {
	if g.Review == nil {
		return nil
	}
	if !g.Review.OfChange {
		g.Review.Lost = slices.DeleteFunc(slices.Clone(g.Manifest.Omitted), func(o Omission) bool { return o.Cause != Budget })
	}
	if parts := len(g.Parts()); parts > 1 {
		g.Manifest.Parts = parts
		g.warn("The material is over the size budget, so it is reviewed in %d parts. A fault that spans two can be missed.", parts)
	}
	if req.Diff {
		return nil
	}
	return g.indexRepository(ctx, git.Span{})
}

func (g *gatherer) indexRepository(ctx context.Context, span git.Span) error {
	if g.Review == nil || g.Repo == nil {
		return nil
	}
	files, err := g.Repo.FilesAt(ctx, span)
	g.Review.Repository = IndexFiles(files)
	return err
}

// patchStart matches the output of git diff, git show and git format-patch up to its first file.
var patchStart = text.Pattern(`^((?:From|commit) [0-9a-f]{7}(?s:.*?)\n|\s*)diff --git "?a/`)

// patchEnd matches the signature of git format-patch, and blank lines at the end. Both would read as lines of the last file.
var patchEnd = text.Pattern(`\n-- \n\d[^\n]*\n+|\n\n+$`)

// addAsChange takes a patch that was piped in or named for the change that it is,
// so that its files are numbered, and its secret files withheld, like those of --diff.
func (g *gatherer) addAsChange(p piece, data []byte) bool {
	if g.Review == nil || !p.named {
		return false
	}
	content, _ := text.Decode(data)
	start := patchStart().FindStringSubmatch(content)
	if start == nil {
		return false
	}
	omitted := len(g.Manifest.Omitted)
	if len(data) > g.readLimit() {
		g.omit(p, Budget, "its end")
	}
	if message := start[1]; strings.TrimSpace(message) != "" {
		g.addText(p, message)
	}
	for _, patch := range splitByFile(patchEnd().ReplaceAllString(content[len(start[1]):], "\n")) {
		g.addPatch(patch, func(p piece, _ *gitdiff.File) { g.omit(p, Binary, "") })
	}
	g.noteChange(omitted)
	return true
}

// FileIndex says whether a repository has a file, in four bytes for each name. A rare
// collision takes a file to exist that does not, which never makes a blocker go away.
type FileIndex []byte

// IndexFiles indexes each path under all its endings, since judges shorten paths.
func IndexFiles(paths []string) FileIndex {
	var sums []uint32
	for _, path := range paths {
		for more := true; more; _, path, more = strings.Cut(path, "/") {
			sums = append(sums, pathSum(path))
		}
	}
	slices.Sort(sums)
	var index FileIndex
	for _, sum := range slices.Compact(sums) {
		index = binary.BigEndian.AppendUint32(index, sum)
	}
	return index
}

func pathSum(path string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(path))) }

// Has reports whether some file's path is, or ends with, this one, in any letter case.
func (index FileIndex) Has(path string) bool {
	sum := pathSum(path)
	for entry := range slices.Chunk(index, 4) {
		if len(entry) == 4 && binary.BigEndian.Uint32(entry) == sum {
			return true
		}
	}
	return false
}
