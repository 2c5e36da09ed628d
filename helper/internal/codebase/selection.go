package codebase

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"claude-council/helper/internal/slice"
)

// The bounds on the work of one selection.
const (
	maxNames       = 300
	maxLeads       = 800
	maxOccurrences = 400
	// maxOpenedBytes bounds the redaction of each step, which costs far more than searching.
	maxOpenedBytes = 1 << 20
	// maxSearchedBytes is how much of the closest code is searched, some 300,000 lines, and secondStepBytes how much again.
	maxSearchedBytes = 12 << 20
	secondStepBytes  = 2 << 20
)

// interest is how much a name's definition and its uses matter, from 0 to about 1.
type interest struct {
	// isLocal is set while the name has only been seen as a plain variable.
	isLocal          bool
	definition, uses float64
	qualifier        string
}

// selection gathers the code around some files and names.
type selection struct {
	*View
	ranking
	// origins are the files that the change or the text is about.
	origins  []*file
	isOrigin map[*file]bool
	// importedAs are the words by which the top of a file may name an origin.
	importedAs map[string]bool
	// definedOnly passes over the names that the project does not define.
	definedOnly bool
	// names are wanted, and not yet searched for.
	names map[string]interest
	// pairs are the neighbouring words in the changed lines.
	pairs map[[2]string]bool
	// recent has the names of the lines that were last read.
	recent map[string]map[string]interest
	surroundings
	// importers says of each opened file whether its top names an origin.
	importers map[*source]bool
}

func (v *View) newSelection() *selection {
	return &selection{
		View: v, ranking: ranking{of: map[*source]*sheet{}}, names: map[string]interest{}, pairs: map[[2]string]bool{}, importers: map[*source]bool{},
		recent: map[string]map[string]interest{},
	}
}

func (s *selection) setOrigins(files []*file) {
	s.origins, s.isOrigin, s.importedAs = files, map[*file]bool{}, map[string]bool{}
	for _, f := range files {
		s.isOrigin[f], s.importedAs[stem(f.path)] = true, true
		if path.Ext(f.path) == ".go" {
			s.importedAs[path.Base(path.Dir(f.path))] = true
		}
	}
}

func (s *selection) want(name string, i interest) {
	if len(name) > 2 && len(name) < 100 && name[0] > '9' && !isKeyword(name) && !everydayWords[name] {
		had, known := s.names[name]
		s.names[name] = interest{i.isLocal && (had.isLocal || !known), max(had.definition, i.definition), max(had.uses, i.uses), cmp.Or(had.qualifier, i.qualifier)}
	}
}

// lead is an occurrence that may be worth showing.
type lead struct {
	occurrence
	name  string
	score float64
}

// follow scores the definitions and uses of the wanted names in some files, and then those of the names that these lead to.
func (s *selection) follow(ctx context.Context, files []*file) error {
	if len(s.names) == 0 {
		return nil
	}
	s.surroundings = surroundingsOf(s.origins, files)
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(s.closeness[b], s.closeness[a]) })
	for _, limit := range []int{maxSearchedBytes, secondStepBytes} {
		var err error
		if files, err = s.load(ctx, files, limit); err != nil {
			return err
		}
		s.showAll(s.leads(files))
	}
	return nil
}

func (s *selection) showAll(leads []lead) {
	room, counted := maxOpenedBytes, map[*file]bool{}
	for _, l := range leads {
		if !counted[l.file] && s.of[l.file.source] == nil {
			if l.file.size > room {
				continue
			}
			room -= l.file.size
		}
		counted[l.file] = true
		if src := s.confirm(l.occurrence, l.name); src != nil {
			s.show(l, s.sheet(src))
		}
	}
}

// leads searches for the names that are newly wanted, and returns the best of their occurrences first.
func (s *selection) leads(files []*file) (leads []lead) {
	// A longer name is more likely to be a rare one.
	names := slices.SortedFunc(maps.Keys(s.names), func(a, b string) int {
		x, y := s.names[a], s.names[b]
		return cmp.Or(cmp.Compare(y.definition+y.uses, x.definition+x.uses), cmp.Compare(len(b), len(a)), strings.Compare(a, b))
	})
	names = names[:min(len(names), maxNames)]
	found := occurrences(files, names, maxOccurrences)
	for _, name := range names {
		leads = append(leads, s.weigh(name, found[name])...)
	}
	clear(s.names)
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.score, a.score) })
	return leads[:min(len(leads), maxLeads)]
}

