package view

import (
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// FindingLine is a finding's id, severity, place and title, in Markdown.
func FindingLine(f record.Finding) string {
	line := ClaimLine(f.Severity, f.Place, f.Title)
	if f.ID == "" {
		return line
	}
	return text.Code(f.ID) + " " + line
}

// ClaimLine is a severity, a place and a title, in Markdown.
func ClaimLine(severity record.Severity, place record.Place, title string) string {
	line := "**" + Plain(string(severity)) + "**"
	if place.Path != "" {
		line += " " + text.Code(text.Clip(place.Where(), 300))
	}
	if place.Removed {
		line += " (removed)"
	}
	return line + ": " + Sentence(title)
}

// RowOf flattens a finding.
func RowOf(f record.Finding) FindingRow {
	return FindingRow{
		Severity: f.Severity, Title: f.Title, Path: f.Path, Line: f.Line, Standing: f.Standing, Blocks: f.Blocks, Seats: strings.Join(f.Seats, " "),
		Code: f.Code, Fix: f.Fix, ID: f.ID, State: f.State,
	}
}

// DismissalRows gives the reason for each finding that is dismissed.
func DismissalRows(findings []record.Finding) (rows []DismissalRow) {
	for _, f := range findings {
		if f.Dismissal != nil {
			rows = append(rows, DismissalRow{f.ID, f.Dismissal.Reason})
		}
	}
	return rows
}
