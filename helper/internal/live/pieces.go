package live

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"claude-council/helper/internal/text"
	reportview "claude-council/helper/internal/view"
)

// piece is a part of a Markdown text that is rendered on its own, and only when it is visible.
// So the cost of a frame does not grow with the answer's length.
type piece struct {
	markdown string
	// spaced pieces stand below a blank line, and quoted ones behind a bar.
	spaced, quoted bool
	// asWritten pieces are only wrapped.
	asWritten bool
	// copyable pieces do not wrap a line with a path or a run's id, so that it can be copied whole.
	copyable bool
	// names are put in place of the blind labels in a reply.
	names reportview.Names

	// rendered caches the lines for this width and theme.
	rendered []string
	width    int
	theme    Theme
}

func (p *piece) lines(width int, theme Theme) []string {
	if p.width == width && p.theme == theme {
		return p.rendered
	}
	p.width, p.theme = width, theme
	p.rendered = p.wrap(p.asWritten)
	if !p.asWritten && size(p.rendered) > maxGrowth*len(p.markdown)+growthAllowance {
		p.rendered = p.wrap(true)
	}
	return p.rendered
}

// A piece that padding, colours and links would make longer than this is shown as it was written.
const (
	maxGrowth       = 32
	growthAllowance = 4 << 10
)

func size(lines []string) (bytes int) {
	for _, line := range lines {
		bytes += len(line) + 1
	}
	return bytes
}

// wrap renders the piece, unless asWritten is set, and wraps it to its width.
func (p *piece) wrap(asWritten bool) (lines []string) {
	width, theme, bar := p.width, p.theme, ""
	if p.quoted {
		bar, width = theme.paint(silver, "│")+" ", width-2
	}
	var long []string
	if asWritten {
		long = verbatim(p.names.In(p.markdown))
	} else {
		long = renderMarkdown(p.names.In(p.markdown), width, theme)
	}
	if p.spaced {
		long = append([]string{""}, long...)
	}
	for _, line := range long {
		if p.copyable && hasPathOrID(line) {
			lines = append(lines, line)
			continue
		}
		for _, short := range wrapLine(line, width) {
			lines = append(lines, strings.TrimRight(bar+short, " "))
		}
	}
	return lines
}

// hasPathOrID takes any very long word for a path or a run's id.
func hasPathOrID(line string) bool {
	return slices.ContainsFunc(strings.Fields(ansi.Strip(line)), func(word string) bool { return utf8.RuneCountInString(word) >= 30 })
}

// pieceSize gives a piece's size in bytes. A piece ends with the first block that takes it to least, and never exceeds most.
type pieceSize struct{ least, most int }

var (
	// byBlock is for streamed text: only the last block has to be rendered again.
	byBlock = pieceSize{1, 3 << 10}
	// byWholeBlock is for text that is rendered once, and keeps a long table in one piece.
	byWholeBlock = pieceSize{1, 48 << 10}
	// inBulk keeps any usual answer whole, so that its reference links work.
	inBulk = pieceSize{32 << 10, 48 << 10}
)

// splitter splits Markdown into pieces as it arrives.
type splitter struct {
	pieceSize
	// pieces ends with the one that is growing.
	pieces []*piece
	bytes  int
	// rest is the growing piece's own text. lead reopens the fence or table in which it begins.
	lead, rest string
}

// splitPieces splits a whole text into pieces.
func splitPieces(markdown string, by pieceSize) []*piece {
	p := splitter{pieceSize: by}
	p.add(markdown)
	return p.pieces
}

// add appends text, and closes each piece that is now complete.
func (p *splitter) add(words string) {
	if words == "" {
		return
	}
	if p.bytes == 0 {
		p.pieces = []*piece{{}}
		// A structured reply would otherwise run together as one paragraph.
		if strings.HasPrefix(words, "{") {
			p.lead = "```json\n"
		}
	}
	p.bytes, p.rest = p.bytes+len(words), p.rest+words
	for {
		last := p.pieces[len(p.pieces)-1]
		end, lead, between := p.findEnd()
		*last = piece{markdown: p.lead + p.rest[:cmp.Or(end, len(p.rest))], spaced: last.spaced}
		if end == 0 {
			return
		}
		p.lead, p.rest = lead, p.rest[end:]
		p.pieces = append(p.pieces, &piece{spaced: between})
	}
}

// maxLead keeps a huge fence line or table header from being repeated in every piece.
const maxLead = 500

// maxCodePiece is the size, in bytes, at which a code block is cut into pieces.
const maxCodePiece = 4 << 10

// manyPieces is the count above which short blocks share a piece, since a piece takes more memory than their text.
const manyPieces = 1000

// findEnd finds where the growing piece ends, or 0: between two blocks if it can, else after a line, else after a word.
func (p *splitter) findEnd() (at int, lead string, betweenBlocks bool) {
	window := text.Head(p.rest, p.most)
	least := p.least
	if len(p.pieces) > manyPieces {
		least = max(least, p.most/2)
	}
	var open blockTracker
	for line := range strings.Lines(p.lead) {
		open.read(line)
	}
	for line := range strings.Lines(window) {
		if at >= least && open.ended() && !strings.ContainsAny(line[:1], " \t\r\n") {
			return at, "", true
		}
		if !strings.HasSuffix(line, "\n") {
			break
		}
		// Highlighting makes code the slowest to render, so it is cut sooner, but never just before its closing fence.
		inLongCode := open.fence != "" && at >= min(p.most/3, maxCodePiece)
		if inLongCode && len(open.lead) <= maxLead && !strings.Contains(line, open.fence) {
			return at, open.lead, false
		}
		open.read(line)
		at += len(line)
	}
	if len(p.rest) <= p.most {
		return 0, "", false
	}
	if at == 0 {
		at = cmp.Or(strings.LastIndexByte(window, ' ')+1, len(window), 1)
	}
	if len(open.lead) > maxLead {
		return at, "", false
	}
	return at, open.lead, open.ended()
}

// blockTracker tracks, line by line, whether Markdown is inside a code block or a table.
type blockTracker struct {
	// fence is the run of backticks or tildes that closes the open code block.
	fence string
	// lead is the line that opened it, or the head of the open table.
	lead     string
	previous string
}

// ended reports whether the last line was a blank one outside a code block.
func (b *blockTracker) ended() bool { return b.fence == "" && strings.TrimSpace(b.previous) == "" }

func (b *blockTracker) read(line string) {
	bare := strings.TrimSpace(line)
	switch {
	case b.fence != "":
		if strings.HasPrefix(bare, b.fence) && strings.Trim(bare, b.fence[:1]) == "" {
			b.fence, b.lead = "", ""
		}
	case strings.HasPrefix(bare, "~~~") || strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"):
		b.fence, b.lead = bare[:len(bare)-len(strings.TrimLeft(bare, bare[:1]))], bare+"\n"
	case bare == "":
		b.lead = ""
	case strings.Contains(bare, "|") && strings.Contains(bare, "-") && strings.Trim(bare, "|-: ") == "": // the rule under a table's header
		b.lead = b.previous + line
	}
	b.previous = line
}
