package material

import (
	"os"
	"path/filepath"
	"slices"
)

// maxSnapshotFileBytes keeps a data set that nobody ignored from being copied at every stop.
const maxSnapshotFileBytes = 8 << 20

// WorthRecording keeps those of a repository's untracked files that a review could be shown.
func WorthRecording(root string, untracked []string) []string {
	return slices.DeleteFunc(slices.Clone(untracked), func(rel string) bool {
		return isInternal(rel) || vendoredPart(rel) != "" || !recordable(filepath.Join(root, rel))
	})
}

func recordable(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.Mode()&os.ModeSymlink != 0
	}
	file, err := os.Open(path)
	return err == nil && file.Close() == nil && info.Size() <= maxSnapshotFileBytes
}
