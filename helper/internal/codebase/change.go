package codebase

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// ForChange selects the code that helps to judge a change, best first. The view is of the change's newer end.
// No excerpt repeats a line that the patches show, and their Sizes add up to at most budget.
func (v *View) ForChange(ctx context.Context, patches []*patch.File, budget int) ([]Excerpt, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	s, languages, hunks := v.newSelection(), map[string]bool{}, 0
	patches = slice.Filter(patches, func(p *patch.File) bool { return v.policy.Refuse(p.Path()) == "" })
	var changed []*file
	for _, p := range patches {
		hunks += strings.Count(p.Bare(), "\n@@ ")
		if f := v.file(p.New); f != nil {
			changed = append(changed, f)
		}
		if filetype.IsCode(p.Path()) {
			languages[language(p.Path())] = true
		}
	}
	s.setOrigins(changed)
	if _, err := v.load(ctx, s.origins, maxSearchedBytes); err != nil {
		return nil, err
	}
	// The more places change, the less each one's surroundings can have of the budget.
	share := math.Pow(float64(max(hunks, 1)), -0.4)
	for _, p := range patches {
		s.addPatch(p, share)
	}
	// A change to settings or data alone may be read by code in any language.
	err := s.follow(ctx, v.filter(func(f *file) bool {
		return languages[language(f.path)] || len(languages) == 0 && filetype.IsCode(f.path) || s.isOrigin[f]
	}))
	if err != nil {
		return nil, err
	}
	return s.pick(budget), nil
}

var (
	hunkHeader = text.Pattern(`^@@ -\S+ \+(\d{1,9})`)
	// prose matches strings, and the comment at the end of a line.
	prose = text.Pattern(`"{3}.*|'{3}.*|"(?:[^"\\]|\\.)*"|'[^'\\&<>]*'|\s(?://|/\*|# ).*`)
)

// edit is a line of a hunk.
type edit struct {
	sign byte
	text string
	// line is its place in the new file. A removed line has that of the line after it.
	line int
}

func edits(p *patch.File) (edits []edit) {
	_, hunks := patch.Cut(p.Bare())
	line := 0
	for row := range strings.Lines(hunks) {
		if row[0] == '@' {
			if match := hunkHeader().FindStringSubmatch(row); match != nil {
				start, _ := strconv.Atoi(match[1])
				line = max(start-1, 0)
			}
		} else if row[0] != '\\' {
			if edits = append(edits, edit{row[0], strings.TrimRight(row[1:], "\r\n"), line}); row[0] != '-' {
				line++
			}
		}
	}
	return edits
}

func (e edit) isChange() bool { return e.sign == '+' || e.sign == '-' }

// wantEdited wants the names in the lines that are added or removed.
func (s *selection) wantEdited(all []edit, weight float64, module string) {
	// A line that comes again wants nothing more.
	seen := map[edit]bool{}
	changed := slice.Filter(all, func(e edit) bool {
		e.line = 0
		isNew := e.isChange() && !seen[e]
		seen[e] = true
		return isNew
	})
	added, removed := map[string]bool{}, map[string]bool{}
	for _, e := range changed {
		side := added
		if e.sign == '-' {
			side = removed
		}
		for _, word := range words(e.text) {
			side[word] = true
		}
		for _, pair := range wordPairs(e.text) {
			s.pairs[pair] = true
		}
	}
	for _, e := range changed {
		// The uses of a definition matter most when it is gone.
		if len(removed) > 0 {
			if name, _ := newSource("", e.text+"\n").definition(0); removed[name] {
				s.want(name, interest{uses: weight, qualifier: module})
			}
		}
		for name, i := range s.namesIn(e.text) {
			switch {
			case !removed[name]:
				i.definition, i.uses = 0.8*weight, 0.3*weight
			case !added[name]:
				i.definition, i.uses = 0.7*weight, 0.8*weight
			default: // it has most likely stayed as it was
				i.definition, i.uses = 0.4*weight, 0.4*weight
			}
			s.want(name, i)
		}
	}
}

