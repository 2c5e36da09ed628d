package material

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/slice"
)

// The limits on what a question brings, in bytes.
const (
	namedBytes  = 30000
	surveyBytes = 12000
	mapBytes    = 5000
	// A question has no diff to start from, so its seats may follow a longer trail than judges.
	questionLookUpBytes = 80000
)

// Question is what the seats are asked, outside a review.
type Question struct {
	Text string
	// AboutProject is set if that is known, whatever the words.
	AboutProject bool
	// NamedFilesOnly limits the background to the files that the words name.
	NamedFilesOnly bool
}

// AddForQuestion adds what a question about the project brings: the code that it names, the rules, a map, the code that has
// its words, and look-ups. A general question gets nothing. most is as for AddBackground.
func (p Project) AddForQuestion(ctx context.Context, m *Material, q Question, most int) error {
	if p.Repo == nil {
		return nil
	}
	g, err := p.newLazyGuard(ctx, *m)
	if err != nil {
		return err
	}
	view, room := g.view, namedBytes+surveyBytes+mapBytes+rulesBytes
	terms := LookUpTerms{Root: p.Root, Dir: p.Dir, Bytes: questionLookUpBytes}
	var paths, attached, notes []string
	left := most
	for _, item := range m.Items {
		if left -= len(item.Text); isOfProject(item) && view.Has(item.Path) {
			paths = append(paths, item.Path)
		}
		if item.Kind == KindNote && item.Path != Stdin {
			notes = append(notes, item.Text)
		} else if !isOfProject(item) || filetype.IsDocument(item.Path) {
			attached = append(attached, item.Text)
		}
	}
	if most > 0 {
		room, terms.Bytes = min(room, left/2), min(terms.Bytes, left/2)
	}
	asked := codebase.Question{Text: q.Text, Attached: strings.Join(attached, "\n"), Notes: strings.Join(notes, "\n"), Folder: filepath.Base(p.Root)}
	if !q.AboutProject && len(paths) == 0 {
		about, err := view.IsAbout(ctx, asked)
		err = cmp.Or(err, g.failure)
		if m.Manifest.General = !about && err == nil; !about {
			return err
		}
	}
	if err := g.prepare(); err != nil || g.barsEverything() {
		return err
	}
	terms.Head = g.head
	var background []Excerpt
	add := func(kind Kind, found ...codebase.Excerpt) {
		for _, e := range found {
			if e.Size() <= room && !m.hasWholeFile(e.Path) && !slices.ContainsFunc(background, func(b Excerpt) bool { return b.covers(e) }) {
				background, room = append(background, NewExcerpt(kind, e)), room-e.Size()
				paths = append(paths, e.Path)
			}
		}
	}
	named, err := view.ForText(ctx, asked.Text+"\n"+asked.Notes+"\n"+asked.Attached, min(namedBytes, room*2/3))
	if err != nil || q.NamedFilesOnly {
		add(KindFile, slice.Filter(named, func(e codebase.Excerpt) bool { return e.Why == codebase.WhyNamed })...)
		m.SetBackground(background)
		return err
	}
	add(KindFile, named...)
	survey, err := view.Survey(ctx, q.Text, paths, min(surveyBytes, room/2), min(mapBytes, room/5))
	if err != nil {
		return err
	}
	rules, err := view.Rules(ctx, append(paths, slice.Map(survey.Code, func(e codebase.Excerpt) string { return e.Path })...), min(rulesBytes, room/4))
	add(KindRules, rules...)
	if survey.Map != "" {
		add(KindMap, codebase.Excerpt{Path: ".", Text: survey.Map})
	}
	add(KindFile, survey.Code...)
	if m.SetBackground(background); terms.Bytes >= leastLookUpBytes {
		m.LookUps = &terms
	}
	return err
}

// covers reports whether an excerpt has the middle of another.
func (e Excerpt) covers(other codebase.Excerpt) bool {
	middle := (other.First + other.Last) / 2
	return e.Path == other.Path && e.FirstLine <= middle && middle < e.FirstLine+strings.Count(e.Text, "\n")
}
