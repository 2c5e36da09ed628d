package forge

import (
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/slice"
)

// A write may take effect although its answer is an error, or is lost. These functions look before it is made again.

// says reports whether the comment is ours and has that body. A forge trims the space around a body.
func (c Comment) says(body string) bool {
	return c.Ours() && strings.TrimSpace(c.Body) == strings.TrimSpace(withLF(body))
}

func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// findStart returns the comment of ours that starts a thread on path with that body.
func findStart(threads []Thread, path, body string) (Comment, bool) {
	thread, found := slice.Find(threads, func(t Thread) bool { return t.Path == path && t.Comments[0].says(body) })
	if !found {
		return Comment{}, false
	}
	return thread.Comments[0], true
}

// startLanded looks for the first comment of a thread, and stores it in into.
func startLanded(ctx context.Context, f Forge, path, body string, into *Comment) func() (bool, error) {
	return func() (found bool, err error) {
		threads, err := f.Threads(ctx)
		*into, found = findStart(threads, path, body)
		return found, err
	}
}

// replyLanded looks for a reply that the thread did not have before.
func replyLanded(ctx context.Context, f Forge, before Thread, body string) func() (bool, error) {
	return func() (bool, error) {
		threads, err := f.Threads(ctx)
		after, _ := slice.Find(threads, func(t Thread) bool { return t.ID == before.ID })
		return slices.ContainsFunc(after.Comments, func(c Comment) bool {
			return c.says(body) && !slices.ContainsFunc(before.Comments, func(old Comment) bool { return old.ID == c.ID })
		}), err
	}
}
