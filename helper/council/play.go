package council

import (
	"bytes"
	"context"
	"errors"
	"time"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

const pollEvery = 100 * time.Millisecond

func cancelled() *fault.Error {
	return fault.New(fault.Cancelled, "the run was cancelled").Hint("the answers that had arrived are in its report")
}

// play takes a run as far as it can go. The caller holds its lock.
func (c *Council) play(ctx context.Context, j *job) (*Run, error) {
	ctx, stop := watchForCancel(ctx, j.dir)
	defer stop()
	run, e := j.run, c.engine(j)
	if run.Status != record.Running {
		run.Error, run.BudgetNeeded = nil, 0
		run.SetStatus(record.Running)
		e.Keep("the run's record", j.dir.Save(run))
	}
	j.dir.DropStreams()
	defer j.dir.DropStreams()
	e.Emit(Event{Type: record.RunBegun})

	session := protocol.NewSession(e, run, j.input)
	session.Announce = func(plan string) { e.Emit(Event{Type: record.Announced, Detail: plan}) }
	err := j.protocol.Play(ctx, session)
	run.Result, run.Seconds = session.Result, e.Clock()
	conclude(ctx, run, err)

	e.Keep("the HTML page", c.writePage(j))
	outputErr := c.deliver(j)
	e.Keep("the report", c.writeReport(run))
	e.Keep("the run's record", j.dir.Save(run))
	e.Emit(Event{Type: record.RunStopped, Status: string(run.Status)})
	if run.Status.Final() {
		c.forgetRights(j)
		c.store.Prune(c.options.Now(), c.cfg.Limits.KeepRuns, j.dir)
		discard(j)
	}
	if run.Error != nil {
		return run, run.Error
	}
	return run, outputErr
}

func (c *Council) engine(j *job) *engine.Engine {
	req := j.run.Request
	with := c.roster.EquipRun(j.run, c.options.Now)
	return &engine.Engine{
		Run: j.run, Dir: j.dir, Image: j.image, Now: c.options.Now, Began: c.options.Now(),
		OnlySubmitted: j.onlySubmitted, Observe: c.options.Observe, Rate: c.roster.Rate, Keys: with.Redactor,
		Redactor: c.redactor(req.NoRedact && (j.privileged || c.cfg.User.AllowNoRedact)),
		Connect: func(seat Seat) Provider {
			connected := c.roster.Connect(seat, with)
			return provider.Func(func(ctx context.Context, req provider.Request) (provider.Reply, error) {
				req.Access = j.access(req.Access)
				return c.inTime(connected, j.run).Ask(ctx, req)
			})
		},
	}
}

// watchForCancel ends the context when another process asks for the run to be cancelled.
func watchForCancel(ctx context.Context, dir record.Dir) (watched context.Context, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	go func() {
		if poll(watched, dir.CancelRequested) == nil {
			cancel(cancelled())
		}
	}()
	return watched, func() { cancel(nil) }
}

// poll returns nil once done does.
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

// conclude gives a run the status that the end of its protocol calls for.
func conclude(ctx context.Context, run *Run, err error) {
	status := record.Failed
	pause, paused := errors.AsType[*engine.Pause](err)
	switch {
	case err == nil && run.LostAVoice():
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
		// A full disk may pass, as a signal does.
		status, run.Error = record.Interrupted, interrupted(run, err.Error())
	default:
		run.Error = fault.From(err)
	}
	run.SetStatus(status)
}

func interrupted(run *Run, cause string) *fault.Error {
	return fault.New(fault.Interrupted, "the run was interrupted: %s", cause).
		Hint("`council next %s` finishes it, and asks for no answer twice", run.ID)
}

// deliver writes --output once the run is over. A run without an answer replaces no file.
func (c *Council) deliver(j *job) error {
	run := j.run
	if run.Request.Output == "" || !run.Status.Final() || run.Error != nil && run.Participation().Answered == 0 {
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

func (c *Council) writeReport(run *Run) error {
	var content bytes.Buffer
	if err := c.Render(&content, run, "markdown"); err != nil {
		return err
	}
	err := record.Dir{Path: run.Dir}.Write(record.ReportFile, content.Bytes())
	run.Unreported = err != nil
	return err
}
