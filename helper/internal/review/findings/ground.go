package findings

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// Evidence is what the judges were shown, and what else the repository holds.
type Evidence struct {
	// sources are made when the first claim needs them, as they take several times the material's memory.
	sources func() []source
	// lines holds the lineKey of each line of the sources.
	lines func() map[string]bool
	// elsewhere indexes the files that exist and were not shown.
	elsewhere []material.FileIndex
}

// NewEvidence prepares material for checking. The question counts too, since it may be the plan itself.
func NewEvidence(m material.Material, question string) Evidence {
	e := Evidence{sources: sync.OnceValue(func() (sources []source) {
		for _, item := range append(slices.Clone(m.Items), material.Item{Kind: material.KindNote, Text: question}) {
			sources = append(sources, newSource(item))
		}
		return sources
	})}
	e.lines = sync.OnceValue(func() map[string]bool {
		keys := map[string]bool{}
		for _, s := range e.sources() {
			for _, line := range s.Lines {
				keys[lineKey(line.Text)] = true
			}
		}
		return keys
	})
	var omitted []string
	for _, o := range m.Manifest.Omitted {
		omitted = append(omitted, o.Path)
	}
	e.elsewhere = []material.FileIndex{material.IndexFiles(omitted)}
	if m.Review != nil {
		e.elsewhere = append(e.elsewhere, m.Review.Repository)
	}
	return e
}

// Ground looks for a claim's place in the material, and corrects it to where its quote is.
// It marks a path that exists nowhere. Verify later checks the files that were not shown.
func (e Evidence) Ground(claim record.Claim) record.Claim {
	claim = e.readCitation(claim)
	cited := e.sourcesNamed(claim.Path)
	exists := len(cited) > 0 || e.inRepository(claim.Path) || e.isMentioned(claim.Path)
	quoted := findQuote(cited, claim.Quote)
	if !exists {
		if anywhere := findQuote(e.sources(), claim.Quote); len(anywhere) == 1 && anywhere[0].Path != "" {
			quoted = anywhere // the judge left out the path, or mistook it
		}
	}
	switch {
	case len(quoted) > 0:
		return moveToQuote(claim, quoted)
	case len(cited) > 0:
		claim.Place, _ = findLines(claim.Place, cited)
	case !exists && claim.Path != "":
		claim.Ungrounded = true
		claim.Flags = append(claim.Flags, fmt.Sprintf("cited %q, which is in neither the material nor the repository", text.Clip(claim.Path, 200)))
	}
	return claim
}

