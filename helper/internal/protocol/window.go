package protocol

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// leastQuoteBytes is the least that is kept of an answer: its position at the start and its verdict at the end.
const leastQuoteBytes = 500

// PromptContext is the opening of a prompt, and what it was made of.
type PromptContext struct {
	Text     string
	material material.Material
	question string
	// StaysWhole reports whether an item is under review, and so must not be cut. It is nil where none are.
	StaysWhole func(material.Item) bool
}

// NewContext renders the opening of a prompt: the material, any earlier questions, and the question.
func (s *Session) NewContext(m material.Material, question string) PromptContext {
	return PromptContext{Text: renderContext(m.Render(), s.History, 0, question), material: m, question: question}
}

// renderContext fills in the "context" template. dropped counts the earlier questions that are left out.
func renderContext(material string, history []record.Exchange, dropped int, question string) string {
	return prompts.Render("context", struct {
		Material string
		History  []record.Exchange
		Dropped  int
		Question string
	}{material, history, dropped, question})
}

// SetContext opens a turn's prompt with a context, and lets the engine shorten that prompt for a seat with a small window.
// The background is dropped first, and next the old turns of a follow-up. Then the longest texts are cut to one length: the material,
// the last earlier turn, and what the task quotes. The question, the instructions and what is under review stay whole.
func (s *Session) SetContext(turn *engine.Turn, c PromptContext) {
	turn.Prompt.Context, turn.MayLook = c.Text, c.material.LookUps != nil
	whole := fullPrompt{PromptContext: c, system: turn.Prompt.System, task: turn.Prompt.Task, history: s.History}
	turn.Shorten = whole.within
}

// addToTask puts text that must stay whole before and after a turn's task.
func addToTask(turn *engine.Turn, before, after string) {
	turn.Prompt.Task = before + turn.Prompt.Task + after
	shorten := turn.Shorten
	turn.Shorten = func(bytes int) engine.Shortened {
		short := shorten(bytes - len(before) - len(after))
		short.Task = before + short.Task + after
		return short
	}
}

// fullPrompt is a prompt before it is shortened.
type fullPrompt struct {
	PromptContext
	system, task string
	history      []record.Exchange
	// lostExcerpts counts what has been dropped of the background.
	lostExcerpts int
}

// within returns the longest version that has at most so many bytes, or else the shortest.
func (p fullPrompt) within(bytes int) engine.Shortened {
	background := p.material.Background
	without := func(excerpts int) engine.Shortened {
		p := p
		p.material.Background, p.lostExcerpts = background[:len(background)-excerpts], excerpts
		return p.withParts(renderContext(p.material.Render(), p.history, 0, p.question), p.task, losses{})
	}
	if len(background) > 0 && without(len(background)).Size() <= bytes {
		return without(sort.Search(len(background), func(excerpts int) bool { return without(excerpts).Size() <= bytes }))
	}
	p.material.Background, p.lostExcerpts = nil, len(background)
	old, rendered := max(len(p.history)-1, 0), ""
	if old > 0 {
		rendered = p.material.Render()
	}
	withoutOldest := func(dropped int) engine.Shortened {
		return p.withParts(renderContext(rendered, p.history[dropped:], dropped, p.question), p.task, losses{turns: dropped})
	}
	if old > 0 && withoutOldest(old).Size() <= bytes {
		return withoutOldest(sort.Search(old, func(dropped int) bool { return withoutOldest(dropped).Size() <= bytes }))
	}
	if shortest := p.cutTo(leastQuoteBytes); shortest.Size() > bytes {
		return shortest
	}
	tooLong := sort.Search(max(bytes, 0), func(extra int) bool { return p.cutTo(leastQuoteBytes+extra).Size() > bytes })
	return p.cutTo(leastQuoteBytes + max(tooLong-1, 0))
}

// cutTo is the version with only the last earlier turn, in which no text that may be cut is longer than limit.
func (p fullPrompt) cutTo(limit int) engine.Shortened {
	lost := losses{turns: max(len(p.history)-1, 0)}
	cut := func(s string) string {
		if len(s) > limit {
			lost.quotes++
		}
		return material.Shorten(s, limit)
	}
	history := slices.Clone(p.history[lost.turns:])
	for i, last := range history {
		history[i] = last.WithTexts(cut)
	}
	task := replaceFenced(p.task, cut)
	var rendered string
	rendered, lost.Loss = p.material.RenderWithin(limit, func(item material.Item) bool { return p.StaysWhole != nil && p.StaysWhole(item) })
	return p.withParts(renderContext(rendered, history, lost.turns, p.question), task, lost)
}

// withParts builds a shortened prompt from its context and task.
func (p fullPrompt) withParts(context, task string, lost losses) (short engine.Shortened) {
	lost.excerpts = p.lostExcerpts
	short.System, short.Context, short.Task, short.Note = p.system, context, task, lost.note()
	return short
}

// replaceFenced replaces each text that a template has put in a fence.
func replaceFenced(task string, replace func(string) string) string {
	var out strings.Builder
	for task != "" {
		line, rest, more := strings.Cut(task, "\n")
		out.WriteString(line)
		if more {
			out.WriteByte('\n')
		}
		task = rest
		ticks, isText := strings.CutSuffix(line, "text")
		if !isText || len(ticks) < 3 || strings.Trim(ticks, "`") != "" {
			continue
		}
		// A fence is longer than any run of backticks inside it.
		if end := strings.Index(rest, "\n"+ticks); end >= 0 {
			out.WriteString(replace(rest[:end]))
			task = rest[end:]
		}
	}
	return out.String()
}

// losses is what a shortened prompt lacks.
type losses struct {
	material.Loss
	// turns counts the earlier turns that were dropped, and quotes the answers and questions that were cut.
	turns, quotes int
	excerpts      int
}

// ToFitWindow opens every note about a shortened prompt.
const ToFitWindow = "To fit its context window, "

// note tells the user in a sentence what was lost, or is "" if nothing was.
func (l losses) note() string {
	var dropped, shortened, clauses []string
	if l.excerpts > 0 {
		dropped = append(dropped, text.Count(l.excerpts, "excerpt")+" of the project")
	}
	if l.turns > 0 {
		dropped = append(dropped, text.Count(l.turns, "old turn")+" of this conversation")
	}
	if len(l.Dropped) > 0 {
		dropped = append(dropped, shortPathList(l.Dropped))
	}
	if len(l.Shortened) > 0 {
		shortened = append(shortened, shortPathList(l.Shortened))
	}
	if l.quotes > 0 {
		shortened = append(shortened, text.Count(l.quotes, "earlier message"))
	}
	if len(dropped) > 0 {
		clauses = append(clauses, "it was not shown "+strings.Join(dropped, ", nor "))
	}
	if len(shortened) > 0 {
		clauses = append(clauses, "it saw only the start and the end of "+strings.Join(shortened, " and of "))
	}
	if len(clauses) == 0 {
		return ""
	}
	return ToFitWindow + strings.Join(clauses, ", and ") + "."
}

// shortPathList names few enough paths for a note to stay one line.
func shortPathList(paths []string) string {
	const most = 2
	names := slice.Map(paths[:min(len(paths), most)], func(path string) string { return text.Clip(text.Line(path), 50) })
	if more := len(paths) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, " and ")
}
