package live

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// cellGap is what a column takes besides its text.
	cellGap = 3
	// leastForWide is the room for text in wide characters, which has no spaces and can break anywhere.
	leastForWide = 12
)

// fitTables narrows the rendered tables that are too wide. glamour would break their words, and clip their heads.
func fitTables(lines []string, width int) (fitted []string) {
	for i := 0; i < len(lines); i++ {
		if i+1 == len(lines) || !isRule(lines[i+1]) || ansi.StringWidth(lines[i+1]) <= width {
			fitted = append(fitted, lines[i])
			continue
		}
		rule := ansi.Strip(lines[i+1])
		rows := [][]string{cellsOf(lines[i], rule)}
		for i++; i+1 < len(lines) && strings.Contains(lines[i+1], "│"); i++ {
			rows = append(rows, cellsOf(lines[i+1], rule))
		}
		if widths := columnWidths(rows, width); widths != nil {
			fitted = append(fitted, asTable(rows, widths)...)
		} else {
			fitted = append(fitted, asList(rows)...)
		}
	}
	return fitted
}

// isRule tells the line under a table's head. One in a code block or a quote is indented, and does not count.
func isRule(line string) bool {
	return strings.Contains(line, "┼") && strings.Trim(ansi.Strip(line), "─┼") == ""
}

func cellsOf(line, rule string) (cells []string) {
	left := 0
	for column := range strings.SplitSeq(rule, "┼") {
		right := left + ansi.StringWidth(column)
		padded := ansi.Strip(ansi.Cut(line, left, right))
		if words := strings.Trim(padded, " "); words == "" {
			cells = append(cells, "")
		} else {
			left += strings.Index(padded, words)
			cells = append(cells, ansi.Cut(line, left, left+ansi.StringWidth(words)))
		}
		left = right + 1
	}
	return cells
}

// columnWidths gives each column its longest word, and shares out the rest. It is nil if even that is too much.
func columnWidths(rows [][]string, width int) []int {
	widths, wanted := make([]int, len(rows[0])), make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			wanted[i] = max(wanted[i], ansi.StringWidth(cell))
			for word := range strings.FieldsSeq(ansi.Strip(cell)) {
				least := ansi.StringWidth(word)
				if least > utf8.RuneCountInString(word) {
					least = min(least, leastForWide)
				}
				widths[i] = max(widths[i], least)
			}
		}
	}
	spare := width + 1
	for _, least := range widths {
		spare -= least + cellGap
	}
	if spare < 0 {
		return nil
	}
	for spare > 0 && !slices.Equal(widths, wanted) {
		for i := range widths {
			if spare > 0 && widths[i] < wanted[i] {
				widths[i], spare = widths[i]+1, spare-1
			}
		}
	}
	return widths
}

func asTable(rows [][]string, widths []int) (lines []string) {
	for n, row := range rows {
		wrapped, height := make([][]string, len(row)), 0
		for i, cell := range row {
			wrapped[i] = hang(cell, widths[i])
			height = max(height, len(wrapped[i]))
		}
		for y := range height {
			cells := make([]string, len(row))
			for i := range row {
				if y < len(wrapped[i]) {
					cells[i] = wrapped[i][y]
				}
				cells[i] = fit(cells[i], widths[i])
			}
			lines = append(lines, " "+strings.Join(cells, " │ "))
		}
		if n == 0 {
			var rules []string
			for _, width := range widths {
				rules = append(rules, strings.Repeat("─", width+2))
			}
			lines = append(lines, strings.Join(rules, "┼"))
		}
	}
	return lines
}

// asList makes each row an item that names its columns.
func asList(rows [][]string) (lines []string) {
	if len(rows) == 1 {
		return []string{strings.Join(rows[0], " · ")}
	}
	for _, row := range rows[1:] {
		var facts []string
		for i, cell := range row {
			if cell != "" {
				facts = append(facts, strings.TrimPrefix(rows[0][i]+": "+cell, ": "))
			}
		}
		lines = append(lines, "• "+strings.Join(facts, " · "))
	}
	return lines
}
