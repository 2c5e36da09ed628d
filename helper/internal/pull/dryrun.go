package pull

import (
	"context"
	"fmt"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
)

// DryRun is a forge that reads, and only lists what it is asked to write.
type DryRun struct {
	forge.Forge
	Kind   forge.Kind
	Writes []record.Write
}

func (d *DryRun) note(action, body string) error {
	// The marker is not shown on the forge either.
	d.Writes = append(d.Writes, record.Write{Action: action, Body: marker().ReplaceAllString(body, "")})
	return nil
}

// Comment lists the new summary.
func (d *DryRun) Comment(_ context.Context, body string) (forge.Comment, error) {
	return forge.Comment{}, d.note("Post the summary", body)
}

// Edit lists the summary's new text.
func (d *DryRun) Edit(_ context.Context, _ forge.Comment, body string) error {
	return d.note("Edit the summary", body)
}

// Open lists the new threads.
func (d *DryRun) Open(_ context.Context, _ forge.PullRequest, drafts []forge.Draft) ([]int, error) {
	for _, draft := range drafts {
		_ = d.note(fmt.Sprintf("Open a thread on %s:%d", draft.Position.Path, draft.Position.Last), draft.Text(d.Kind))
	}
	return nil, nil
}

// Reply lists a reply.
func (d *DryRun) Reply(_ context.Context, t forge.Thread, body string) error {
	return d.note("Reply in the thread on "+t.Path, body)
}

// SetResolved lists that a thread is resolved or reopened.
func (d *DryRun) SetResolved(_ context.Context, t forge.Thread, resolved bool) error {
	if resolved {
		return d.note("Resolve the thread on "+t.Path, "")
	}
	return d.note("Reopen the thread on "+t.Path, "")
}