func cleanPath(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

// sourcesNamed finds the sources that a cited path can mean. It tries ever looser matches, and stops at the first that finds any.
func (e Evidence) sourcesNamed(name string) []source {
	if name == "" {
		return nil
	}
	endsWith := func(long, short string) bool {
		return strings.HasSuffix(strings.ToLower("/"+long), strings.ToLower("/"+short))
	}
	for _, means := range []func(source) bool{
		func(s source) bool { return s.Path == name },
		func(s source) bool { return s.Path == withoutDiffPrefix(name) },
		func(s source) bool {
			return s.Kind == material.KindDiff && strings.Contains(s.Text, "\nrename from "+withoutDiffPrefix(name)+"\n")
		},
		func(s source) bool { return endsWith(s.Path, name) },
		// The judge put the project's directory in front, unless the longer path is a file of its own.
		func(s source) bool { return endsWith(name, s.Path) && (isAbsolute(name) || !e.existsUnshown(name)) },
	} {
		var found []source
		for _, s := range e.sources() {
			if s.Path != "" && means(s) {
				found = append(found, s)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// withoutDiffPrefix drops the a/ or b/ that a diff's headers give a path.
func withoutDiffPrefix(name string) string {
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		return name[2:]
	}
	return name
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
}

// existsUnshown reports whether a file is in the repository or was left out of the material.
func (e Evidence) existsUnshown(name string) bool {
	return slices.ContainsFunc(e.elsewhere, func(index material.FileIndex) bool { return index.Has(name) })
}

// inRepository reports whether a file that was not shown exists under any variant of its path.
func (e Evidence) inRepository(name string) bool {
	return slices.ContainsFunc(pathVariants(name), e.existsUnshown)
}

// pathVariants lists a path, and then what is left of it without the directories that a judge may have put in front.
func pathVariants(name string) (names []string) {
	if name == "" {
		return nil
	}
	names = []string{name, withoutDiffPrefix(name)}
	for _, rest, more := strings.Cut(name, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		// A bare name says too little: other/api.ts is not src/api.ts.
		if strings.Contains(rest, "/") || isAbsolute(name) {
			names = append(names, rest)
		}
	}
	return slices.Compact(names)
}

// isMentioned reports whether a plan or a note names a file, which need not exist yet.
func (e Evidence) isMentioned(name string) bool {
	return name != "" && slices.ContainsFunc(e.sources(), func(s source) bool { return s.Kind != material.KindDiff && strings.Contains(s.Text, name) })
}

// moveToQuote puts a claim at the nearest place of its quote, unless the lines that it cites hold the quote already.
func moveToQuote(claim record.Claim, places []record.Place) record.Claim {
	quoted := slices.MinFunc(places, func(a, b record.Place) int {
		return cmp.Compare(Distance(a, claim.Place), Distance(b, claim.Place))
	})
	if claim.Line > 0 && Distance(quoted, claim.Place) == 0 {
		claim.Path, claim.Removed = quoted.Path, quoted.Removed
		return claim
	}
	if claim.Line > 0 {
		claim.Flags = append(claim.Flags, fmt.Sprintf("cited %q, but the quote is at line %d", text.Clip(claim.Where(), 200), quoted.Line))
	}
	claim.Place = quoted
	return claim
}

// findLines looks for a place's lines in the new file first, and then among those removed.
func findLines(place record.Place, cited []source) (_ record.Place, shown bool) {
	for _, place.Removed = range []bool{false, true} {
		for _, s := range cited {
			if slices.ContainsFunc(s.Lines, func(l material.Line) bool { return covers(place, l) }) {
				place.Path = s.Path
				return place, true
			}
		}
	}
	place.Path, place.Removed = cited[0].Path, false
	return place, false
}

// covers reports whether a line is one of those that a place cites.
func covers(p record.Place, l material.Line) bool {
	return l.Number > 0 && l.Removed() == p.Removed && l.Number >= p.Line && l.Number <= max(p.Line, p.EndLine)
}

// Distance is the number of lines from the end of one place to the start of the other, and 0 if they overlap.
func Distance(a, b record.Place) int {
	return max(0, a.Line-max(b.Line, b.EndLine), b.Line-max(a.Line, a.EndLine))
}

const (
	excerptMargin = 2
	excerptLines  = 16
	excerptWidth  = 200
)

// Excerpt is the code at a place with a little on each side, or "" if it was not shown.
func (e Evidence) Excerpt(place record.Place) string {
	lines := slices.Clone(e.linesAround(place, excerptMargin))
	for i := range lines {
		lines[i].Text = text.Clip(lines[i].Text, excerptWidth)
	}
	return material.Numbered(lines)
}

// linesAround returns the lines of a place with a margin on each side, or none if they were not shown.
func (e Evidence) linesAround(place record.Place, margin int) []material.Line {
	for _, s := range e.sources() {
		if s.Path != place.Path {
			continue
		}
		lines := s.Lines
		at := slices.IndexFunc(lines, func(l material.Line) bool { return covers(place, l) })
		if at < 0 {
			continue
		}
		from, to := at, at+1
		for from > 0 && at-from < margin && lines[from-1].Number > 0 {
			from--
		}
		for last := at; to < len(lines) && to-from < excerptLines && lines[to].Number > 0; to++ {
			if covers(place, lines[to]) {
				last = to
			} else if to-last > margin {
				break
			}
		}
		return lines[from:to]
	}
	return nil
}
