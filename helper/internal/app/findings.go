package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// leastPrefix keeps a finding's number in some list from being taken for the start of an id.
	leastPrefix = 3
	// maxReasonBytes bounds a dismissal's reason and a dispute's argument.
	maxReasonBytes = 2000
)

// Findings lists the branch's findings, but for those that were refuted without a dispute.
func (c *Council) Findings(ctx context.Context) (report.Findings, error) {
	memory, err := c.Memory(ctx)
	findings := slice.Map(memory.Findings, func(f record.Remembered) record.Finding { return f.Finding })
	findings = slices.DeleteFunc(findings, func(f record.Finding) bool { return f.State == "" && f.Dispute == nil })
	slices.SortStableFunc(findings, func(a, b record.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
	if err != nil {
		return report.Findings{}, err
	}
	list, branch := report.Findings{Findings: findings}, c.cfg.Repo.Branch(ctx)
	if run := c.lastPullReview(func(run *record.Run) bool { return branch != "" && run.Pull.Branch == branch }); run != nil {
		list.Pull = &report.PullReview{URL: run.Pull.URL, Run: run.ID}
	}
	return list, nil
}

// Dismiss dismisses the finding whose id starts with prefix.
func (c *Council) Dismiss(ctx context.Context, prefix, reason string) (record.Finding, error) {
	if len(reason) > maxReasonBytes {
		return record.Finding{}, fault.New(fault.TooLarge, "the reason is longer than %d bytes", maxReasonBytes).Hint("say it in a sentence or two")
	}
	reason, _ = c.redactor(false).Text(reason)
	return c.changeFinding(ctx, prefix, func(m *record.Memory, id string) (record.Finding, error) {
		return m.Dismiss(id, record.Dismissal{Reason: text.Line(reason), At: time.Now().UTC()})
	})
}

// Undismiss opens a dismissed finding again.
func (c *Council) Undismiss(ctx context.Context, prefix string) (record.Finding, error) {
	return c.changeFinding(ctx, prefix, (*record.Memory).Undismiss)
}

// Dispute records an agent's argument against a finding, which the next review puts to a checker.
func (c *Council) Dispute(ctx context.Context, prefix, argument string) (record.Finding, error) {
	argument, _ = c.redactor(false).Text(argument)
	return c.changeFinding(ctx, prefix, func(m *record.Memory, id string) (record.Finding, error) {
		return m.Dispute(id, text.Clip(text.Line(argument), maxReasonBytes))
	})
}

func (c *Council) changeFinding(ctx context.Context, prefix string, change func(*record.Memory, string) (record.Finding, error)) (changed record.Finding, err error) {
	if c.cfg.Env.Get("COUNCIL_SEAT") != "" {
		return changed, fault.New(fault.NotAllowed, "a seat cannot change a finding").Hint("give your own answer")
	}
	err = c.ChangeMemory(ctx, func(m *record.Memory) error {
		id, err := c.completeID(m, prefix)
		if err == nil {
			changed, err = change(m, id)
		}
		return err
	})
	return changed, err
}

// completeID returns the one id that starts with prefix, which may be as it was copied from a report.
func (c *Council) completeID(m *record.Memory, prefix string) (string, error) {
	prefix = strings.ToLower(strings.Trim(prefix, "`#:,."))
	ids := slice.Map(m.Findings, func(f record.Remembered) string { return f.ID })
	ids = slice.Filter(ids, func(id string) bool { return strings.HasPrefix(id, prefix) })
	switch {
	case len(prefix) < leastPrefix:
		return "", fault.New(fault.BadArg, "%q is too short for a finding's id", prefix).Hint("give at least its first %d characters; `council findings` lists the ids", leastPrefix)
	case len(ids) == 0:
		if err := c.checkNotOfPull(prefix); err != nil {
			return "", err
		}
		return "", fault.New(fault.BadArg, "this branch has no finding %q", text.Clip(prefix, 40)).
			Hint("`council findings` lists them; those of a plan, a file or a piped patch are not kept")
	case len(ids) > 1:
		return "", fault.New(fault.BadArg, "%d findings start with %q", len(ids), prefix).Hint("give one of %s", strings.Join(ids, ", "))
	default:
		return ids[0], nil
	}
}
