package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
)

// lockTimeout is long enough for a process that only reads a run, or stores a reply, to release its lock.
const lockTimeout = 2 * time.Second

// Start plays a request until it has a result, fails, or waits for a host.
func (c *Council) Start(ctx context.Context, req request.Request) (*record.Run, error) {
	return c.start(ctx, req, false)
}

// StartForGate is Start for a review that the stop gate asks for. "last" skips such a run, and pruning counts it apart
// from the user's own.
func (c *Council) StartForGate(ctx context.Context, req request.Request) (*record.Run, error) {
	return c.start(ctx, req, true)
}

func (c *Council) start(ctx context.Context, req request.Request, gate bool) (*record.Run, error) {
	j, err := c.createRun(ctx, req, gate)
	if err != nil {
		return nil, err
	}
	defer j.unlock()
	return c.play(ctx, j)
}

// Launch stores a new run and calls nobody. Next plays it, in any process. The
// run counts as running meanwhile, and as interrupted if that takes over five minutes.
func (c *Council) Launch(ctx context.Context, req request.Request) (*record.Run, error) {
	if req.LeavesNothing() {
		return nil, fault.New(fault.BadArg, "--artifacts none keeps no result, so the run cannot be --async").Hint("leave out one of the two")
	}
	j, err := c.createRun(ctx, req, false)
	if err != nil {
		return nil, err
	}
	defer j.unlock()
	if err := j.dir.Enqueue(); err != nil {
		return nil, notStored(err)
	}
	return j.run, nil
}

// createRun prepares a request, and stores it as a new run. The run is locked, and the caller must call j.unlock.
func (c *Council) createRun(ctx context.Context, req request.Request, gate bool) (j *job, err error) {
	if req.DryRun {
		return nil, fault.New(fault.BadArg, "a dry run cannot be started").Hint("call Preview")
	}
	// Before prepare: this may remove a .gitignore that hides files under .council from a review.
	moved := c.moveOldRuns(ctx)
	if j, err = c.prepare(ctx, req, gate); err != nil {
		return nil, err
	}
	if notice := report.TakenAsGeneral(j.run.Question, j.run.Material); notice != "" {
		c.notify(notice)
	}
	if moved != "" {
		j.run.Warn(moved)
	}
	id := store.NewID(j.run.StartedAt, string(j.run.Protocol)+" "+j.run.Question)
	var staged *store.Dir
	if req.Staged != "" {
		dir, err := c.openStaged(ctx, req.Staged)
		if err != nil {
			return nil, err
		}
		// The run takes over the id and the files only of a directory that `council stage` made.
		if dir.MadeByCouncil() {
			staged, id = &dir, dir.ID()
		}
	}
	if j.dir, err = c.store.Create(id); err != nil {
		return nil, err
	}
	j.unlock, err = j.dir.Lock(ctx, lockTimeout)
	if err == nil && j.dir.HasRun() {
		j.unlock()
		err = store.ErrBusy
	}
	if errors.Is(err, store.ErrBusy) {
		err = fault.New(fault.BadStaging, "a run was just started in %s", j.dir.Path).Hint("`council result --wait %s` shows it", j.dir.ID())
	}
	if err != nil {
		return nil, err
	}
	if err := c.saveNewRun(ctx, j, staged); err != nil {
		j.unlock()
		return nil, notStored(err)
	}
	if staged != nil && *staged != j.dir {
		_ = staged.Remove()
	}
	return j, nil
}

// fullDiskError hides the text of a write error, which names a temporary file that no longer exists.
type fullDiskError struct{ cause error }

func (fullDiskError) Error() string   { return "the disk is full" }
func (e fullDiskError) Unwrap() error { return e.cause }

// notStored is the error for a new run that could not be written.
func notStored(err error) error {
	if fault.IsFullDisk(err) {
		err = fullDiskError{err}
	}
	return fault.New(fault.Internal, "the run could not be stored, so nobody was asked: %w", err).
		Hint("free some space, or set COUNCIL_RUNS_DIR to another directory")
}

// saveNewRun writes everything that a later process needs to continue the run.
func (c *Council) saveNewRun(ctx context.Context, j *job, staged *store.Dir) error {
	j.run.ID, j.run.Dir = j.dir.ID(), j.dir.Path
	if c.store.Temporary(j.dir) {
		j.run.Warn("Your state directory could not be written, so this run was stored in the temporary directory, which the system may empty. " +
			"The next run that can write the state directory moves it there.")
	}
	if staged != nil {
		if err := c.copyStaged(ctx, *staged, j.dir, j.run.Request.NoRedact); err != nil {
			return err
		}
	}
	if err := c.saveInput(j); err != nil {
		return err
	}
	c.savePrivilege(j)
	return j.dir.Save(j.run)
}

// saveInput writes where the run came from, its question and what its seats are shown.
func (c *Council) saveInput(j *job) error {
	if err := c.store.SaveOrigin(j.dir, j.gate); err != nil {
		return err
	}
	if !j.dir.Has(record.RequestFile) {
		if err := j.dir.Write(record.RequestFile, []byte(j.run.Question+"\n")); err != nil {
			return err
		}
	}
	return j.dir.SaveInput(j.input, j.image)
}

// moveOldRuns moves earlier runs into the state directory, each with the record of its privilege, which is named after
// its path. It returns a notice for the user, or "".
func (c *Council) moveOldRuns(ctx context.Context) (notice string) {
	moves := c.store.MoveToStateDir(ctx)
	for _, move := range moves {
		_ = os.Rename(c.privilegePath(move.From), c.privilegePath(move.To))
	}
	if len(moves) == 0 {
		return ""
	}
	return fmt.Sprintf("Moved %s from %s to %s.", text.Count(len(moves), "earlier run"),
		text.Code(filepath.Dir(moves[0].From.Path)), text.Code(filepath.Dir(moves[0].To.Path)))
}
