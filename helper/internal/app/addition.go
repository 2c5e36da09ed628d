package app

import (
	"cmp"
	"context"
	"slices"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
)

// addFiles reads and stores the files that the caller adds with a turn in a debate. It runs before the turn is taken,
// so that the turn stays open if a file is refused.
func (c *Council) addFiles(ctx context.Context, j *job, task string, turn record.Submission) error {
	written := record.ReadCallerTurn(turn.Text).Files
	files := slices.Concat(turn.Files, written)
	input, err := j.dir.LoadInput()
	if err != nil {
		return err
	}
	before := len(input.Added)
	input.Added = slices.DeleteFunc(input.Added, func(a record.Addition) bool { return a.Call == task })
	if len(files) == 0 && len(input.Added) == before {
		return nil
	}
	if len(files) > 0 {
		// A host may run `next` and `reply` without asking, so a file that a turn's text names is confined.
		reader := *c
		reader.options.Confined = c.options.Confined || len(written) > 0
		added, err := reader.gatherAddition(ctx, &job{run: j.run, dir: j.dir, input: input}, files)
		if err != nil {
			return err
		}
		input.Added = append(input.Added, record.Addition{Call: task, Material: added})
		input.Material.Sources.Files = append(input.Material.Sources.Files, added.Sources.Files...)
		for _, warning := range added.Warnings {
			j.run.Warn(warning)
		}
	}
	manifest := &j.run.Material
	manifest.Files, manifest.Omitted = slices.Clone(input.Material.Manifest.Files), slices.Clone(input.Material.Manifest.Omitted)
	for _, a := range input.Added {
		manifest.Files, manifest.Omitted = append(manifest.Files, a.Material.Manifest.Files...), append(manifest.Omitted, a.Material.Manifest.Omitted...)
	}
	if input.Material.Review == nil {
		j.run.Saw = report.Saw(j.run, c.cfg.Repo != nil)
	}
	if err := j.dir.SaveInput(input, nil); err != nil {
		return err
	}
	return j.dir.Save(j.run)
}

// gatherAddition reads files within what is left of the run's budget for material, under its exclusions and today's settings.
func (c *Council) gatherAddition(ctx context.Context, j *job, files []string) (added material.Material, err error) {
	c.loadPrivilege(j)
	scope, err := c.scope(c.redactor(j.run.Request.NoRedact && j.privileged && !c.options.Confined))
	if err != nil {
		return added, err
	}
	limits, err := request.ReadLimits(c.cfg)
	if err != nil {
		return added, err
	}
	projectLimits, excluded, err := request.ReadProjectLimits(c.cfg)
	if err != nil {
		return added, err
	}
	if provider := c.seatLeftOut(j.run, projectLimits); provider != "" {
		return added, fault.New(fault.NotAllowed, "the files would go to %s, which this project's settings leave out", provider).
			Hint("take your turn without them, or start a new debate with --follow %s", j.run.ID)
	}
	budget := c.cfg.Limits.MaterialBytes
	left := cmp.Or(budget, material.DefaultBudget)
	items := j.input.Material.Items
	for _, a := range j.input.Added {
		items = slices.Concat(items, a.Material.Items)
	}
	for _, item := range items {
		left -= len(item.Text)
	}
	added, err = material.Gather(ctx, scope, material.Request{
		Files: files, Budget: max(left, 1), MayCut: budget > 0,
		Exclude: slices.Concat(j.input.Material.Sources.Exclude, limits.Exclude(), slices.Concat(excluded...)),
	})
	if err != nil {
		return added, err
	}
	for i := range added.Manifest.Files {
		added.Manifest.Files[i].Reason = material.AddedInDebate
	}
	j.input.Material = added
	return added, c.checkNestedSettings(ctx, j)
}
