package app

import (
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
)

// checkoutOf returns the checked-out branch if it is a pull request's, and whether it has commits or edits that the request lacks.
func (c *Council) checkoutOf(ctx context.Context, p forge.PullRequest) (branch string, unpushed bool) {
	repo := c.cfg.Repo
	branch = repo.Branch(ctx)
	if branch == "" || branch == p.Base.Branch || branch != p.Head.Branch && !repo.Contains(ctx, "HEAD", p.Head.SHA) {
		return "", false
	}
	return branch, repo.HasEdits(ctx) || !repo.Contains(ctx, p.Head.SHA, "HEAD")
}

// lastPullReview returns the newest review of a pull request that matches, or nil.
func (c *Council) lastPullReview(matches func(*record.Run) bool) *record.Run {
	for _, dir := range c.store.List() {
		if run, err := dir.Load(); err == nil && run.Pull != nil && run.Result.Review != nil && matches(run) {
			return run
		}
	}
	return nil
}

// checkNotOfPull says how to dismiss a finding that is a pull request's, which no branch remembers.
func (c *Council) checkNotOfPull(prefix string) error {
	hasID := func(f record.Finding) bool { return strings.HasPrefix(f.ID, prefix) }
	run := c.lastPullReview(func(run *record.Run) bool { return slices.ContainsFunc(run.Result.Findings, hasID) })
	if run == nil {
		return nil
	}
	return fault.New(fault.BadArg, "finding %s belongs to the pull request %s, and not to this branch", prefix, run.Pull.URL).
		Hint("reply `dismiss REASON` in its thread there; if it has no thread yet, `council review %s --post` starts one", run.Pull.URL)
}
