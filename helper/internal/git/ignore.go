package git

import "context"

// Ignores reports whether a rule ignores path itself, or a directory above it.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	_, err := r.run(ctx, "check-ignore", "--quiet", "--", "./"+path)
	return err == nil && path != "."
}