// weigh shares the interest in a name among its occurrences, so that those of a rare name get more.
func (s *selection) weigh(name string, found []occurrence) (leads []lead) {
	want := s.names[name]
	namesakes := len(slice.Filter(found, func(o occurrence) bool { return o.role.defines() }))
	isDefined := namesakes > 0
	if !isDefined && s.definedOnly {
		return nil
	}
	weights, inFile := make([]float64, len(found)), map[*file]float64{}
	var definitions, uses float64
	for i, o := range found {
		weight := s.closeness[o.file]
		switch {
		case o.role.defines() && isModule(o.file.path, want.qualifier), s.modules[o.qualifier]:
			weight = max(weight, o.file.standing())
		case s.isOrigin[o.file]:
		case want.isLocal:
			weight /= 20
		case !isDefined && want.qualifier == "":
			weight /= 4 // elsewhere it is another variable, or a library's
		}
		if o.role == mentioned {
			weight *= 0.7
		}
		if o.role.defines() {
			weight *= weight // the closest definition hides the others
			definitions += weight
		} else {
			uses += weight
			inFile[o.file]++
		}
		weights[i] = weight
	}
	for i, o := range found {
		var score float64
		if o.role.defines() {
			// What is used everywhere is mostly known to the reader.
			score = 2 * want.definition * want.definition * weights[i] / math.Pow(definitions+0.004, 0.75) / (1 + math.Log1p(uses/10))
		} else if score = 2.3 * want.uses * math.Pow(weights[i], 1.4) / math.Pow(uses+0.5, 0.9) / math.Pow(inFile[o.file], 0.3); !isDefined && o.role != called {
			score *= 2 // a field has no definition that would explain it
		}
		if namesakes > 8 && weights[i] < 1 && !s.isOrigin[o.file] {
			score *= 8 / float64(namesakes) // it is most likely one of the others
		}
		if score >= leastScore {
			leads = append(leads, lead{o, name, score})
		}
	}
	return leads
}

// isImporter reports whether the top of another file names an origin, or in Go its directory.
func (s *selection) isImporter(in *source) bool {
	if _, known := s.importers[in]; !known {
		namesOrigin := false
		for _, word := range words(in.text[:min(len(in.text), 4000)]) {
			namesOrigin = namesOrigin || s.importedAs[word]
		}
		s.importers[in] = namesOrigin && !s.isOrigin[s.file(in.path)]
	}
	return s.importers[in]
}

// show scores the lines around a lead, unless the reader has it already. It wants what a function uses, and a caller's callers.
func (s *selection) show(l lead, in *sheet) {
	if in.marks[l.line].inDiff {
		return
	}
	if l.role.defines() {
		b := in.defined(l.line)
		first := in.preface(b.head)
		score := l.score / math.Cbrt(float64(b.last-first+1)/30)
		if l.role == definesType {
			score *= 0.7
		}
		in.spread(b.head, first, b.last, inDefinition, score, "defines "+l.name)
		in.spread(b.head, b.head-30, b.head+30, evenly, score/25, "near the definition of "+l.name)
		if l.role == definesFunction && l.score > 10*leastScore {
			for line := b.head + 1; line <= min(b.last, b.head+20); line++ {
				s.wantNamesIn(in.shown(line), l.score/5, 0)
			}
		}
		return
	}
	if isImport(in.lines[l.line]) {
		return // it tells nothing of how the name is used
	}
	// A line that reads like a changed one may have needed the same change.
	alike := slices.DeleteFunc(wordPairs(in.shown(l.line)), func(pair [2]string) bool { return !s.pairs[pair] })
	score := l.score * math.Pow(1.6, float64(min(len(alike), 3)))
	if s.isImporter(in.source) {
		score *= 2
	}
	if in.declaresMember(l.line, l.name) {
		in.spread(l.line, in.preface(l.line), l.line, aroundUse, score/3, "declares "+l.name)
		in.spread(l.line, l.line-8, l.line+8, evenly, score/40, "declares "+l.name)
		return
	}
	b := in.enclosing(l.line)
	in.spread(l.line, b.head, b.last, aroundUse, score, describeUse(l.occurrence, l.name, b))
	if l.role == called && b.role == definesFunction {
		s.want(b.name, interest{uses: l.score / 5})
	}
}

func describeUse(o occurrence, name string, within block) string {
	verb := "uses "
	switch {
	case isTest(o.file.path):
		verb = "tests "
	case o.role == called:
		verb = "calls "
	case o.role == assigned:
		verb = "sets "
	}
	if within.name == "" || within.name == name {
		return verb + name
	}
	return verb + name + ", in " + within.name
}
