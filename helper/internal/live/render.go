package live

import (
	"io"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"claude-council/helper/internal/report"
)

const (
	// widestProse is as long as a line can be and still be read.
	widestProse = 120
	// mostTypeset is how much of one answer is laid out for the scrollback. The rest is only wrapped, which is far quicker.
	mostTypeset = 64 << 10
)

// Print lays a document out for a terminal. What a model wrote stands behind a bar, so that it cannot pass for ours.
func Print(w io.Writer, doc *report.Document, width int, s Settings) error {
	var out strings.Builder
	for _, part := range doc.Parts() {
		out.WriteString("\n")
		if part.Quoted {
			out.WriteString(s.iterm.mark())
		}
		done := 0
		for _, p := range cut(part.Markdown, inBulk) {
			p.quoted, p.asWritten = part.Quoted, part.Quoted && done >= mostTypeset
			done += len(p.markdown)
			for _, line := range p.lines(min(width, widestProse), s.Theme) {
				out.WriteString(line + "\n")
			}
		}
	}
	// Ours are among the usual 256 colours, so only a poorer terminal needs them converted.
	if s.profile == colorprofile.ANSI {
		w = &colorprofile.Writer{Forward: w, Profile: s.profile}
	}
	_, err := io.WriteString(w, out.String()+"\n")
	return err
}

// piecesOf is a document for the view, which typesets what is scrolled to.
func piecesOf(doc *report.Document) (pieces []*piece) {
	for i, part := range doc.Parts() {
		if i > 0 {
			pieces = append(pieces, &piece{asWritten: true})
		}
		for _, p := range cut(part.Markdown, byBlock) {
			p.quoted = part.Quoted
			pieces = append(pieces, p)
		}
	}
	return pieces
}
