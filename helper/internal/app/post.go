package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/pull"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/review/memory"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
)

// Post publishes a finished review on its pull request, or what of it is not there yet. It asks no model.
func (c *Council) Post(ctx context.Context, ref string) (*record.Run, error) {
	// Hosts run `council result` without asking, so not even allow-post opens this to them.
	if c.options.Confined || c.cfg.Host != config.Terminal {
		return nil, fault.New(fault.NotAllowed, "under a host, a stored review cannot be posted").
			Hint("if the user asked for it, use `council review NUMBER --post`, which pays for nothing twice")
	}
	j, err := c.lockRun(ctx, ref, lockTimeout)
	if errors.Is(err, store.ErrBusy) {
		err = fault.New(fault.NotYourTurn, "the run is being worked on").Hint("`council result --wait %s` waits for its end; post it then", ref)
	}
	if err != nil {
		return nil, err
	}
	defer j.unlock()
	if err := checkPostable(j.run); err != nil {
		return nil, err
	}
	return j.run, cmp.Or(c.post(ctx, j), errorOf(j.run))
}

// PreviewPost says what Post would write.
func (c *Council) PreviewPost(ctx context.Context, ref string) (*report.PostPreview, error) {
	run, err := c.Result(ctx, ref)
	if run == nil {
		return nil, err
	}
	if err := checkPostable(run); err != nil {
		return nil, err
	}
	state, err := c.stateAfter(run)
	if err != nil {
		return nil, err
	}
	return c.previewPost(ctx, run, state)
}

// previewPostOf is PreviewPost for a dry run, which has a result only if it needs no call.
func (c *Council) previewPostOf(ctx context.Context, j *job) (*report.PostPreview, error) {
	run := j.run
	if run.Result.Review == nil {
		return &report.PostPreview{DryRun: true, URL: run.Pull.URL, Writes: []record.Write{}}, nil
	}
	return c.previewPost(ctx, run, pull.State{Head: run.Pull.Head, Memory: memory.Next(j.input, run, nil), Heard: run.Pull.Heard})
}

func (c *Council) previewPost(ctx context.Context, run *record.Run, state pull.State) (*report.PostPreview, error) {
	dry := new(pull.DryRun)
	receipt, err := c.publish(ctx, run, state, dry)
	return &report.PostPreview{DryRun: true, URL: run.Pull.URL, Known: true, Superseded: receipt.Superseded, Writes: append([]record.Write{}, dry.Writes...)}, err
}

// isPostable reports whether a run is the review of a pull request, and has come to a result.
func isPostable(run *record.Run) bool {
	return run.Pull != nil && run.Result.Review != nil && run.Status.Final() && run.Status != record.Cancelled
}

func checkPostable(run *record.Run) error {
	switch {
	case run.Pull == nil:
		return fault.New(fault.BadArg, "run %s is not the review of a pull request", run.ID).Hint("write, for example: council review 42 --post")
	case run.Request.NoRedact:
		return fault.New(fault.BadArg, "run %s had --no-redact, so its findings may hold secrets", run.ID).Hint("review it again without that flag")
	case !isPostable(run):
		return fault.New(fault.BadArg, "run %s is %s, and has no review to post", run.ID, run.Status).Hint("`council next %s` finishes a run that can go on", run.ID)
	default:
		return nil
	}
}

// postIfAsked posts a run with --post once it is over and stored, in whichever process that is.
func (c *Council) postIfAsked(ctx context.Context, j *job) error {
	if !j.run.Request.Post || !isPostable(j.run) {
		return nil
	}
	if !j.privileged {
		return fault.New(fault.NotAllowed, "the review was not posted, because no right to that is noted for this run as it now stands").
			Hint("`council result %s --post` posts it", j.run.ID)
	}
	return c.post(ctx, j)
}

// post publishes a job's review, and stores what came of that.
func (c *Council) post(ctx context.Context, j *job) error {
	run := j.run
	var receipt pull.Receipt
	state, err := c.stateAfter(run)
	if err == nil {
		receipt, err = c.publish(ctx, run, state, nil)
	}
	if run.Pull.Posting = receipt.String(); receipt.Digest != "" {
		run.Pull.Continues = receipt.Digest
	}
	if receipt.Superseded != "" {
		c.notify(run.Pull.Posting + " `council review " + run.Pull.URL + " --post` posts a current review.")
	}
	if denied := receipt.Denied; denied != nil {
		run.Pull.Posting += text.Line(fmt.Sprintf(" Threads could not be resolved or reopened: %s; %s.", denied.Message, denied.Help))
	}
	if err != nil {
		cause := fault.From(err)
		run.Pull.Posting = text.Line("Posting failed: " + cause.Message + ".")
		err = fault.New(fault.Forge, "the review is stored, but posting it failed: %w", cause).
			Hint("%s; `council result %s --post` tries again, and asks no model", cause.Help, run.ID)
	}
	// The review itself is on disk already.
	_, _ = c.writeReport(run), j.dir.Save(run)
	return err
}

// publish reconciles a pull request's comments with a run. If dry is not nil, it gets the writes in the forge's place.
func (c *Council) publish(ctx context.Context, run *record.Run, state pull.State, dry *pull.DryRun) (pull.Receipt, error) {
	f, target, err := c.findForge(ctx, run.Pull.URL)
	if err != nil {
		return pull.Receipt{}, err
	}
	from, err := c.fetch(ctx, f, target, *run.Pull)
	if err != nil {
		return pull.Receipt{}, err
	}
	diff, err := c.cfg.Repo.Patches(ctx, git.Span{From: from, To: run.Pull.Head}, patch.Context, nil)
	if err != nil {
		return pull.Receipt{}, err
	}
	review := pull.Review{
		Result: run.Result.Review, Omitted: run.Material.Omitted, State: state, Continues: run.Pull.Continues,
		Diff: map[string]*patch.File{}, Failures: map[string]provider.Kind{}, Clean: c.cleaner(),
	}
	for _, call := range run.CallsIn(record.ReviewRound) {
		if call.Error != nil {
			review.Failures[call.Seat] = call.Error.Kind
		}
	}
	for _, section := range patch.Split(diff) {
		if section.File != nil && section.File.New != "" {
			review.Diff[section.File.New] = section.File
		}
	}
	// Attributes, which may be the request's own, can make git take text for binary.
	for _, finding := range state.Memory.Findings {
		if file := review.Diff[finding.Path]; file != nil && file.Hunks == "" {
			before, _ := c.cfg.Repo.Blob(ctx, from+":"+cmp.Or(file.Old, file.New), git.MaxDiffedBytes) // a new file has none
			if after, err := c.cfg.Repo.Blob(ctx, run.Pull.Head+":"+file.New, git.MaxDiffedBytes); err == nil {
				file.Hunks = patch.Compare(string(before), string(after))
			}
		}
	}
	if dry != nil {
		dry.Forge, dry.Kind, f = f, target.Kind, dry
	}
	return pull.Post(ctx, f, review)
}

// cleaner returns the function that takes secrets and this machine's paths out of a text that may become public.
func (c *Council) cleaner() func(string) string {
	const separator = string(filepath.Separator)
	pairs := []string{c.cfg.Root + separator, ""}
	if home := c.cfg.Dirs.Home; len(home) > len(separator) {
		pairs = append(pairs, home+separator, "~/")
	}
	redactor, paths := c.redactor(false), strings.NewReplacer(pairs...)
	return func(s string) string {
		s, _ = redactor.Text(s)
		return paths.Replace(s)
	}
}
