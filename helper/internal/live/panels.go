package live

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	// These sizes include the border.
	minPanelWidth  = 38
	minPanelHeight = 5
	// panelInset is what the border and its padding take of the width.
	panelInset = 4
	titleInset = 8
)

// grid shows each row's newest call: side by side as far as the width allows, and a chair below the seats.
func (v *view) grid(rows []row, height int) (lines []string) {
	across, down := max(v.width/minPanelWidth, 1), max(height/minPanelHeight, 1)
	var bands [][]row // a band is one horizontal strip of panels
	for n := min(len(rows), across*down); n > 0; n-- {
		var seats, chairs []row
		for _, i := range pickRows(rows, n, noRow) {
			if rows[i].chair {
				chairs = append(chairs, rows[i])
			} else {
				seats = append(seats, rows[i])
			}
		}
		if bands = slices.Concat(splitEvenly(seats, across), splitEvenly(chairs, across)); len(bands) <= down {
			break
		}
	}
	for i, band := range bands {
		// Each takes its share of what is left, so that nothing is lost to rounding.
		bandHeight := (height - len(lines) + len(bands) - i - 1) / (len(bands) - i)
		joined, room := make([]string, bandHeight), v.width
		for j, r := range band {
			width := room / (len(band) - j)
			room -= width
			for n, line := range v.gridPanel(r, width, bandHeight) {
				joined[n] += line
			}
		}
		lines = append(lines, joined...)
	}
	return lines
}

// splitEvenly splits rows into as few bands as hold them, of equal length: four that fit three across make two and two.
func splitEvenly(rows []row, across int) [][]row {
	if len(rows) == 0 {
		return nil
	}
	bands := (len(rows) + across - 1) / across
	return slices.Collect(slices.Chunk(rows, (len(rows)+bands-1)/bands))
}

// gridPanel draws a row's panel in the grid. It shows the end of an answer that is arriving, and the start of a finished one.
func (v *view) gridPanel(r row, width, height int) []string {
	c := r.last()
	s, top := v.sheet(c.pieces(), width), position{}
	if c.state.running() {
		top = s.lastPage(height - 2)
	}
	return v.panel(r.shade, v.title(r, width), s, top, width, height)
}

// sheet lays pieces out for the inside of a panel.
func (v *view) sheet(pieces []*piece, panelWidth int) sheet {
	return sheet{pieces, max(min(panelWidth-panelInset, maxLineWidth), 1), v.settings.Theme}
}

// pieces returns the call's note, if it has one, and then its answer so far.
func (c *call) pieces() []*piece {
	for _, p := range c.answer.pieces {
		p.names = c.names
	}
	if c.note == "" {
		return c.answer.pieces
	}
	return slices.Concat([]*piece{{markdown: c.note, asWritten: true}, {asWritten: true}}, c.answer.pieces)
}

// history returns all of a row's answers, under a heading for each round.
func (r row) history() (pieces []*piece) {
	if len(r.calls) == 1 {
		return r.last().pieces()
	}
	for i, c := range r.calls {
		heading := &piece{markdown: "── " + label(c.round) + " ──", asWritten: true, spaced: i > 0}
		pieces = append(append(pieces, heading, &piece{asWritten: true}), c.pieces()...)
	}
	return pieces
}

// title names a row, with its role and round as far as they fit. With several rounds, the round comes first.
func (v *view) title(r row, panelWidth int) string {
	title, details := v.settings.Theme.bold(r.shade, r.name), []string{r.role, label(r.last().round)}
	if len(r.calls) > 1 {
		slices.Reverse(details)
	}
	for _, detail := range details {
		if longer := title + v.settings.Theme.paint(grey, " · "+detail); detail != "" && ansi.StringWidth(longer) <= panelWidth-titleInset {
			title = longer
		}
	}
	return title
}

// panel draws a sheet in a border, in exactly height lines of width cells.
func (v *view) panel(colour shade, title string, s sheet, top position, width, height int) []string {
	if width <= titleInset || height < 3 {
		return make([]string, height)
	}
	theme := v.settings.Theme
	body, more := s.linesFrom(top, height-2)
	above, below := "──", "──"
	if top != (position{}) {
		above = "↑─"
	}
	if more {
		below = "↓─"
	}
	title = ansi.Truncate(title, width-titleInset, "…")
	lines := []string{theme.paint(colour, "╭─ ") + title + theme.paint(colour, " "+strings.Repeat("─", max(width-7-ansi.StringWidth(title), 0))+above+"╮")}
	side := theme.paint(colour, "│")
	for _, line := range append(body, make([]string, height-2-len(body))...) {
		lines = append(lines, side+" "+fit(line, width-panelInset)+" "+side)
	}
	return append(lines, theme.paint(colour, "╰"+strings.Repeat("─", width-4)+below+"╯"))
}
