package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// annotationsOf describes a run that has a review for the SARIF and GitHub formats.
func annotationsOf(run *record.Run) *view.Annotations {
	review := run.Result.Review
	level := map[record.Outcome]view.Level{record.OutcomeBlock: view.Error, record.OutcomeInconclusive: view.Warning}[review.Outcome]
	all := &view.Annotations{Outcome: review.Outcome}
	opening := append([]string{reviewSummary(review)}, progressLines(review, text.Line, text.Line)...)
	all.Summary = view.Annotatef(cmp.Or(level, view.Note), "Council %s: %s. %s Reviewed: %s", run.Protocol, review.Outcome, strings.Join(opening, " "), reviewScope(run.Material, text.Line))
	for _, f := range review.Findings {
		switch a := (view.FindingAnnotation{Annotation: annotate(run, f), Finding: f}); f.State {
		case record.StateFixed:
		case record.StateDismissed:
			all.Dismissed = append(all.Dismissed, a)
		default:
			all.Findings = append(all.Findings, a)
		}
	}
	for _, judge := range review.Judges {
		if judge.Status != record.JudgeOK {
			all.Details = append(all.Details, view.Annotatef(view.Warning, "The judge %s does not count (%s): %s", judge.Seat, judge.Status, text.Clip(judge.Reason, 400)))
		}
	}
	for _, claim := range review.DiagnosticBlocks {
		all.Salvaged = append(all.Salvaged, view.Annotatef(view.Warning, "Salvaged from the unreadable reply of %s: %s %s", claim.Seat, claim.Title, claim.Where()))
	}
	all.Details = slices.Concat(all.Details, all.Salvaged, planAnswers(run))
	return all
}

// annotate describes a finding. It keeps only as much of the place as is true of the files on disk.
func annotate(run *record.Run, f record.Finding) view.Annotation {
	a, title := view.Annotation{Level: view.Note, Place: f.Place}, f.Title
	switch {
	case f.Blocks:
		a.Level = view.Error
	case f.Dismissal != nil:
	case isRejected(f):
		title = "Not blocking: " + title
	case f.Severity == record.SeverityMedium && f.Standing != record.Ungrounded:
		a.Level = view.Warning
	}
	lines := []string{title, fmt.Sprintf("Severity %s; %s.", f.Severity, describeSupport(f))}
	if f.Code != "" {
		lines = append(lines, "Code: "+f.Code)
	}
	lines = append(lines, slice.Map(remarks(f), remark.String)...)
	if f.Dismissal != nil {
		lines = append(lines, f.Dismissal.String())
	}
	noFile := slices.ContainsFunc(run.Material.Files, func(file material.File) bool { return file.Path == f.Path && !view.OnDisk(file) })
	pathExists := slices.ContainsFunc(f.Claims, func(c record.Claim) bool { return c.Path == f.Path && !c.Ungrounded })
	if noFile || !pathExists {
		a.Place = record.Place{}
	} else if f.Removed {
		a.Place = record.Place{Path: f.Path}
		lines = append(lines, "It concerns removed lines: "+f.Where()+" before the change.")
	}
	if f.ID != "" {
		lines = append(lines, "Id: "+f.ID)
	}
	for i := range lines {
		lines[i] = text.Line(lines[i])
	}
	a.Message = strings.Join(lines, "\n")
	return a
}

// planAnswers gives the opening of what each judge said about a plan, for formats that otherwise have only findings.
// A plan may be a question, and a judge's "No" need not come with a finding.
func planAnswers(run *record.Run) (notes []view.Annotation) {
	if run.Protocol != request.Plan {
		return nil
	}
	for _, call := range repliesWithoutFooters(run) {
		if call.Answered() && strings.TrimSpace(call.Text) != "" {
			notes = append(notes, view.Annotatef(view.Note, "The judge %s answered: %s", call.Seat, text.Clip(text.Line(call.Text), 600)))
		}
	}
	return notes
}
