package live

import (
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"

	"claude-council/helper/internal/markdown"
	reportview "claude-council/helper/internal/view"
)

const (
	// maxLineWidth limits lines to a length that is easy to read.
	maxLineWidth = 120
	// renderTimeout limits the time spent rendering one answer. What is left of it is only wrapped.
	renderTimeout = 2 * time.Second
)

// Print lays a document out for a terminal. What a model wrote stands behind a bar, so that it cannot pass for ours.
func Print(w io.Writer, doc *reportview.Document, width int, s Settings) error {
	if s.Theme != Plain {
		w = &colorprofile.Writer{Forward: w, Profile: s.profile}
	}
	for i, part := range doc.Parts() {
		var out strings.Builder
		if i > 0 {
			out.WriteString("\n")
		}
		if part.Quoted {
			out.WriteString(s.iterm.mark())
		}
		by, done, began := byWholeBlock, 0, time.Now()
		if strings.Contains(part.Markdown, "]: ") { // it may define reference links
			by = inBulk
		}
		for _, p := range splitPieces(part.Markdown, by) {
			p.quoted, p.copyable = part.Quoted, !part.Quoted
			p.asWritten = part.Quoted && (done >= markdown.MaxLaidOut || time.Since(began) > renderTimeout)
			done += len(p.markdown)
			for _, line := range p.lines(min(width, maxLineWidth), s.Theme) {
				out.WriteString(line + "\n")
			}
			p.rendered = nil
		}
		if _, err := io.WriteString(w, out.String()); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// piecesOf splits a document into pieces for the view.
func piecesOf(doc *reportview.Document) (pieces []*piece) {
	for i, part := range doc.Parts() {
		if i > 0 {
			pieces = append(pieces, &piece{asWritten: true})
		}
		for _, p := range splitPieces(part.Markdown, byBlock) {
			p.quoted = part.Quoted
			pieces = append(pieces, p)
		}
	}
	return pieces
}
