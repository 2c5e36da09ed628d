package view

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Page is the Document of a run, with the helpers that its sections share.
type Page struct {
	*Document
	Run *record.Run
	// opened is the id of the call whose reply opens the page, and is not shown again.
	opened string
}

// NewPage starts an empty page.
func NewPage(run *record.Run) *Page { return &Page{Document: new(Document), Run: run} }

// Replies adds a section with whatever text the calls hold, unless they hold none.
func (p *Page) Replies(title string, calls []record.Call) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c record.Call) bool { return strings.TrimSpace(c.Text) == "" || p.opened != "" && c.ID == p.opened })
	if len(calls) > 0 {
		p.Heading(title)
	}
	for _, call := range calls {
		// What a failed call had written counts for nothing, but it was paid for.
		p.Detail(!call.Answered(), func() {
			p.Quote("### "+p.Byline(call), call.Text)
			p.List("", SourceLines(call))
		})
	}
}

// Byline names a call's seat, model and role, and says if the reply is incomplete.
func (p *Page) Byline(call record.Call) string {
	parts := slice.NonEmpty(SeatName(call.Seat), ModelOf(call))
	if seat, _ := p.Run.Seat(call.Seat); call.Role != "" && seat.Role.ID == call.Role {
		parts = append(parts, Plain(seat.Role.Name))
	} else if call.Role != "" {
		parts = append(parts, Plain(call.Role))
	}
	line := strings.Join(parts, " · ")
	if step := StepName(call.Step); step != "" {
		line += " (" + Plain(step) + ")"
	}
	if call.Status != record.OK {
		line += " (incomplete)"
	}
	if call.WithoutImage {
		line += " (answered without the image)"
	}
	return line
}

var (
	lookStep  = text.Pattern(`-?` + record.LookStep + `\d+`)
	stepWords = strings.NewReplacer(record.RepairStep, "restated", record.RetryStep, "second try", "-", " ")
)

// StepName puts a call's step in plain words. How often the seat looked something up is left out.
func StepName(step string) string {
	return strings.TrimSpace(stepWords.Replace(lookStep().ReplaceAllString(step, "")))
}

// SourceLines lists the web sources that a reply cites, in Markdown.
func SourceLines(call record.Call) []string {
	return slice.Map(call.Sources, func(source provider.Source) string {
		name := strings.TrimSuffix("Source "+Plain(source.ID), " ")
		return fmt.Sprintf("%s: %s %s", name, Plain(text.Clip(source.Title, 100)), text.Code(text.Clip(source.URL, 500)))
	})
}

// Labels maps each seat to its blind label.
func (p *Page) Labels() map[string]string {
	labels := map[string]string{}
	for _, call := range p.Run.Calls {
		for _, shown := range call.Shown {
			labels[shown.Seat] = shown.Label
		}
	}
	return labels
}

// Synthesis adds the chair's words, if there are any, and says whose they are.
func (p *Page) Synthesis() {
	synthesis := p.Run.Result.Synthesis
	if synthesis == "" {
		return
	}
	p.Conclusion("## Synthesis", synthesis)
	if chair, ok := slice.Find(p.Run.Calls, func(c record.Call) bool { return c.Chair && c.Text == synthesis }); ok {
		p.Paragraph("Summed up by %s.", p.Byline(chair))
	}
}

// SeatName is a seat's id in Markdown, but "you" for the caller, who is the one reading.
func SeatName(id string) string {
	if id == record.CallerProvider {
		return "you"
	}
	return Plain(id)
}

// ModelName is a model and its effort, in Markdown.
func ModelName(model, effort string) string {
	if model == "" {
		return "its default"
	}
	return text.Code(text.Clip(strings.TrimSuffix(model+"@"+effort, "@"), 100))
}

// ModelOf names the model that answered a call, in Markdown. The caller may be a person, and have none.
func ModelOf(call record.Call) string {
	switch {
	case call.Provider == record.CallerProvider && call.Model == "":
		return ""
	case call.ModelUnverified && call.Model != "":
		return ModelName(call.Model, call.Effort) + " as requested"
	default:
		return ModelName(call.Model, call.Effort)
	}
}
