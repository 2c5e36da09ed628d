package ci

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/view"
)

// Unreviewed is the outcome of a job in which no judge gave a review.
const Unreviewed record.Outcome = "unreviewed"

// codeQualityFile is the artifact that the GitLab job names.
const codeQualityFile = "gl-code-quality-report.json"

// OutcomeOf is a review's outcome, or Unreviewed. run may be nil.
func OutcomeOf(run *record.Run) record.Outcome {
	if run == nil || run.Result.Review == nil {
		return Unreviewed
	}
	if review := run.Result.Review; review.Outcome != record.OutcomeInconclusive || review.AvailableCount > 0 {
		return review.Outcome
	}
	return Unreviewed
}

// Publish writes the files from which the runner takes a job's result. Either of run and failure may be nil.
func Publish(cfg *config.Config, run *record.Run, failure *fault.Error) error {
	outcome, blockers, reportFile := OutcomeOf(run), 0, ""
	if run != nil && run.Result.Review != nil {
		blockers = len(slice.Filter(run.Result.Findings, func(f record.Finding) bool { return f.Blocks }))
	}
	if run != nil && run.Dir != "" && !run.Unreported {
		reportFile = filepath.Join(run.Dir, record.ReportFile)
	}
	err := errors.Join(
		appendTo(cfg.Env.Get("GITHUB_OUTPUT"), fmt.Sprintf("outcome=%s\nblockers=%d\nreport=%s\n", outcome, blockers, reportFile)),
		appendTo(cfg.Env.Get("GITHUB_STEP_SUMMARY"), report.JobSummary("Council review: "+string(outcome), run, failure)))
	if cfg.Env.Get("GITLAB_CI") != "" {
		err = errors.Join(err, writeCodeQuality(cfg.Resolve(codeQualityFile), run))
	}
	return err
}

// writeCodeQuality writes the artifact, if there is a run.
func writeCodeQuality(path string, run *record.Run) error {
	_ = os.Remove(path) // an earlier job may have left one, and a checkout a link
	if run == nil {
		return nil
	}
	var content bytes.Buffer
	if err := report.Print(&content, "codequality", report.RunSubject{Run: run}, view.Reader{}); err != nil {
		return err
	}
	return atomicfile.WriteUserFile(path, content.Bytes())
}

// appendTo adds to a file that the runner has named, if it has.
func appendTo(path, content string) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
