package codebase

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// commonWords say nothing of what a question is about.
var commonWords = wordSet(`a about actually after all also an and any are as at be been before being but by can code codebase could did do does doesn don each ever exactly explain
	for from get gets had happen happens has have here how if in into is isn it its just line lines many me much my no not of on one only or our out project repo repository should so
	some than that the their them then there these they this those to too use used uses using was we were what when where whether which while who why will with without work works would you`)

var wordPart = text.Pattern(`[A-Z]?[a-z]+|[A-Z]+|\pL+`)

// terms are a question's telling words, in lower case and without their endings.
func terms(question string) (found []string) {
	const most = 24
	for _, word := range wordPart().FindAllString(question, maxMentions) {
		if word = strings.ToLower(word); len(word) < 3 || commonWords[word] {
			continue
		}
		for _, ending := range []string{"ing", "ies", "ed", "es", "s", "e"} {
			if root, cut := strings.CutSuffix(word, ending); cut && len(root) > 3 {
				word = root
				break
			}
		}
		if !slices.Contains(found, word) && len(found) < most {
			found = append(found, word)
		}
	}
	return found
}

// Relevance scores files for a question by the words that their paths and texts share with it.
// A rare word counts for more, and source for more than tests and documents.
func Relevance(question string, paths []string, textOf func(i int) string) []float64 {
	scores, _ := relevance(question, paths, textOf)
	return scores
}

// moduleBonus is for a file or directory that the question names.
const moduleBonus = 3

// relevance is BM25, with a bonus for a term in the path. It also returns the weight of each term.
func relevance(question string, paths []string, textOf func(i int) string) (scores, weights []float64) {
	const usualFileBytes = 8000
	terms, asked := terms(question), wordSet(strings.ToLower(strings.Join(wordPart().FindAllString(question, maxMentions), " ")))
	shares, holders := make([][]float64, len(paths)), make([]float64, len(terms))
	for i, name := range paths {
		name, content := strings.ToLower(name), strings.ToLower(textOf(i))
		shares[i] = make([]float64, len(terms))
		for t, term := range terms {
			n := float64(strings.Count(content, term))
			if shares[i][t] = n / (n + 1 + float64(len(content))/usualFileBytes); strings.Contains(name, term) {
				shares[i][t]++
			}
			if shares[i][t] > 0 {
				holders[t]++
			}
		}
	}
	weights = slice.Map(holders, func(n float64) float64 { return math.Log1p(float64(len(paths)) / (n + 1)) })
	scores = make([]float64, len(paths))
	for i, name := range paths {
		scores[i] = leastScore // without a word in common, source still comes first
		if slices.ContainsFunc([]string{stem(name), path.Base(path.Dir(name))}, func(module string) bool { return asked[module] && !commonWords[module] }) {
			scores[i] += moduleBonus
		}
		for t, share := range shares[i] {
			scores[i] += share * weights[t]
		}
		scores[i] *= standing(name) * standing(name)
	}
	return scores, weights
}

// Survey is what a question's plain words lead to.
type Survey struct {
	// Code is the passages that hold most of those words, best first.
	Code []Excerpt
	// Map lists directories with their files, as many as fit of those that bear most on the question.
	Map string
}

// Survey finds where a question's answer may lie. The map favours the directories of the paths in near.
func (v *View) Survey(ctx context.Context, question string, near []string, codeBytes, mapBytes int) (Survey, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	files := v.filter(func(f *file) bool { return !filetype.IsInternalOrVendored(f.path) && !filetype.IsMedia(f.path) })
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(b.standing(), a.standing()) })
	if _, err := v.load(ctx, files, maxSearchedBytes); err != nil {
		return Survey{}, err
	}
	scores, weights := relevance(question, slice.Map(files, func(f *file) string { return f.path }), func(i int) string { return files[i].raw })
	score, nearDirs := map[*file]float64{}, map[string]bool{}
	for _, name := range near {
		nearDirs[path.Dir(name)] = true
	}
	reworked := wordSet(strings.Join(reworkedNames(strings.ToLower(question)), " "))
	isReworked := func(f *file) bool { return reworked[stem(f.path)] || reworked[path.Base(path.Dir(f.path))] }
	for i, f := range files {
		if isReworked(f) {
			scores[i] += moduleBonus * f.standing()
		}
		if score[f] = scores[i]; nearDirs[path.Dir(f.path)] {
			score[f] = 2*score[f] + f.standing()
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(score[b], score[a]) })
	const mostFiles = 10
	s := v.newSelection()
	for _, f := range files[:min(len(files), mostFiles)] {
		if v.open(f) == nil {
			continue
		}
		sheet, scale := s.sheet(f.source), score[f]/score[files[0]]
		sheet.markTerms(terms(question), weights, scale)
		if isReworked(f) {
			const openingLines = 60
			sheet.spread(0, 0, openingLines, inDefinition, scale, "is in the module that the question names")
		}
	}
	return Survey{s.pick(codeBytes), v.drawMap(files, mapBytes)}, nil
}

// markTerms scores the code around the few lines of a file that hold the most of some terms.
func (s *sheet) markTerms(terms []string, weights []float64, scale float64) {
	const mostLines = 4
	held, lines := make([]float64, len(s.lines)), []int{}
	for line := range s.lines {
		lower := strings.ToLower(s.shown(line))
		for t, term := range terms {
			if strings.Contains(lower, term) {
				held[line] += weights[t]
			}
		}
		if held[line] > 0 && !isImport(s.lines[line]) {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(held[b], held[a]) })
	for _, line := range lines[:min(len(lines), mostLines)] {
		s.spread(line, line-12, line+20, inDefinition, scale*scale*held[line], "has words of the question")
	}
}

// drawMap writes a line for each directory of the first files that fit, and then names other directories, outermost first.
func (v *View) drawMap(files []*file, budget int) string {
	const lineBytes = len("/: and 1000 more\n")
	named, total := map[string][]string{}, map[string]int{}
	var dirs []string
	files = slices.DeleteFunc(files, v.denies)
	for _, f := range files {
		dir := path.Dir(f.path)
		if total[dir]++; total[dir] == 1 {
			dirs = append(dirs, dir)
		}
	}
	reserved := budget / 4
	for _, f := range files {
		dir, name := path.Dir(f.path), text.Line(path.Base(f.path))
		cost := len(name) + 1
		if named[dir] == nil {
			cost += len(dir) + lineBytes
		}
		if cost > budget-reserved {
			break
		}
		named[dir], budget = append(named[dir], name), budget-cost
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	var lines []string
	for _, dir := range dirs {
		slices.Sort(named[dir])
		line := text.Line(dir) + "/: " + strings.Join(named[dir], " ")
		switch more := total[dir] - len(named[dir]); {
		case named[dir] == nil:
			if line += text.Count(more, "file"); len(line) >= budget {
				continue
			}
			budget -= len(line) + 1
		case more > 0:
			line += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
