package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Windows replaces no file while it is open, and live views keep opening a run's. scripts/platforms runs this there.
func TestWriteOutlastsAReader(t *testing.T) {
	dir, err := os.MkdirTemp("", "reader") //nolint:usetesting // Wine 8 cannot do t.TempDir's RemoveAll
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "run.json")
	t.Cleanup(func() { _, _ = os.Remove(path), os.Remove(dir) })
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })
	if err := Write(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
