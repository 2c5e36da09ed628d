// Package atomicfile writes private files that a reader sees whole or not at all.
package atomicfile

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces path with data, mode 0600, making any missing parent with mode 0700.
func Write(path string, data []byte) error { return WriteWith(path, Bytes(data)) }

// Bytes is content for WriteWith that is already in memory.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteWith is Write for content that is too large to be worth copying first.
func WriteWith(path string, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(dir, ".tmp-*")
	if err != nil {
		return err
	}
	if err = cmp.Or(write(tmp), tmp.Close()); err == nil {
		// Windows replaces no file that a reader has open, so this tries again there.
		err = robustio.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
}
