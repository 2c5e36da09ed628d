// Package git asks git itself about a repository. It never changes one, and
// never lets the user's text reach git as an option.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/program"
	"claude-council/helper/internal/text"
)

// maxOutputBytes bounds what one git command may print.
const maxOutputBytes = 256 << 20

// Repo is a working tree.
type Repo struct {
	Root    string
	environ []string
}

// Find returns the repository that holds dir. It starts no process.
func Find(dir string, environ []string) (Repo, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return Repo{Root: dir, environ: environ}, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Repo{}, false
		}
		dir = parent
	}
}

// settings override the user's where no option does. The first could name a program for git to start.
var settings = []string{"-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "-c", "diff.suppressBlankEmpty=false"}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.runAtMost(ctx, maxOutputBytes, args...)
	if len(out) == maxOutputBytes {
		return "", fault.New(fault.TooLarge, "git %s printed more than %d MB", args[0], maxOutputBytes>>20).Hint("choose a smaller range or directory")
	}
	return out, err
}

// runAtMost stops git once it has printed limit bytes, and returns those.
func (r Repo) runAtMost(ctx context.Context, limit int, args ...string) (string, error) {
	git := program.Find(r.environ, "git")
	if git == "" {
		return "", fault.New(fault.NotARepo, "git is not on PATH").Hint("install git, or attach files with --file")
	}
	cmd := exec.CommandContext(ctx, git, slices.Concat(settings, args)...)
	cmd.Dir = r.Root
	cmd.Env = append(slices.Clone(r.environ), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_DIFF_OPTS=", "GIT_LITERAL_PATHSPECS=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", fault.New(fault.NotARepo, "git could not be started: %v", err).Hint("install git, and put it on PATH")
	}
	var out strings.Builder
	if n, _ := io.CopyN(&out, stdout, int64(limit)); n == int64(limit) {
		_ = errors.Join(cmd.Process.Kill(), cmd.Wait())
		return out.String(), nil
	}
	if err := cmd.Wait(); err != nil {
		return "", cmp.Or(context.Cause(ctx), error(fault.New(fault.NotARepo, "git %s failed: %s", args[0], cmp.Or(text.Clip(text.Line(stderr.String()), 300), err.Error())).
			Hint("run `git status` in %s to see what git needs", r.Root)))
	}
	return out.String(), nil
}

func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// HasCommit reports whether HEAD names a commit.
func (r Repo) HasCommit(ctx context.Context) bool { return r.Resolves(ctx, "HEAD") }

// Resolves reports whether s is a commit, or a range of commits.
func (r Repo) Resolves(ctx context.Context, s string) bool {
	// "rev:path" names a file's content, which would be diffed past the check for secret files.
	if strings.Trim(s, ".") == "" || strings.HasPrefix(s, "-") || strings.ContainsAny(s, ":\n") {
		return false
	}
	for end := range strings.SplitSeq(strings.Replace(strings.TrimSuffix(s, "^!"), "...", "..", 1), "..") {
		if _, err := r.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", cmp.Or(end, "HEAD")+"^{commit}"); err != nil {
			return false
		}
	}
	return true
}

// Tracks reports whether path, or anything under it, is in the index in any letter case.
func (r Repo) Tracks(ctx context.Context, path string) (bool, error) {
	rel, err := filepath.Rel(r.Root, path)
	if err != nil {
		return false, err
	}
	out, err := r.run(ctx, "ls-files", "--", ":(literal,icase)"+filepath.ToSlash(rel))
	return out != "", err
}

// The methods below take and return paths relative to the root, with slashes.

// Files lists what is under dir and not ignored, tracked or not.
func (r Repo) Files(ctx context.Context, dir string) ([]string, error) {
	paths, err := r.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(literal)"+dir)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Ignored lists what git ignores under dir. A directory ignored whole is one entry, ending in a slash.
func (r Repo) Ignored(ctx context.Context, dir string) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", ":(literal)"+dir)
}

// Untracked lists the new files that are not ignored.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
}

// Grep lists the text files in which an extended regular expression matches.
func (r Repo) Grep(ctx context.Context, pattern string) []string {
	// Finding nothing is an error to git, and no error is worth more than nothing here.
	paths, _ := r.list(ctx, "grep", "-z", "-l", "-I", "-E", "--no-color", "--no-textconv", "--full-name", "-e", pattern, "--")
	return paths
}
