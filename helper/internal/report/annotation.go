package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// annotationsOf returns a run's review, which is empty if it has none, and the annotations that go before and after
// its findings. The first of before is the summary.
func annotationsOf(run *record.Run, outcome view.Outcome) (review view.Annotations, before, after []view.Annotation) {
	review.Summary = view.Annotatef(view.Warning, "Council %s: %s. It has no findings to show in this format; `council result %s` prints its report.", run.Protocol, run.Status, run.ID)
	if outcome.Review != nil {
		review = *outcome.Review
	}
	before = []view.Annotation{review.Summary}
	if run.Error != nil {
		before = append(before, view.Annotatef(view.Error, "%s: %s", run.Error.Code, run.Error.Message))
	}
	for _, warning := range run.Warnings {
		after = append(after, view.Annotatef(view.Warning, "%s", warning))
	}
	omitted := slice.Map(run.Material.Omitted, func(o material.Omission) string { return fmt.Sprintf("%s (%s)", o.Path, o.Reason) })
	if len(omitted) > 0 {
		after = append(after, view.Annotatef(view.Note, "Left out: %s", text.Clip(strings.Join(omitted, "; "), 2000)))
	}
	return review, before, append(after, review.Details...)
}

// withPlace puts an annotation that has no place on the first file reviewed, for the formats that need one.
func withPlace(run *record.Run, a view.Annotation) view.Annotation {
	switch first := slices.IndexFunc(run.Material.Files, view.OnDisk); {
	case a.Place.Path != "":
	case first >= 0:
		a.Place = record.Place{Path: run.Material.Files[first].Path}
		a.Message += "\nIt has no place in a file, and is shown on the first one reviewed."
	default:
		a.Place = record.Place{Path: "."}
	}
	return a
}

// A workflow command ends with its line, and a property at a colon or a comma.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub prints workflow commands. GitHub shows only a step's first ten of each level, so the outcome comes first.
func writeGitHub(w io.Writer, s RunSubject) error {
	review, before, after := annotationsOf(s.Run, s.outcome())
	general := func(a view.Annotation) string { return workflowCommand(a, "Council") }
	findings := slice.Map(review.Findings, func(f view.FindingAnnotation) string {
		return workflowCommand(f.Annotation, fmt.Sprintf("Council (%s)", f.Finding.Severity))
	})
	_, err := io.WriteString(toRunner(w), strings.Join(slices.Concat(slice.Map(before, general), findings, slice.Map(after, general)), ""))
	return err
}

// WriteGitHubError prints an error as a workflow command, which GitHub shows beside the failed check.
func WriteGitHubError(w io.Writer, err *fault.Error) {
	fmt.Fprint(toRunner(w), workflowCommand(view.Annotation{Level: view.Error, Message: text.Line(err.Message) + "\n" + text.Line(err.Help)}, "Council"))
}

// toRunner returns the log behind a writer that escapes commands. It is for those that are ours, and meant for the runner.
func toRunner(w io.Writer) io.Writer {
	if log, ok := w.(text.LogWriter); ok {
		return log.Log
	}
	return w
}

// workflowCommand writes an annotation as a line such as "::error file=a.go,title=Council::message".
func workflowCommand(a view.Annotation, title string) string {
	var properties string
	if a.Place.Path != "" {
		properties = "file=" + commandProperty.Replace(text.Printable(a.Place.Path)) + ","
		if a.Place.Line > 0 {
			properties += fmt.Sprintf("line=%d,", a.Place.Line)
		}
		if a.Place.EndLine > 0 {
			properties += fmt.Sprintf("endLine=%d,", a.Place.EndLine)
		}
	}
	command := strings.Replace(string(a.Level), "note", "notice", 1)
	return "::" + text.ForLog(fmt.Sprintf("%s %stitle=%s::%s\n", command, properties, commandProperty.Replace(title), commandData.Replace(text.ForLog(a.Message))))
}
