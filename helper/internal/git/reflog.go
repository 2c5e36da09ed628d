package git

import (
	"context"
	"strings"
)

// Life is what a branch's reflog says of it since it was made, or last set to another commit with `git branch -f` or `git switch -C`.
// It is empty if git keeps no reflog.
type Life struct {
	// Entries are the newest first. They stay the same when the branch is renamed.
	Entries []string
	// Names are those that it had before.
	Names []string
}

// LifeOf reads the reflog of a local branch.
func (r Repo) LifeOf(ctx context.Context, branch string) (life Life) {
	out, _ := r.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--date=raw", "--format=%H %gd %gs", "refs/heads/"+branch, "--")
	for line := range strings.Lines(out) {
		commit, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		_, entry, isEntry := strings.Cut(rest, "@{")
		if !isEntry {
			continue
		}
		life.Entries = append(life.Entries, commit+" "+entry)
		_, action, _ := strings.Cut(entry, "} ")
		if renamed, ok := strings.CutPrefix(action, "Branch: renamed refs/heads/"); ok {
			name, _, _ := strings.Cut(renamed, " ")
			life.Names = append(life.Names, name)
		}
		if strings.HasPrefix(action, "branch: Reset to") {
			break
		}
	}
	return life
}
