package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/store"
)

const pollEvery = 100 * time.Millisecond

// play runs a job's protocol until it ends or has to wait, and stores the outcome. The caller holds the run's lock.
func (c *Council) play(ctx context.Context, j *job) (*record.Run, error) {
	ctx, stop := watchForCancel(ctx, j.dir)
	defer stop()
	run, e := j.run, c.newEngine(j)
	if run.Status != record.Running {
		run.Error, run.BudgetNeeded = nil, 0
		run.SetStatus(record.Running)
		e.WarnIfUnsaved("the run's record", j.dir.Save(run))
	}
	j.dir.DropStreams()
	defer j.dir.DropStreams()
	e.Emit(record.Event{Type: record.RunBegun})

	session := c.newSession(ctx, j, e)
	session.Announce = func(plan string) { e.Emit(record.Event{Type: record.Announced, Detail: plan}) }
	err := j.protocol.Play(ctx, session)
	run.Result, run.Seconds = session.Result, e.Clock()
	setStatusFrom(ctx, run, err)
	c.remember(ctx, j)
	if !j.dir.HasInput() {
		// `git clean` has removed the directory, and a later process needs what the seats were shown.
		e.WarnIfUnsaved("the run's material", c.saveInput(j))
	}
	c.store.ShareTasks(j.dir, run)

	e.WarnIfUnsaved("the HTML page", c.writeHTMLPage(j))
	outputErr := c.exportIfAsked(j)
	e.WarnIfUnsaved("the report", c.writeReport(run))
	e.WarnIfUnsaved("the run's record", j.dir.Save(run))
	j.dir.Unshare(run.Tasks)
	e.Emit(record.Event{Type: record.RunStopped, Status: string(run.Status)})
	postErr := c.postIfAsked(ctx, j)
	if run.Status.Final() {
		c.putAway(j)
	}
	return run, cmp.Or(postErr, errorOf(run), outputErr)
}

// newSession prepares to play a job's protocol, with the project at hand.
func (c *Council) newSession(ctx context.Context, j *job, runner engine.RoundRunner) *protocol.Session {
	session, reader := j.protocol.NewSession(runner, j.run, j.input), c.newProjectReader(ctx, j)
	session.Project, session.FindFile = reader, material.FileFinder(ctx, reader.open)
	session.EarlierResults = j.earlier
	return session
}

// poll waits until done returns true, or the context ends.
func poll(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// setStatusFrom sets a run's status and error from err, which its protocol returned.
func setStatusFrom(ctx context.Context, run *record.Run, err error) {
	status := record.Failed
	pause, paused := errors.AsType[*engine.Pause](err)
	switch {
	case err == nil && run.IsPartial():
		status = record.Partial
	case err == nil:
		status = record.Completed
	case errors.Is(err, engine.ErrWaiting):
		status = record.Waiting
	case paused:
		status, run.Error = record.Interrupted, pause.Reason
	case fault.From(err).Code == fault.Cancelled:
		status, run.Error = record.Cancelled, cancelled()
	case ctx.Err() != nil || fault.From(err).Code == fault.Internal:
		// After a signal, or an internal error such as a full disk, the run can be continued.
		status, run.Error = record.Interrupted, interrupted(run, err)
	default:
		run.Error = fault.From(err)
	}
	run.SetStatus(status)
}

// interrupted is the error of a run that stopped for this cause, and can be continued.
func interrupted(run *record.Run, cause error) *fault.Error {
	err := fault.New(fault.Interrupted, "the run was interrupted: %w", cause).
		Hint("`council next %s` finishes it, and asks for no answer twice", run.ID)
	if quorum := quorumSoFar(run); quorum > 0 {
		err.Help += fmt.Sprintf("; with --quorum %d it does not wait for the missing seats", quorum)
	}
	return err
}

func cancelled() *fault.Error {
	return fault.New(fault.Cancelled, "the run was cancelled").Hint("the answers that had arrived are in its report")
}

// errorOf returns the run's error as an error, which is nil if it has none.
func errorOf(run *record.Run) error {
	if run.Error == nil {
		return nil
	}
	return run.Error
}

// exportIfAsked writes the file of --output once the run is over. A run that failed without any answer replaces no
// file.
func (c *Council) exportIfAsked(j *job) error {
	run := j.run
	nothingToShow := run.Error != nil && run.Participation().Answered == 0
	if run.Request.Output == "" || !run.Status.Final() || nothingToShow {
		return nil
	}
	err := c.export(run, run.Request.Output, j.privileged)
	if err != nil {
		run.Warn("--output was not written: " + err.Error())
	} else {
		run.Outputs = append(run.Outputs, run.Request.Output)
	}
	return err
}

// writeReport writes the run's report.md, and sets run.Unreported if that fails.
func (c *Council) writeReport(run *record.Run) error {
	var content bytes.Buffer
	if err := c.render(&content, run, "markdown", c.fileReader()); err != nil {
		return err
	}
	err := store.Dir{Path: run.Dir}.Write(record.ReportFile, content.Bytes())
	run.Unreported = err != nil
	return err
}

// writeHTMLPage writes report.html for a finished run whose --artifacts asks for it.
func (c *Council) writeHTMLPage(j *job) error {
	run := j.run
	wanted := run.Request.Artifacts == request.ArtifactsHTML || run.Request.Artifacts == request.ArtifactsAll
	if !wanted || !run.Status.Final() {
		return nil
	}
	var page bytes.Buffer
	if err := c.Render(&page, run, "html"); err != nil {
		return err
	}
	if err := j.dir.Write(record.PageFile, page.Bytes()); err != nil {
		return err
	}
	run.Outputs = append(run.Outputs, j.dir.File(record.PageFile))
	return nil
}

// putAway ends the work on a finished run, and releases its lock. A run that succeeded with --artifacts none is
// removed. Any other is moved into the state directory, if it is in the project or the temporary directory.
func (c *Council) putAway(j *job) {
	c.removePrivilege(j)
	if len(j.run.RetrySeats()) > 0 && !j.run.Request.LeavesNothing() {
		j.hasEnded = true
		c.savePrivilege(j)
	}
	c.store.Prune(c.cfg.Limits.KeepRuns, j.dir)
	j.unlock() // a locked run is not moved, and Windows removes no file that is open
	if j.run.Request.LeavesNothing() && j.run.Error == nil && j.dir.MadeByCouncil() {
		err := j.dir.Remove()
		if err == nil {
			j.run.Dir = ""
			return
		}
		j.run.Warn(fmt.Sprintf("The run's directory could not be removed: %v", err))
	}
	to, moved := c.store.MoveRun(j.dir)
	if moved {
		_ = os.Rename(c.privilegePath(j.dir), c.privilegePath(to))
		to.SetPaths(j.run)
	}
}
