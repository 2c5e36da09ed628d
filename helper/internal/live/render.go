package live

import (
	"strings"

	"charm.land/glamour/v2"

	"claude-council/helper/internal/report"
	"claude-council/helper/internal/text"
)

// Render lays a document out for a terminal. What a model wrote stands behind a bar, so that it cannot pass for ours.
func Render(doc *report.Document, width int, style string) (string, error) {
	ours, err := glamour.NewTermRenderer(glamour.WithStandardStyle(style), glamour.WithWordWrap(width))
	if err != nil {
		return "", err
	}
	theirs, err := glamour.NewTermRenderer(glamour.WithStandardStyle(style), glamour.WithWordWrap(width-3))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, part := range doc.Parts() {
		renderer, bar := ours, ""
		if part.Quoted {
			renderer, bar = theirs, "  │"
		}
		// An entity such as &#27; would become a control character once rendered.
		rendered, err := renderer.Render(strings.ReplaceAll(text.Printable(part.Markdown), "&#", "&amp;#"))
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(strings.Trim(rendered, "\n") + "\n") {
			out.WriteString(bar + line)
		}
		out.WriteString("\n")
	}
	return out.String(), nil
}
