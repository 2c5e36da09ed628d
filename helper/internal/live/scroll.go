package live

// sheet is pieces set to a width. It typesets only those that it is asked about.
type sheet struct {
	pieces []*piece
	width  int
	theme  Theme
}

// spot is a line of a sheet. It keeps its place when the text grows or is set to another width.
type spot struct{ piece, line int }

func (a spot) before(b spot) bool { return a.piece < b.piece || a.piece == b.piece && a.line < b.line }

func (s sheet) lines(piece int) []string { return s.pieces[piece].lines(s.width, s.theme) }

// from returns at most height lines, and whether more follow.
func (s sheet) from(top spot, height int) (lines []string, more bool) {
	for ; top.piece < len(s.pieces) && len(lines) <= height; top = (spot{top.piece + 1, 0}) {
		own := s.lines(top.piece)
		lines = append(lines, own[min(top.line, len(own)):]...)
	}
	return lines[:min(len(lines), height)], len(lines) > height
}

// lastPage is the top from which the end can be seen.
func (s sheet) lastPage(height int) spot { return s.move(spot{len(s.pieces), 0}, -height) }

// move goes down by some lines, or up, and stops at either end.
func (s sheet) move(at spot, lines int) spot {
	at = spot{min(at.piece, len(s.pieces)), at.line + lines}
	for at.line < 0 && at.piece > 0 {
		at = spot{at.piece - 1, at.line + len(s.lines(at.piece-1))}
	}
	for at.piece < len(s.pieces) && at.line >= len(s.lines(at.piece)) {
		at = spot{at.piece + 1, at.line - len(s.lines(at.piece))}
	}
	return spot{at.piece, max(at.line, 0)}
}
