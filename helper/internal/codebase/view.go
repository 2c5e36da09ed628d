// Package codebase reads a project as it was reviewed. It selects the code that bears on a
// change or a plan, and answers a seat's look-ups. It never writes to the project.
package codebase

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	maxFileBytes = 2 << 20
	// maxLoadedBytes bounds the memory and time of a look-up. It holds several million lines.
	maxLoadedBytes = 192 << 20
)

// Why a file is not read, besides the reasons of a Policy.
const (
	refusedSpecial    = "it is a link, a submodule or a special file"
	refusedLarge      = "it is larger than 2 MB"
	refusedBinary     = "it is not text"
	refusedMissing    = "this clone lacks its content"
	refusedUnreadable = "it cannot be read"
	refusedMoved      = "redaction changed its line numbers"
)

// Policy says what may leave the machine. Both functions are required. Paths are relative to the root, with slashes.
type Policy struct {
	// Refuse gives the reason why a file may not be read, or "".
	Refuse func(path string) string
	// Redact gets a whole file before anything is cut from it, and must keep each line a line.
	Redact func(path, text string) string
}

// View is a project's files at one moment. It is safe for concurrent use.
type View struct {
	mu     sync.Mutex
	store  store
	policy Policy
	// files are sorted by path.
	files []*file
	// preferred are the files whose surroundings come first in a look-up.
	preferred []*file
}

// store is where a view's content is kept. Measure and read may refuse a file.
type store interface {
	// measure sets each file's size.
	measure(ctx context.Context, files []*file) error
	// read sets each file's raw text.
	read(ctx context.Context, files []*file) error
	// target is where a link points, or "" for any other file.
	target(ctx context.Context, f *file) string
}

type file struct {
	path, hash string
	// refusal is why nothing of the file may be shown, or "".
	refusal string
	// denied is set if the policy refuses the file. Its name is then not listed. See View.denies.
	denied, checked bool
	size            int
	loaded          bool
	// rank holds standing, once it is known.
	rank float64
	// raw is not redacted. It only tells which files are worth opening: what is shown comes from source.
	raw    string
	source *source
}

func newView(s store, files []*file, policy Policy) *View {
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	for _, f := range files {
		if filetype.IsMedia(f.path) {
			f.refusal = refusedBinary
		}
	}
	return &View{store: s, policy: policy, files: files}
}

// file returns nil if there is none at that very path.
func (v *View) file(name string) *file {
	if i, found := slices.BinarySearchFunc(v.files, name, func(f *file, name string) int { return strings.Compare(f.path, name) }); found {
		return v.files[i]
	}
	return nil
}

func (v *View) filter(keep func(*file) bool) []*file { return slice.Filter(v.files, keep) }

// denies asks the policy once about a file. A large project has many that are never asked about.
func (v *View) denies(f *file) bool {
	if !f.checked {
		reason := v.policy.Refuse(f.path)
		f.checked, f.denied, f.refusal = true, reason != "", cmp.Or(reason, f.refusal)
	}
	return f.denied
}

// load reads as many of the first files as fit in limit bytes, and returns those.
func (v *View) load(ctx context.Context, files []*file, limit int) ([]*file, error) {
	isUnread := func(f *file) bool { return !f.loaded && f.refusal == "" }
	// The limit is often reached long before the last file, so they are measured in growing batches.
	const firstBatch = 4096
	measured := 0
	for i, f := range files {
		if i == measured {
			measured = min(len(files), firstBatch+2*measured)
			if unread := slice.Filter(files[i:measured], isUnread); len(unread) > 0 {
				if err := v.store.measure(ctx, unread); err != nil {
					return nil, err
				}
			}
		}
		if v.denies(f) {
			continue
		}
		if f.size > maxFileBytes {
			f.refusal = refusedLarge
		} else if limit -= f.size; limit < 0 {
			files = files[:i]
			break
		}
	}
	return files, v.store.read(ctx, slice.Filter(files, isUnread))
}

// fill takes a file's content from a store.
func (f *file) fill(content string) {
	if content != "" && content[0] >= 0xEF { // only these bytes start a byte-order mark
		if decoded, valid := text.Decode([]byte(content)); valid {
			content = decoded
		}
	}
	if f.loaded = true; filetype.CheckText(f.path, []byte(content[:min(len(content), 8<<10)])) != nil {
		f.refusal, content = refusedBinary, ""
	}
	f.raw = content
}

// open redacts a loaded file. It returns nil if the file cannot be shown.
func (v *View) open(f *file) *source {
	if f.source == nil && f.loaded && f.refusal == "" {
		decoded, _ := text.Decode([]byte(f.raw))
		if clean := v.policy.Redact(f.path, decoded); strings.Count(clean, "\n") == strings.Count(f.raw, "\n") {
			f.source = newSource(f.path, clean)
		} else {
			f.refusal = refusedMoved
		}
	}
	return f.source
}

// named finds the files that a path may mean: the one at that path, or else those whose path ends so.
func (v *View) named(name string) []*file {
	for _, name := range spellings(name) {
		if f := v.file(name); f != nil {
			return []*file{f}
		}
	}
	for _, name := range spellings(name) {
		if files := v.filter(func(f *file) bool { return strings.HasSuffix(f.path, "/"+name) }); len(files) > 0 {
			return files
		}
	}
	return nil
}

// spellings are a path as written, and without the prefix that a diff gives it.
func spellings(name string) []string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		return []string{name, name[2:]}
	}
	return []string{name}
}
