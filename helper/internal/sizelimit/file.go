// Package sizelimit reads files and parses JSON and TOML within limits, so that no input can exhaust the memory.
package sizelimit

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// TooLargeError says which limit an input has passed.
type TooLargeError struct{ problem string }

func (e *TooLargeError) Error() string { return e.problem }

func tooLarge(format string, args ...any) error {
	return &TooLargeError{fmt.Sprintf(format, args...)}
}

// ReadFile is os.ReadFile for a file of at most limit bytes.
func ReadFile(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return Read(f, limit)
}

// Read returns the content of an open file of at most limit bytes. A regular file that is larger is not read at all.
func Read(f *os.File, limit int) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= int64(limit) {
		content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := content.ReadFrom(io.LimitReader(f, int64(limit))); err != nil {
			return nil, err
		}
		// A pipe has no size, and a file may have grown.
		if content.Len() < limit {
			return content.Bytes(), nil
		}
		if extra, _ := f.Read(make([]byte, 1)); extra == 0 {
			return content.Bytes(), nil
		}
	}
	return nil, tooLarge("it is larger than %d MB", limit>>20)
}
