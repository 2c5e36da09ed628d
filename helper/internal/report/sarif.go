package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// sarifObject is an object of the standard, whose schema the tests hold the output against.
type sarifObject = map[string]any

var sarifRules = []sarifObject{
	{"id": "council/blocker", "name": "Blocker", "shortDescription": sarifText("A judge says that this must be fixed first")},
	{"id": "council/note", "name": "Note", "shortDescription": sarifText("A judge suggests an improvement")},
}

// writeSARIF prints a SARIF 2.1.0 log. A review that came to no conclusion is an
// unsuccessful execution, so that its lack of results is not taken for a clean scan.
func writeSARIF(w io.Writer, run *record.Run) error {
	results, notifications := []sarifObject{}, []sarifObject{}
	for _, f := range findingsOf(run) {
		results = append(results, sarifResult(run, f))
	}
	for _, a := range runAnnotations(run) {
		// To SARIF, an error here means that the tool itself has failed.
		if a.level == "error" && run.Error == nil {
			a.level = "note"
		}
		notifications = append(notifications, sarifObject{"level": a.level, "message": sarifText(a.message)})
	}
	concluded := run.Result.Review != nil && run.Error == nil && run.Result.Outcome != record.OutcomeInconclusive
	return record.Encode(w, sarifObject{"$schema": sarifSchema, "version": "2.1.0", "runs": []sarifObject{{
		"tool":        sarifObject{"driver": sarifObject{"name": "claude-council", "version": run.Version, "rules": sarifRules}},
		"invocations": []sarifObject{{"executionSuccessful": concluded, "toolExecutionNotifications": notifications}},
		"results":     results,
		"properties":  sarifObject{"id": run.ID, "status": run.Status, "outcome": reviewOutcome(run), "independence": run.Independence},
	}}})
}

func sarifResult(run *record.Run, f record.Finding) sarifObject {
	a, rule := annotate(run, f), 1
	if f.Severity.IsBlocker() {
		rule = 0
	}
	// Code scanning refuses a whole log over one result without a location.
	if first := slices.IndexFunc(run.Material.Files, onDisk); a.place.Path == "" && first >= 0 {
		a.place = record.Place{Path: run.Material.Files[first].Path}
		a.message += "\nIt has no place in a file, and is shown on the first one reviewed."
	}
	result := sarifObject{
		"ruleId": sarifRules[rule]["id"], "ruleIndex": rule, "level": a.level, "message": sarifText(a.message),
		"properties": sarifObject{"severity": f.Severity, "standing": f.Standing, "blocks": f.Blocks, "seats": f.Seats},
	}
	if a.place.Path != "" {
		result["locations"] = []sarifObject{{"physicalLocation": sarifLocation(a.place)}}
	}
	return result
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

// sarifText keeps a judge's words from making a link, which even SARIF's plain text can hold.
func sarifText(s string) sarifObject { return sarifObject{"text": strings.ReplaceAll(s, "](", "] (")} }
