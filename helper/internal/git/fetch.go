package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/text"
)

// firstDepth is how many commits a shallow clone asks for at first. Most branches are younger.
const firstDepth = 50

// FetchMergeBase returns the merge base of two commits, given by hash, and fetches what that needs from the first remote
// or URL that works. It adds only objects: no ref moves, and only a repository that is shallow or empty is fetched to a depth.
func (r Repo) FetchMergeBase(ctx context.Context, sources []string, base, head string) (string, error) {
	if !fullHash().MatchString(base) || !fullHash().MatchString(head) {
		return "", fmt.Errorf("%q and %q should be the hashes of commits", text.Clip(base, 80), text.Clip(head, 80))
	}
	// A depth under the clone's own would cut off history that it has.
	count, _ := r.run(ctx, "rev-list", "--count", "--all")
	commits, _ := strconv.Atoi(strings.TrimSpace(count))
	shallow, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	depth := 0
	if strings.TrimSpace(shallow) == "true" || strings.TrimSpace(count) == "0" {
		depth = commits + firstDepth
	}
	for tries := 0; tries < 8 && !r.hasHistoryOf(ctx, base, head); tries, depth = tries+1, min(depth, 1<<27)*8 {
		var err error
		for len(sources) > 0 {
			if err = r.fetch(ctx, sources[0], depth, base, head); err == nil {
				break
			}
			sources = sources[1:]
		}
		if err != nil {
			return "", err
		}
	}
	return r.mergeBase(ctx, base, head)
}

var fullHash = text.Pattern(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)

// hasHistoryOf reports whether the repository has both commits, and every commit that only one of them contains.
func (r Repo) hasHistoryOf(ctx context.Context, a, b string) bool {
	// Where a shallow clone ends, a commit seems to have no parent.
	out, err := r.run(ctx, "rev-list", "--max-parents=0", a+"..."+b, "--")
	if err != nil {
		return false
	}
	isCutOff := func(commit string) bool {
		_, err := r.parent(ctx, commit)
		return err != nil
	}
	// A fetch that was killed may have left a commit without its files.
	_, err = r.run(ctx, "rev-list", "--quiet", "--objects", "--missing=allow-promisor", "--no-walk", a, b, "--")
	return err == nil && !slices.ContainsFunc(strings.Fields(out), isCutOff)
}

// fetch gets some commits. A depth of zero is their whole history.
func (r Repo) fetch(ctx context.Context, from string, depth int, commits ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="}
	if depth > 0 {
		args = append(args, fmt.Sprint("--depth=", depth))
	}
	r = r.WithEnv("GIT_TERMINAL_PROMPT=0").WithConfig("protocol.version=2")
	_, err := r.run(ctx, slices.Concat(args, []string{"--", from}, commits)...)
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.NotARepo, "%w", err).Hint("check that `git fetch` works here, with git 2.29 or later; in CI, the token must be allowed to read the code")
	}
	return err
}
