package app

import (
	"context"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/store"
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
	if req.HostContext, err = hostContextOf(dir); err != nil {
		return req, err
	}
	return c.applyLimits(req.NextRound(limits, run.Charge()))
}

// hostContextOf is what the host wrote down for a run's seats, or nil.
func hostContextOf(dir store.Dir) ([]byte, error) {
	input, err := dir.LoadInput()
	for _, item := range input.Material.Items {
		if item.Path == record.ContextFile && item.Kind == material.KindNote {
			return []byte(item.Text), nil
		}
	}
	return nil, err
}
