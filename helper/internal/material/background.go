package material

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// The limits on what seats are shown besides the material, in bytes.
const (
	// A part and its background share usualBytes, but the background of a large part still gets leastBackgroundBytes.
	usualBytes           = 43000
	leastBackgroundBytes = 24000
	rulesBytes           = 6000
	messagesBytes        = 3000
	// laterBackground times the size of a part bounds its background in a later review, so that a small fix costs little.
	// The rules count toward that, but are not cut for it: judges can look up code, and would not think to ask for them.
	laterBackground = 2
	leastLaterBytes = 1800
	// lookUpBytes bounds all the answers that a seat gets in one task. With less than leastLookUpBytes, none are offered.
	lookUpBytes      = 48000
	leastLookUpBytes = 2000
)

// LookUpTerms say where seats may look, and how much they may be shown.
type LookUpTerms struct {
	// Root is the project's, and Dir the directory in which the run was started.
	Root  string `json:"root"`
	Dir   string `json:"dir"`
	Bytes int    `json:"bytes"`
	// Head is the commit that was checked out. What it calls private stays so, even if HEAD moves before the run goes on.
	Head string `json:"head,omitempty"`
}

// AddBackground selects what helps to judge each part of the material, and lets seats look up more. It adds nothing
// to material that has no tie to the project. most, unless it is zero, is the user's limit on all that a prompt shows.
func (p Project) AddBackground(ctx context.Context, m *Material, question string, most int) error {
	if p.Repo == nil {
		return nil
	}
	g, err := p.newGuard(ctx, *m)
	if err != nil {
		return err
	}
	if g.barsEverything() {
		return nil
	}
	s := selector{Material: m, view: g.revisions[m.tree()].View, base: g.revisions[cmp.Or(m.Sources.Rules, m.Sources.From, g.head)].View, question: question}
	switch {
	case m.Sources.From != "" && !p.OfSnapshots:
		// A range may end in a tree, which has no messages.
		s.messages, _, _ = codebase.Messages(ctx, *p.Repo, git.Span{From: m.Sources.From, To: m.tree()}, g.policy, messagesBytes)
		s.messages = g.withoutPrivateCommits(ctx, s.messages)
	case m.Sources.Piped && !s.isApplied(ctx):
		return nil
	}
	terms := LookUpTerms{Root: p.Root, Dir: p.Dir, Bytes: lookUpBytes, Head: g.head}
	var background []Excerpt
	for i, part := range m.Parts() {
		budget := max(usualBytes-part.size(), leastBackgroundBytes)
		if most > 0 {
			budget = min(budget, (most-part.size())/2)
			terms.Bytes = min(terms.Bytes, (most-part.size())/2)
		}
		excerpts, err := s.forPart(ctx, part, budget)
		if err != nil {
			return err
		}
		for _, e := range excerpts {
			e.Part = i
			background = append(background, e)
		}
	}
	m.SetBackground(background)
	if (len(background) > 0 || slices.ContainsFunc(m.Items, isOfProject)) && terms.Bytes >= leastLookUpBytes {
		m.LookUps = &terms
	}
	return nil
}

// isOfProject reports whether an item is a file of the project, or a change to one.
func isOfProject(item Item) bool {
	return (item.Kind == KindFile || item.Kind == KindDiff) && filepath.IsLocal(item.Path)
}

// selector chooses the background of some material.
type selector struct {
	*Material
	// view is the project as it is reviewed, and base as it was before the change, or else at HEAD.
	view, base *codebase.View
	messages   []codebase.Message
	question   string
}

// isApplied reports whether the project holds the new lines of a piped patch, each in its place.
func (s selector) isApplied(ctx context.Context) bool {
	compared := false
	for _, item := range s.Items {
		// A notebook's source is shown without the quoting that it has on disk.
		if item.Kind != KindDiff || filetype.IsNotebook(item.Path) {
			continue
		}
		path, content, _ := s.view.Text(ctx, item.Path)
		onDisk := strings.Split(content, "\n")
		for _, line := range List(item).Lines {
			if line.Number == 0 || line.Removed() {
				continue
			}
			if path != item.Path || line.Number > len(onDisk) {
				return false
			}
			theirs := onDisk[line.Number-1]
			if !strings.Contains(line.Text+theirs, redact.Mark) && strings.TrimSpace(line.Text) != strings.TrimSpace(theirs) {
				return false
			}
			compared = true
		}
	}
	return compared
}

