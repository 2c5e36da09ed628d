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

// Ground checks a claim's place and quote, and corrects or flags them.
func (e Evidence) Ground(claim record.Claim) record.Claim {
	// Only the material can tell a name such as "LICENSE" or "my notes.md" from the end of a title.
	if at := strings.LastIndexByte(claim.Title, '|'); at > 0 && claim.Path == "" && len(e.called(unwrap(claim.Title[at+1:]))) > 0 {
		claim.Title, claim.Path = strings.TrimSpace(claim.Title[:at]), unwrap(claim.Title[at+1:])
	}
	claim.Path = cleanPath(claim.Path)
	cited := e.called(claim.Path)
	exists := len(cited) > 0 || e.exists(claim.Path)
	here, anywhere := findQuote(cited, claim.Quote), findQuote(e.sources(), claim.Quote)
	if !exists && len(anywhere) == 1 && anywhere[0].Path != "" {
		here = anywhere // the judge left out the path, or mistook it
	}
	if claim.Quote != "" && len(anywhere) == 0 {
		claim.Flags = append(claim.Flags, fmt.Sprintf("quoted %q, which is not in the material", text.Clip(claim.Quote, 120)))
		claim.Quote = ""
	}
	switch {
	case len(here) > 0:
		return moved(claim, slices.MinFunc(here, func(a, b record.Place) int {
			return cmp.Compare(distance(a, claim.Place), distance(b, claim.Place))
		}))
	case len(cited) > 0:
		return lineChecked(claim, cited)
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

// called finds the sources that a path can mean, by the strictest reading that finds any.
func (e Evidence) called(name string) []source {
	if name == "" {
		return nil
	}
	endsWith := func(long, short string) bool {
		return strings.HasSuffix(strings.ToLower("/"+long), strings.ToLower("/"+short))
	}
	for _, means := range []func(source) bool{
		func(s source) bool { return s.Path == name },
		func(s source) bool { return s.Path == withoutSide(name) },
		func(s source) bool {
			return s.Kind == material.KindDiff && strings.Contains(s.Text, "\nrename from "+withoutSide(name)+"\n")
		},
		func(s source) bool { return endsWith(s.Path, name) },
		func(s source) bool { return isAbsolute(name) && endsWith(name, s.Path) },
	} {
		if found := slices.DeleteFunc(slices.Clone(e.sources()), func(s source) bool { return s.Path == "" || !means(s) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// withoutSide drops the prefix that a diff's headers give a path.
func withoutSide(name string) string {
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		return name[2:]
	}
	return name
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
}

// exists holds for a file of the repository, and for one that a plan or a note names.
func (e Evidence) exists(name string) bool {
	if name == "" {
		return false
	}
	if isAbsolute(name) {
		name = path.Base(name)
	}
	return slices.ContainsFunc(e.elsewhere, func(index material.FileIndex) bool { return index.Has(withoutSide(name)) || index.Has(name) }) ||
		slices.ContainsFunc(e.sources(), func(s source) bool { return s.Kind != material.KindDiff && strings.Contains(s.Text, name) })
}

// moved puts a claim at its quote, unless the lines that it cites hold the quote already.
func moved(claim record.Claim, quoted record.Place) record.Claim {
	if claim.Line > 0 && distance(quoted, claim.Place) == 0 {
		claim.Path, claim.Removed = quoted.Path, quoted.Removed
		return claim
	}
	if claim.Line > 0 {
		claim.Flags = append(claim.Flags, fmt.Sprintf("cited %q, but the quote is at line %d", text.Clip(claim.Where(), 200), quoted.Line))
	}
	claim.Place = quoted
	return claim
}

// lineChecked looks for the cited lines in the new file first, and then among those removed.
func lineChecked(claim record.Claim, cited []source) record.Claim {
	for _, claim.Removed = range []bool{false, true} {
		for _, s := range cited {
			if slices.ContainsFunc(s.Lines, func(l material.Line) bool { return covers(claim.Place, l) }) {
				claim.Path = s.Path
				return claim
			}
		}
	}
	claim.Path, claim.Removed = cited[0].Path, false
	if claim.Line > 0 {
		claim.Flags = append(claim.Flags, fmt.Sprintf("cited line %d, which is not in the material", claim.Line))
	}
	return claim
}

func covers(p record.Place, l material.Line) bool {
	return l.Number > 0 && l.Removed() == p.Removed && l.Number >= p.Line && l.Number <= max(p.Line, p.EndLine)
}

// distance is the number of lines from the end of one place to the start of the other, and 0 if they overlap.
func distance(a, b record.Place) int {
	return max(0, a.Line-max(b.Line, b.EndLine), b.Line-max(a.Line, a.EndLine))
}

const (
	excerptMargin = 2
	excerptLines  = 16
	excerptWidth  = 200
)

// Excerpt is the code at a place with a little on each side, or "" if it was not shown.
func (e Evidence) Excerpt(place record.Place) string {
	lines := slices.Clone(e.around(place, excerptMargin))
	for i := range lines {
		lines[i].Text = text.Clip(lines[i].Text, excerptWidth)
	}
	return material.Numbered(lines)
}

func (e Evidence) around(place record.Place, margin int) []material.Line {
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
