package codebase

import (
	"context"

	"claude-council/helper/internal/slice"
)

// Paths lists all the files, whatever the policy says.
func (v *View) Paths() []string {
	paths := make([]string, len(v.files))
	for i, f := range v.files {
		paths[i] = f.path
	}
	return paths
}

// Has reports whether there is a file at that very path.
func (v *View) Has(path string) bool { return v.file(path) != nil }

// Raw returns, by path, the unredacted text of the files from which a policy is made. It leaves out those that cannot be read.
// Call it before the policy first answers, and before the view is shared. It takes no lock, so that the policy itself may call it.
func (v *View) Raw(ctx context.Context, keep func(path string) bool) (map[string]string, error) {
	copies := View{store: v.store, policy: Policy{Refuse: func(string) string { return "" }}}
	for _, f := range v.filter(func(f *file) bool { return keep(f.path) }) {
		copies.files = append(copies.files, new(*f))
	}
	files, err := copies.load(ctx, copies.files, maxLoadedBytes)
	texts := map[string]string{}
	for _, f := range slice.Filter(files, func(f *file) bool { return f.refusal == "" }) {
		texts[f.path] = f.raw
	}
	return texts, err
}
