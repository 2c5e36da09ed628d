package cli

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func inspectCaller(_ context.Context, pipe os.FileInfo, pid int) (held callersHold, err error) {
	process := filepath.Join("/proc", strconv.Itoa(pid))
	name, _ := os.ReadFile(filepath.Join(process, "comm"))
	held.program = strings.TrimSpace(string(name))
	descriptors, err := os.ReadDir(filepath.Join(process, "fd"))
	for _, descriptor := range descriptors {
		// The link's own mode says whether the descriptor is open for reading.
		link, linkErr := descriptor.Info()
		file, fileErr := os.Stat(filepath.Join(process, "fd", descriptor.Name()))
		if linkErr == nil && fileErr == nil && link.Mode()&0o400 != 0 && os.SameFile(file, pipe) {
			held.asStdin, held.elsewhere = held.asStdin || descriptor.Name() == "0", held.elsewhere || descriptor.Name() != "0"
		}
	}
	return held, err
}
