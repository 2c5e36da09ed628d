package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"claude-council/helper/internal/material"
)

// change is what a session has done that no review has passed.
type change struct {
	// from and to are snapshots.
	from, to string
	paths    []string
	// committed is set when the working tree is clean.
	committed bool
}

func (c change) id() string { return c.from + ".." + c.to }

// snapshot records the working tree, so that a change made by a shell counts like one made by an edit tool.
func (s *session) snapshot(ctx context.Context) (tree, head string, err error) {
	untracked, err := s.cfg.Repo.Untracked(ctx)
	if err != nil {
		return "", "", err
	}
	// Turning the gate on is not a change to review.
	untracked = slices.DeleteFunc(untracked, isGateFile)
	if tree, err = s.snapshots.Take(ctx, material.WorthRecording(s.cfg.Root, untracked)); err != nil {
		return "", "", err
	}
	head, err = s.snapshots.Head(ctx)
	return tree, head, err
}

// pending compares the working tree with the session's base. With no record of
// the session's start, that is everything uncommitted.
func (s *session) pending(ctx context.Context) (c change, err error) {
	var head string
	if c.to, head, err = s.snapshot(ctx); err != nil {
		return c, err
	}
	uncommitted, err := s.snapshots.Changed(ctx, head, c.to)
	if err != nil {
		return c, err
	}
	if s.Base != "" {
		if c.from, err = s.followHead(ctx, head, uncommitted); err == nil {
			c.paths, err = s.snapshots.Changed(ctx, c.from, c.to)
		}
	}
	// A base is lost when git collects the commits that it was built on.
	if s.Base == "" || err != nil {
		c.from, c.paths = head, uncommitted
	}
	s.Base, s.Head, c.committed = c.from, head, len(uncommitted) == 0
	return c, ctx.Err()
}

// followHead moves the base past what a checkout, pull or rebase has brought,
// which is not the session's work. Its own commits are, and move nothing.
func (s *session) followHead(ctx context.Context, head string, uncommitted []string) (string, error) {
	if head == s.Head {
		return s.Base, nil
	}
	arrival, err := s.snapshots.Arrival(ctx, s.Head)
	if err != nil || arrival == s.Head {
		return s.Base, err
	}
	settled, err := s.snapshots.Changed(ctx, s.Head, s.Base)
	if err != nil {
		return "", err
	}
	brought, err := s.snapshots.Changed(ctx, s.Head, arrival)
	if err != nil {
		return "", err
	}
	// Uncommitted work that needed no review, and has been carried along, still needs none.
	carried := slices.DeleteFunc(settled, func(path string) bool {
		return slices.Contains(brought, path) || !slices.Contains(uncommitted, path)
	})
	return s.snapshots.Overlay(ctx, arrival, s.Base, carried)
}

// settle takes all of a change out of what is pending, but for the paths that stay.
func (s *session) settle(ctx context.Context, c change, stay []string) error {
	stay = slices.DeleteFunc(slices.Clone(stay), func(path string) bool { return !slices.Contains(c.paths, path) })
	base, err := s.snapshots.Overlay(ctx, c.to, c.from, stay)
	if err == nil {
		s.Base = base
	}
	return err
}

// unseenEdits lists the files that edit tools wrote where no snapshot looks:
// ignored, vendored or very large ones, and those of another repository.
func (s *session) unseenEdits(ctx context.Context, c change) []string {
	return slices.DeleteFunc(s.takeEdits(), func(path string) bool {
		_, err := os.Lstat(filepath.Join(s.cfg.Root, path))
		return err != nil || slices.Contains(c.paths, path) || s.snapshots.Holds(ctx, c.to, path)
	})
}