// forPart returns the messages, the rules and the code for one part, in the order in which they are kept when room is short.
func (s selector) forPart(ctx context.Context, part Part, budget int) (excerpts []Excerpt, err error) {
	var paths []string
	var patches []*patch.File
	prose := []string{s.question}
	for _, listing := range part {
		if isOfProject(listing.Item) {
			paths = append(paths, listing.Path)
		}
		if listing.Kind != KindDiff {
			prose = append(prose, listing.Text)
			continue
		}
		if filetype.IsNotebook(listing.Path) || filetype.IsLockFile(listing.Path) {
			continue // the lines around their changes are what a summary leaves out
		}
		for _, section := range patch.Split(listing.Text) {
			if section.File != nil {
				patches = append(patches, section.File)
			}
		}
	}
	add := func(kind Kind, found ...codebase.Excerpt) {
		for _, e := range found {
			if e.Size() <= budget && (kind == KindRules || !s.hasWholeFile(e.Path)) {
				excerpts, budget = append(excerpts, NewExcerpt(kind, e)), budget-e.Size()
			}
		}
	}
	messages, spared := s.messages, 0
	if s.isNarrowed() {
		messages, spared = messages[max(len(messages)-1, 0):], max(budget-max(laterBackground*part.size(), leastLaterBytes), 0)
	}
	for _, m := range messages {
		add(KindMessage, codebase.Excerpt{Path: fmt.Sprintf("%.10s", m.Commit), Text: text.Printable(m.Text)})
	}
	ofChange := s.Review != nil && s.Review.OfChange
	if ofChange && len(patches) == 0 {
		return excerpts, nil
	}
	var code []codebase.Excerpt
	if !ofChange {
		// The rules that apply are those of what the words name.
		if code, err = s.view.ForText(ctx, strings.Join(prose, "\n"), budget-min(rulesBytes, budget/4)); err != nil || len(code)+len(paths) == 0 {
			return nil, err
		}
		for _, e := range code {
			paths = append(paths, e.Path)
		}
	}
	rules, err := s.base.Rules(ctx, paths, min(rulesBytes, budget/4))
	if err != nil {
		return nil, err
	}
	for _, e := range rules {
		if old, ok := s.beforeMaterial(ctx, e); ok {
			add(KindRules, old)
		}
	}
	if budget -= spared; ofChange && budget > 0 {
		code, err = s.view.ForChange(ctx, patches, budget)
	}
	add(KindFile, code...)
	return excerpts, err
}

// beforeMaterial returns rules as they were before a piped patch, which HEAD may already hold.
// It reports false if that cannot be told, or if the same text is attached.
func (s selector) beforeMaterial(ctx context.Context, rules codebase.Excerpt) (codebase.Excerpt, bool) {
	items := slice.Filter(s.Items, func(item Item) bool { return item.Path == rules.Path })
	if slices.ContainsFunc(items, func(item Item) bool { return item.Kind == KindFile && item.Text == rules.Text }) {
		return rules, false
	}
	patches := slice.Filter(items, func(item Item) bool { return item.Kind == KindDiff })
	if s.Sources.From != "" || len(patches) == 0 {
		return rules, true
	}
	_, atHead, _ := s.base.Text(ctx, rules.Path)
	before, ok := textBefore(patches[0], atHead)
	if !ok || len(patches) > 1 {
		return rules, false
	}
	rules.Why, _, _ = strings.Cut(rules.Why, ";")
	rules.Text, rules.Last = before, strings.Count(before, "\n")
	return startOf(rules, rulesBytes)
}
