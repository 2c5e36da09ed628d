package app

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/program"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

var formatOfExtension = map[string]string{".html": "html", ".json": "json", ".sarif": "sarif", ".toon": "toon"}

// Export writes a run's whole report to a file: Markdown, unless the extension names another format.
func (c *Council) Export(run *record.Run, path string) error {
	return c.export(run, c.cfg.Resolve(path), !c.options.Confined)
}

// export is Export to an absolute path. Unless privileged, it writes only to a visible file in the project.
func (c *Council) export(run *record.Run, path string, privileged bool) error {
	if err := c.checkOutput(path, privileged); err != nil {
		return err
	}
	format := formatOfPath(path)
	err := c.writeSubject(path, format, c.Subject(run, format))
	if fault.IsFullDisk(err) {
		return fault.New(fault.Internal, "the report could not be written, because %w; %s is as it was", fullDiskError{err}, path).
			Hint("free some space; `council result %s --format %s` prints the report", run.ID, format)
	}
	if err != nil {
		return fault.New(fault.Internal, "the report could not be written: %w", err).
			Hint("`council result %s --format %s` prints it", run.ID, format)
	}
	return nil
}

// ExportEval writes an eval's whole report to a file, as Export does a run's.
func (c *Council) ExportEval(result *eval.Result, path string) error {
	if err := c.writeSubject(c.cfg.Resolve(path), formatOfPath(path), report.Eval{Result: result}); err != nil {
		return fault.New(fault.Internal, "the report could not be written: %w", err).Hint("the same command writes it again, and asks for no answer twice")
	}
	return nil
}

func formatOfPath(path string) string {
	return cmp.Or(formatOfExtension[strings.ToLower(filepath.Ext(path))], "markdown")
}

func (c *Council) writeSubject(path, format string, subject report.Subject) error {
	var content bytes.Buffer
	var to io.Writer = &content
	// In CI a report's file is often printed by the next step.
	if own := standardStream(path); c.cfg.Env.InCI() || own != nil && c.cfg.Env.MayBeLog(own) {
		to = text.LogWriter{Log: to}
	}
	if err := report.Print(to, format, subject, c.fileReader()); err != nil {
		return err
	}
	return c.writeOutput(path, content.Bytes())
}

// writeOutput appends to a stream. It replaces any other file, and saves its digest.
func (c *Council) writeOutput(path string, content []byte) error {
	if own := standardStream(path); own != nil {
		// Opened again, a redirected stream would have two positions, and one writer would overwrite the other.
		_, err := own.Write(content)
		return err
	}
	if c.isStream(path) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = f.Write(content)
		return errors.Join(err, f.Close())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := atomicfile.WriteUserFile(path, content); err != nil {
		return err
	}
	c.saveReportDigest(path, content)
	return nil
}

var descriptorPath = text.Pattern(`^/dev/std(out|err)$|^/(dev|proc/self)/fd/\d+$`)

// isStream reports whether path is a device, a pipe, an open descriptor or GitHub's summary of a step.
func (c *Council) isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	return isSameFile(path, c.cfg.Env.Get("GITHUB_STEP_SUMMARY")) || !info.Mode().IsRegular() || descriptorPath().MatchString(path)
}

// standardStream returns this process's standard output or error, if path names it.
func standardStream(path string) *os.File {
	if !descriptorPath().MatchString(path) {
		return nil
	}
	return map[string]*os.File{"stdout": os.Stdout, "1": os.Stdout, "stderr": os.Stderr, "2": os.Stderr}[filepath.Base(path)]
}

// Render writes a run in one of the formats of --format.
func (c *Council) Render(w io.Writer, run *record.Run, format string) error {
	return c.render(w, run, format, c.Reader())
}

func (c *Council) render(w io.Writer, run *record.Run, format string, reader view.Reader) error {
	if c.cfg.Env.InCI() {
		w = text.LogWriter{Log: w}
	}
	return report.Print(w, format, c.Subject(run, format), reader)
}

// Reader describes who reads this council's reports.
func (c *Council) Reader() view.Reader {
	return view.Reader{Host: c.cfg.Host, Launcher: c.launcher()}
}

// launcher is how the reader calls the helper. A host's permission rules need the whole path, and a batch file its own quoting.
func (c *Council) launcher() string {
	path := c.cfg.Env.Get("COUNCIL_LAUNCHER")
	if path == "" || c.cfg.Host == config.Terminal && !program.IsBatch(path) && isSameFile(path, c.cfg.Env.LookPath("council")) {
		return "council"
	}
	return path
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, secondErr := os.Stat(b)
	return err == nil && secondErr == nil && os.SameFile(first, second)
}

// fileReader is Reader for a report that is written to a file, and so may be passed on.
func (c *Council) fileReader() view.Reader {
	reader := c.Reader()
	reader.Shared = true
	return reader
}

// Subject loads from a run's directory what a format shows besides the record. What cannot be read is left out.
func (c *Council) Subject(run *record.Run, format string) report.RunSubject {
	subject, dir := report.RunSubject{Run: run, Root: c.cfg.Root, Home: c.cfg.Env.Dirs().Home}, store.Dir{Path: run.Dir}
	for _, task := range run.Tasks {
		if _, replied, _ := dir.Submission(task.ID); replied {
			subject.RepliedTasks = append(subject.RepliedTasks, task.ID)
		}
	}
	if format == "rounds" {
		input, _ := dir.LoadInput()
		subject.MaterialText = input.Material.Render()
	}
	return subject
}
