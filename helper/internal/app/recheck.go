package app

import (
	"cmp"
	"context"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
)

// Recheck makes the request that reviews a finished review's subject again, as the next round of fixing.
func (c *Council) Recheck(ctx context.Context, ref string) (request.Request, error) {
	dir, err := c.store.FindOwn(ctx, ref)
	if err != nil {
		return request.Request{}, err
	}
	run, err := dir.Load()
	if err != nil {
		return request.Request{}, err
	}
	req := run.Request
	req.Protocol, req.Question = run.Protocol, run.Question
	req, ok := req.OnWorkingTree()
	switch {
	case !ok:
		return req, fault.New(fault.BadArg, "run %s is not a review that would see your edits", run.ID).Hint("`council review` reviews what is uncommitted")
	case !run.Status.Final():
		return req, fault.New(fault.BadArg, "run %s has not finished", run.ID).Hint("`council next %s` goes on with it", run.ID)
	}
	limits, err := request.ReadLimits(c.cfg)
	if err != nil {
		return req, err
	}
	input, err := dir.LoadInput()
	if err != nil {
		return req, err
	}
	req.HostContext = hostContextOf(input.Material)
	if err := c.keepSubject(ctx, &req, input); err != nil {
		return req, err
	}
	if err := c.checkNotRebased(ctx, req, run); err != nil {
		return req, err
	}
	return c.applyLimits(req.NextRound(limits, run.Charge()))
}

// keepSubject has a request start where a run's change did, even if some of that has been committed since. It fails on another branch.
func (c *Council) keepSubject(ctx context.Context, req *request.Request, input record.Input) error {
	from := input.Material.Sources.From
	if from == "" || c.cfg.Repo == nil {
		return nil
	}
	if recall := input.Recall; recall != nil && recall.Branch != nil && c.cfg.Repo.IsBranch(ctx, recall.Branch.Name) && recall.Branch.Name != c.cfg.Repo.Branch(ctx) {
		return fault.New(fault.BadArg, "that run reviewed the branch %s, which is not checked out", recall.Branch.Name).
			Hint("switch back to it, or start a new review with `council review`")
	}
	if start, _ := c.cfg.Repo.Commit(ctx, cmp.Or(req.Range, "HEAD")); req.Base == "" && !req.Index && start != "" && start != from {
		req.Diff, req.Range = true, from
	}
	return nil
}

// checkNotRebased fails if a change that keeps its old start would now hold other people's commits, after a rebase or a merge.
func (c *Council) checkNotRebased(ctx context.Context, req request.Request, run *record.Run) error {
	repo := c.cfg.Repo
	if repo == nil || req.Base != "" || req.Range == "" || run.Reviewed == nil || run.Reviewed.Commit == "" {
		return nil
	}
	main := repo.DefaultBranch(ctx)
	if main == "" || strings.HasSuffix("/"+main, "/"+repo.Branch(ctx)) {
		return nil
	}
	if fork, err := repo.Since(ctx, main); err == nil && !repo.Contains(ctx, run.Reviewed.Commit, fork) {
		return fault.New(fault.BadArg, "the branch has taken in commits of %s since run %s, and a recheck would review them as yours", main, run.ID).
			Hint("run `council review --base %s`, which checks the open findings too", main)
	}
	return nil
}

// hostContextOf is what the host wrote down for a run's seats, or nil.
func hostContextOf(m material.Material) []byte {
	for _, item := range m.Items {
		if item.Path == record.ContextFile && item.Kind == material.KindNote {
			return []byte(item.Text)
		}
	}
	return nil
}
