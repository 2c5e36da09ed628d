package codebase

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"claude-council/helper/internal/sizelimit"
)

// openFolder returns the view of some files on disk. The caller lists them, and leaves out what is ignored.
func openFolder(root string, paths []string, policy Policy) *View {
	var files []*file
	for _, name := range paths {
		if fs.ValidPath(name) && filepath.IsLocal(name) {
			files = append(files, &file{path: name})
		}
	}
	return newView(folder(root), files, policy)
}

type folder string

func (root folder) measure(ctx context.Context, files []*file) error {
	// A link in place of a directory would lead past the policy just as one in place of a file.
	plain := map[string]bool{".": true}
	var isPlain func(dir string) bool
	isPlain = func(dir string) bool {
		if _, known := plain[dir]; !known {
			info, err := os.Lstat(filepath.Join(string(root), dir))
			plain[dir] = err == nil && info.Mode().Type() == fs.ModeDir && isPlain(path.Dir(dir))
		}
		return plain[dir]
	}
	for _, f := range files {
		switch info, err := os.Lstat(filepath.Join(string(root), f.path)); {
		case err != nil:
			f.refusal = "it is not on disk"
		case !info.Mode().IsRegular() || !isPlain(path.Dir(f.path)):
			f.refusal = refusedSpecial
		default:
			f.size = int(min(info.Size(), maxFileBytes+1))
		}
	}
	return context.Cause(ctx)
}

func (root folder) read(ctx context.Context, files []*file) error {
	for _, f := range files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if data, err := readRegular(filepath.Join(string(root), f.path)); err != nil {
			f.refusal = refusedUnreadable
		} else {
			f.fill(string(data))
		}
	}
	return nil
}

func readRegular(path string) ([]byte, error) {
	// The flag has no effect on a regular file, but without it Go makes four system calls to set and clear it.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return sizelimit.Read(f, maxFileBytes)
}

func (root folder) target(_ context.Context, f *file) string {
	target, _ := os.Readlink(filepath.Join(string(root), f.path))
	return filepath.ToSlash(target)
}
