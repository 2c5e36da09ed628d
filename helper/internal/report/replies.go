package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// replies adds a section with whatever text the calls hold, unless they hold none.
func (p *page) replies(title string, calls []record.Call) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c record.Call) bool { return strings.TrimSpace(c.Text) == "" })
	if len(calls) > 0 {
		p.section(title)
	}
	labels := p.labels()
	for _, call := range calls {
		// What a failed call had written counts for nothing, but it was paid for.
		p.detail(!call.Answered(), func() {
			p.quote("### "+p.byline(call, labels[call.Seat]), call.Text)
			p.list("", sourceLines(call))
		})
	}
}

// byline names a call's author, with all that qualifies its words.
func (p *page) byline(call record.Call, label string) string {
	parts := []string{plain(call.Seat), modelOf(call)}
	if seat, _ := p.run.Seat(call.Seat); call.Role != "" && seat.Role.ID == call.Role {
		parts = append(parts, plain(seat.Role.Name))
	} else if call.Role != "" {
		parts = append(parts, plain(call.Role))
	}
	if label != "" && !call.Chair {
		parts = append(parts, "Response "+plain(label))
	}
	line := strings.Join(parts, " · ")
	if call.Step != "" {
		line += " (" + plain(call.Step) + ")"
	}
	if call.Status != record.OK {
		line += " (incomplete)"
	}
	if call.WithoutImage {
		line += " (answered without the image)"
	}
	return line
}

func sourceLines(call record.Call) []string {
	var lines []string
	for _, source := range call.Sources {
		line := "Source"
		if source.ID != "" {
			line += " " + plain(source.ID)
		}
		lines = append(lines, fmt.Sprintf("%s: %s %s", line, plain(text.Clip(source.Title, 100)), text.Code(text.Clip(source.URL, 500))))
	}
	return lines
}

// labels gives each seat's blind label.
func (p *page) labels() map[string]string {
	labels := map[string]string{}
	for _, call := range p.run.Calls {
		for _, shown := range call.Shown {
			labels[shown.Seat] = shown.Label
		}
	}
	return labels
}

// legend says who is behind the letters that a chair or a judge speaks of.
func (p *page) legend() {
	var entries []string
	for seat, label := range p.labels() {
		entries = append(entries, plain(label+" is "+seat))
	}
	if slices.Sort(entries); len(entries) > 0 {
		p.say("The answers were judged blind: Response %s. There was one judge, so the effect of their order was not controlled.", text.Clip(strings.Join(entries, ", "), 1000))
	}
}

// synthesis adds the chair's words, if there are any.
func (p *page) synthesis() {
	if p.run.Result.Synthesis != "" {
		p.conclusion("## Synthesis", p.run.Result.Synthesis)
		p.legend()
	}
}
