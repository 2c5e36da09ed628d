package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/stats"
	"claude-council/helper/internal/store"
)

// Result reads a run, given by its id, its directory or "last". A running one has the answers that have arrived so far.
// Like every read, it writes nothing.
func (c *Council) Result(ctx context.Context, ref string) (*record.Run, error) {
	dir, err := c.store.FindToRead(ctx, ref)
	if err != nil {
		return nil, err
	}
	run, err := inspect(dir)
	if err != nil {
		return nil, err
	}
	if run.Status == record.Waiting && c.store.NeedsSharing(dir, run) {
		run.Warn(fmt.Sprintf("The open tasks are outside the project, where you may be unable to write. `council next %s` puts them into it.", run.ID))
	}
	return run, errorOf(run)
}

// Find returns the directory of the run that Next, Reply and Cancel would take
// for ref. Unlike Result, it never takes another session's run for "last".
func (c *Council) Find(ctx context.Context, ref string) (dir string, err error) {
	found, err := c.store.FindOwn(ctx, ref)
	return found.Path, err
}

// inspect reads a run that this process is not working on. If its process has died, it gets an error that says so.
func inspect(dir store.Dir) (*record.Run, error) {
	run, err := dir.Inspect()
	if err == nil && run.Status == record.Interrupted && run.Error == nil {
		run.Error = interrupted(run, errors.New("its process has died"))
		if dir.DiskWasFull() {
			run.Error = interrupted(run, fmt.Errorf("the disk was full, so its result could not be saved in %s", dir.Path))
			run.Error.Help = "free some space; then " + run.Error.Help
		}
		run.Unreported = true // a report is written only when a process stops normally
	}
	return run, err
}

// Stats counts how each model has done in the project's finished runs.
func (c *Council) Stats() report.Stats {
	counter := stats.NewCounter()
	for _, dir := range slices.Backward(c.store.List()) {
		if run, err := dir.Load(); err == nil && run.Status.Final() {
			counter.Add(run)
		}
	}
	for _, memory := range c.Memories() {
		counter.Update(memory)
	}
	return report.Stats{Stats: counter.Stats()}
}

// List describes the project's runs.
func (c *Council) List() report.Listing {
	listing := report.Listing{Runs: []report.Listed{}}
	for _, dir := range c.store.List() {
		if !dir.HasRun() {
			continue
		}
		if run, err := dir.Inspect(); err != nil {
			listing.Runs = append(listing.Runs, report.Listed{ID: dir.ID(), Dir: dir.Path, Status: record.Failed, Error: fault.From(err)})
		} else {
			listing.Runs = append(listing.Runs, report.ListedRun(run))
		}
	}
	return listing
}

// Wait reads a run once nobody works on it. After Launch, it also waits for Next to begin. When the limit has passed,
// it returns the run as it stands. Zero is no limit.
func (c *Council) Wait(ctx context.Context, ref string, limit time.Duration) (*record.Run, error) {
	find, waiting := c.store.FindToRead, ctx
	if limit != 0 {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		// With a limit, "last" is only ever a run of the caller's own session.
		find, waiting = c.store.FindOwn, limited
	}
	dir, err := find(ctx, ref)
	if err != nil {
		return nil, err
	}
	if err := poll(waiting, func() bool { return !dir.Active() }); err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return c.Progress(ctx, dir.Path)
}

// Progress is Result for a reader who has stopped waiting. If the run could finish without its slow seats, a warning
// says how.
func (c *Council) Progress(ctx context.Context, ref string) (*record.Run, error) {
	run, err := c.Result(ctx, ref)
	if err != nil || run.Status != record.Running {
		return run, err
	}
	if quorum := quorumSoFar(run); quorum > 0 {
		run.Warn(fmt.Sprintf("If the user prefers not to wait for the missing seats, `council next %s --quorum %d` finishes without them.", run.ID, quorum))
	}
	return run, nil
}

// quorumSoFar is the --quorum that would let the open round go on now, which is the number of answers on the part that
// has the fewest. It is zero if that would save no waiting.
func quorumSoFar(run *record.Run) int {
	byPart := map[int]int{}
	for _, call := range run.Calls {
		closed := slices.ContainsFunc(run.Rounds, func(r record.Round) bool { return slices.Contains(r.Calls, call.ID) })
		if call.Answered() && !closed {
			byPart[call.Part]++
		}
	}
	answers := byPart[0]
	if answers == 0 && len(byPart) > 0 && len(byPart) == run.Material.Parts {
		answers = slices.Min(slices.Collect(maps.Values(byPart)))
	}
	if len(run.Tasks) > 0 || answers >= len(run.Seats) {
		return 0
	}
	return answers
}
