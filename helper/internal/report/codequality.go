package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// qualityIssue is an item of GitLab's Code Quality report. GitLab merges those whose fingerprints are equal.
type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// writeCodeQuality prints GitLab's Code Quality report. An empty one reads as clean, so a run without a conclusion has an item that says so.
func writeCodeQuality(w io.Writer, s RunSubject) error {
	review, _, _ := annotationsOf(s.Run, s.outcome())
	issues := []qualityIssue{}
	add := func(check, fingerprint, severity string, a view.Annotation) {
		a = withPlace(s.Run, a)
		issue := qualityIssue{Description: text.Line(a.Message), CheckName: check, Fingerprint: fingerprint, Severity: severity}
		issue.Location.Path, issue.Location.Lines.Begin = a.Place.Path, max(a.Place.Line, 1)
		issues = append(issues, issue)
	}
	if review.Outcome == "" || review.Outcome == record.OutcomeInconclusive {
		add("council/inconclusive", "inconclusive", "major", review.Summary)
	}
	for _, a := range review.Findings {
		f, check := a.Finding, "council/note"
		if f.Severity.IsBlocker() {
			check = "council/blocker"
		}
		// Runs of earlier versions have no ids.
		digest := sha256.Sum256([]byte(f.Where() + "\n" + f.Title))
		add(check, cmp.Or(f.ID, fmt.Sprintf("%x", digest[:8])), qualitySeverity(a), a.Annotation)
	}
	return WriteJSON(w, issues)
}

func qualitySeverity(a view.FindingAnnotation) string {
	switch {
	case a.Level == view.Error && a.Finding.Severity == record.SeverityCritical:
		return "blocker"
	case a.Level == view.Error:
		return "critical"
	case a.Level == view.Warning:
		return "major"
	case a.Finding.Severity == record.SeverityLow:
		return "minor"
	default:
		return "info" // it was refuted, or has no place in the code
	}
}