// addPatch scores the code around each edit, and wants the names in and near it.
func (s *selection) addPatch(p *patch.File, share float64) {
	weight, all := standing(p.Path()), edits(p)
	if filetype.IsDocument(p.Path()) {
		weight /= 4
	}
	s.wantEdited(all, weight, stem(p.Path()))
	f := s.file(p.New)
	if f == nil || s.open(f) == nil {
		return
	}
	in := s.sheet(f.source)
	all = slices.DeleteFunc(all, func(e edit) bool {
		return e.line > len(in.lines) || e.line == len(in.lines) && (e.sign != '-' || e.line == 0)
	})
	for _, e := range all {
		if e.sign != '-' {
			in.marks[e.line].inDiff = true
		}
	}
	share *= weight * math.Sqrt(weight)
	first, last := in.imports()
	in.spread(first, first, min(last, first+60), evenly, 0.02*weight, "imports of a changed file")
	in.spread(0, last+1, len(in.lines), evenly, 0.15*share/math.Sqrt(float64(len(in.lines))), "in a changed file")
	var b block
	previous := -1
	for _, e := range all {
		line := min(e.line, len(in.lines)-1)
		// One look is enough for the edits that lie close together in one block.
		if !e.isChange() || previous >= 0 && line <= b.last && line < previous+20 {
			continue
		}
		if b = in.enclosing(line); isImport(in.lines[b.head]) {
			continue // all around it are other imports
		}
		if previous < 0 || line >= previous+20 {
			in.spread(line, 0, len(in.lines), nearChange, share, "near the change")
		}
		previous = line
		s.addEnclosing(in, b, line, weight, share)
	}
}

func (s *selection) addEnclosing(in *sheet, b block, line int, weight, share float64) {
	const reach = 40
	why := "encloses the change"
	if b.name != "" {
		why += ": " + b.name
		if b.role == definesType {
			weight, share = weight/3, share/3
		}
		s.want(b.name, interest{definition: 0.3 * weight, uses: weight})
	}
	in.spread(line, in.preface(b.head), b.last, inEnclosing, share, why)
	for near := max(b.head, line-reach); near <= min(b.last, line+reach); near++ {
		nearness := weight / (1 + float64(max(near-line, line-near))/10)
		s.wantNamesIn(in.shown(near), 0.3*nearness, 0.1*nearness)
	}
}

func (s *selection) wantNamesIn(line string, definition, uses float64) {
	for name, i := range s.namesIn(line) {
		i.definition, i.uses = definition, uses
		s.want(name, i)
	}
}

// namesIn remembers the names of recent lines, since a changed line is read again for each edit near it.
func (s *selection) namesIn(line string) map[string]interest {
	const mostRemembered = 4096
	names, known := s.recent[line]
	if !known {
		if len(s.recent) == mostRemembered {
			clear(s.recent)
		}
		names = namesIn(line)
		s.recent[line] = names
	}
	return names
}

// namesIn returns the names in a line's code, each with how it is written.
func namesIn(line string) map[string]interest {
	if line = text.Head(line, maxLineBytes); isComment(line) {
		return nil
	}
	if strings.ContainsAny(line, `"'/#`) {
		// A string of one word is often a key that other code reads.
		line = prose().ReplaceAllStringFunc(line, func(part string) string {
			if strings.Contains(part, " ") {
				return " "
			}
			return part
		})
	}
	names := map[string]interest{}
	for at, word := range words(line) {
		before, after := line[:at], line[at+len(word):]
		isPlain := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" && !strings.HasPrefix(after, "(") && !typeWords[lastWord(strings.TrimSpace(before))]
		if !strings.HasSuffix(before, `\`) {
			names[word] = interest{isLocal: isPlain && qualifier(before) == "", qualifier: qualifier(before)}
		}
	}
	return names
}
