package council

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/statefile"
	"claude-council/helper/internal/text"
)

var formatOfExtension = map[string]string{".html": "html", ".json": "json", ".sarif": "sarif", ".toon": "toon"}

// Export writes a run's whole report to a file: Markdown, unless the extension names another format.
func (c *Council) Export(run *Run, path string) error {
	return c.export(run, c.cfg.Resolve(path), !c.options.Confined)
}

func (c *Council) export(run *Run, path string, privileged bool) error {
	if err := c.checkOutput(path, privileged); err != nil {
		return err
	}
	var content bytes.Buffer
	format := cmp.Or(formatOfExtension[strings.ToLower(filepath.Ext(path))], "markdown")
	err := report.Write(&content, format, run, c.Reader())
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = os.WriteFile(path, content.Bytes(), 0o666)
	}
	if err != nil {
		return fault.New(fault.Internal, "the report could not be written: %v", err).
			Hint("`council result %s --format %s` prints it", run.ID, format)
	}
	if note := c.cfg.StatePath("outputs", path); note != "" {
		_ = statefile.Write(note, digest(content.Bytes()))
	}
	return nil
}

var drive = text.Pattern(`^/[A-Za-z]:/`)

// checkOutput finds what would stop a report from being written, while nothing has been paid for yet.
func (c *Council) checkOutput(path string, privileged bool) error {
	if runtime.GOOS != "windows" && drive().MatchString(strings.TrimPrefix(path, c.cfg.Dir)) {
		return fault.New(fault.BadArg, "--output names a Windows drive, which this system does not have").
			Hint("give a path of this system; under WSL, C: is /mnt/c")
	}
	existing := path
	info, err := os.Stat(existing)
	for ; err != nil && existing != filepath.Dir(existing); info, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	if err != nil || info.IsDir() == (existing == path) {
		return fault.New(fault.BadArg, "--output cannot be %s: it is a directory, or lies under a file", path).Hint("name a file, such as report.md")
	}
	if privileged {
		return nil
	}
	resolved, err := filepath.EvalSymlinks(existing)
	rel, inside := config.Within(c.cfg.Root, filepath.Join(resolved, strings.TrimPrefix(path, existing)))
	if err != nil || !inside || strings.Contains("/"+filepath.ToSlash(rel), "/.") {
		return fault.New(fault.NotAllowed, "this command writes only to a visible file in the project, and %s is not one", path).
			Hint("choose a path such as docs/council.md")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) && !c.wrote(path) {
		return fault.New(fault.NotAllowed, "%s exists, and is not a report as the council left it", path).Hint("choose a new file")
	}
	return nil
}

// wrote reports whether path is a regular file with the content that we last gave it.
func (c *Council) wrote(path string) bool {
	noted, err := statefile.Read[string](c.cfg.StatePath("outputs", path))
	if info, statErr := os.Lstat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && noted == digest(content)
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
