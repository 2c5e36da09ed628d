package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// sarifObject is an object of the standard, whose schema the tests check the output against.
type sarifObject = map[string]any

// The indexes of sarifRules.
const (
	blockerRule = iota
	noteRule
	inconclusiveRule
)

var sarifRules = []sarifObject{
	{"id": "council/blocker", "name": "Blocker", "shortDescription": sarifText("A judge says that this must be fixed first")},
	{"id": "council/note", "name": "Note", "shortDescription": sarifText("A judge suggests an improvement")},
	{"id": "council/inconclusive", "name": "Inconclusive", "shortDescription": sarifText("The review came to no conclusion, which is not a pass")},
}

// writeSARIF prints a SARIF 2.1.0 log. GitHub drops the results of an unsuccessful execution, so only a run
// with nothing to show is marked so. An inconclusive review has a result that says so, and never looks like a clean scan.
func writeSARIF(w io.Writer, s RunSubject) error {
	run := s.Run
	outcome := s.outcome()
	review, before, after := annotationsOf(run, outcome)
	successful := outcome.Review != nil && (run.Error == nil || len(review.Findings)+len(review.Salvaged) > 0)
	results, notifications := []sarifObject{}, []sarifObject{}
	if successful && review.Outcome == record.OutcomeInconclusive {
		results = append(results, sarifResult(run, inconclusiveRule, review.Summary))
		for _, salvaged := range review.Salvaged {
			results = append(results, sarifResult(run, inconclusiveRule, salvaged))
		}
	}
	for _, a := range slices.Concat(review.Findings, review.Dismissed) {
		f, rule := a.Finding, noteRule
		if f.Severity.IsBlocker() {
			rule = blockerRule
		}
		result := sarifResult(run, rule, a.Annotation)
		result["properties"] = sarifObject{"severity": f.Severity, "standing": f.Standing, "blocks": f.Blocks, "seats": f.Seats, "state": f.State, "new": f.New}
		if f.ID != "" {
			// Code scanning follows an alert by this one partial fingerprint, and ignores all others.
			result["fingerprints"], result["partialFingerprints"] = sarifObject{"council/v1": f.ID}, sarifObject{"primaryLocationLineHash": f.ID}
		}
		if f.Dismissal != nil {
			result["suppressions"] = []sarifObject{{"kind": "external", "status": "accepted", "justification": text.Line(f.Dismissal.Reason)}}
		}
		results = append(results, result)
	}
	for _, a := range append(before, after...) {
		// To SARIF, an error here means that the tool itself has failed.
		if a.Level == view.Error && successful {
			a.Level = view.Note
		}
		notifications = append(notifications, sarifObject{"level": a.Level, "message": sarifText(a.Message)})
	}
	return WriteJSON(w, sarifObject{"$schema": sarifSchema, "version": "2.1.0", "runs": []sarifObject{{
		"tool":        sarifObject{"driver": sarifObject{"name": "claude-council", "version": run.Version, "rules": sarifRules}},
		"invocations": []sarifObject{{"executionSuccessful": successful, "toolExecutionNotifications": notifications}},
		"results":     results,
		"properties":  sarifObject{"id": run.ID, "status": run.Status, "outcome": review.Outcome, "independence": run.Independence},
	}}})
}

// sarifResult makes a result of an annotation. One without a place is put on the first file reviewed.
func sarifResult(run *record.Run, rule int, a view.Annotation) sarifObject {
	// Code scanning refuses a whole log over one result without a location.
	a = withPlace(run, a)
	return sarifObject{
		"ruleId": sarifRules[rule]["id"], "ruleIndex": rule, "level": a.Level, "message": sarifText(a.Message),
		// SARIF wants either all results or none to have suppressions.
		"suppressions": []sarifObject{},
		"locations":    []sarifObject{{"physicalLocation": sarifLocation(a.Place)}},
	}
}

func sarifLocation(place record.Place) sarifObject {
	artifact := sarifObject{"uri": (&url.URL{Path: place.Path}).String(), "uriBaseId": "%SRCROOT%"}
	if filepath.IsAbs(place.Path) {
		artifact = sarifObject{"uri": (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(place.Path), "/")}).String()}
	}
	location := sarifObject{"artifactLocation": artifact}
	if place.Line > 0 {
		location["region"] = sarifObject{"startLine": place.Line, "endLine": max(place.Line, place.EndLine)}
	}
	return location
}

// sarifMarkup keeps a judge's words from making a link or a placeholder, which even SARIF's plain text can hold.
var sarifMarkup = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

func sarifText(s string) sarifObject { return sarifObject{"text": sarifMarkup.Replace(s)} }
