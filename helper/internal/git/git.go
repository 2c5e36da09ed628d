// Package git asks git itself about a repository. It changes none, except to fetch objects, and
// never lets the user's text reach git as an option.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/program"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// maxOutputBytes bounds what one git command may print.
	maxOutputBytes = 128 << 20
	// maxStderrBytes has room for a warning about each file of a large repository.
	maxStderrBytes = 32 << 20
)

// Repo is a working tree.
type Repo struct {
	Root    string
	environ []string
	// options go before the subcommand of every git command.
	options []string
}

// IsRoot reports whether dir is the top of a working tree. An empty .git does not make it one: Codex's
// sandbox creates that in the working directory as a mount point, and may leave it there.
func IsRoot(dir string) bool {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Lstat(dotGit)
	if err != nil || !info.IsDir() {
		return err == nil && (info.Size() > 0 || !info.Mode().IsRegular())
	}
	entries, err := os.ReadDir(dotGit)
	return err != nil || len(entries) > 0
}

// Find returns the repository that holds dir. It starts no process.
func Find(dir string, environ []string) (Repo, bool) {
	for ; !IsRoot(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
	return Repo{Root: dir, environ: environ}, true
}

// Init makes an empty repository in dir, without the hooks of the user's template.
func Init(ctx context.Context, dir string, environ []string) error {
	_, err := Repo{Root: dir, environ: environ}.run(ctx, "init", "--quiet", "--template=")
	return err
}

// settings override the user's where no option does. The file monitor and the filters of git-lfs
// are programs that git would start, and the latter write to the repository.
var settings = []string{
	"-c", "core.fsmonitor=", "-c", "core.quotepath=true", "-c", "core.warnAmbiguousRefs=true", "-c", "diff.suppressBlankEmpty=false",
	"-c", "filter.lfs.clean=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.process=", "-c", "filter.lfs.required=false",
}

// WithEnv returns the repository with more variables in git's environment.
func (r Repo) WithEnv(variables ...string) Repo {
	r.environ = slices.Concat(r.environ, variables)
	return r
}

// WithConfig returns the repository with git settings, each "name=value", that override the user's.
func (r Repo) WithConfig(settings ...string) Repo {
	r.options = slices.Clone(r.options)
	for _, setting := range settings {
		r.options = append(r.options, "-c", setting)
	}
	return r
}

// Exec runs any git command. It is for snapshots, which give git an index and objects of their own to write to.
func (r Repo) Exec(ctx context.Context, stdin string, args ...string) (stdout, stderr string, err error) {
	return r.execute(ctx, stdin, 0, args...)
}

// run runs git and returns its standard output.
func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, _, err := r.Exec(ctx, "", args...)
	return out, err
}

// execute runs git, and turns a failure into an error for the user. It stops git once that has
// printed limit bytes. With a limit of zero, more than maxOutputBytes is an error.
func (r Repo) execute(ctx context.Context, stdin string, limit int, args ...string) (stdout, stderr string, err error) {
	out := &limitedOutput{limit: cmp.Or(limit, maxOutputBytes)}
	stderr, err = r.Stream(ctx, stdin, out, args...)
	switch {
	case ctx.Err() != nil:
		return "", "", context.Cause(ctx)
	case out.full() && limit == 0:
		return "", "", fault.New(fault.TooLarge, "git %s printed more than %d MB", args[0], maxOutputBytes>>20).Hint("choose a smaller range or directory")
	case out.full(), err == nil:
		return out.String(), stderr, nil
	default:
		return "", stderr, err
	}
}

// Stream runs a git command whose output, of any length, goes to a writer as it comes.
func (r Repo) Stream(ctx context.Context, stdin string, out io.Writer, args ...string) (stderr string, err error) {
	git := program.Find(r.environ, "git")
	if git == "" {
		return "", fault.New(fault.NotARepo, "git is not on PATH").Hint("install git, or attach files with --file")
	}
	cmd := exec.CommandContext(ctx, git, slices.Concat(settings, r.options, args)...)
	cmd.Dir = r.Root
	cmd.Env = append(slices.Clone(r.environ), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_DIFF_OPTS=", "GIT_LITERAL_PATHSPECS=0")
	program.CancelWithChildren(cmd)
	// A filter that git started may outlive it, and hold its pipes open.
	cmd.WaitDelay = time.Second
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	messages := &limitedOutput{limit: maxStderrBytes}
	cmd.Stdout, cmd.Stderr = out, messages
	err = cmd.Run()
	switch stderr = messages.String(); {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stderr, nil
	case fullDisk().MatchString(stderr):
		return stderr, fmt.Errorf("git %s failed: %w", args[0], syscall.ENOSPC)
	default:
		reason := cmp.Or(text.Clip(text.Line(text.Head(stderr, 4000)), 500), err.Error())
		return stderr, fault.New(fault.NotARepo, "git %s failed: %s", args[0], reason).
			Hint("run `git status` in %s to see what git needs", r.Root)
	}
}

var fullDisk = text.Pattern(`No space left on device|Out of diskspace|Disk quota exceeded`)

// limitedOutput fails once it is full, which closes git's pipe and so ends it.
// It keeps each write apart, since one buffer that grows would leave several times its size as garbage.
type limitedOutput struct {
	pieces      []string
	size, limit int
}

func (o *limitedOutput) Write(p []byte) (int, error) {
	n := min(len(p), o.limit-o.size)
	o.pieces, o.size = append(o.pieces, string(p[:n])), o.size+n
	if n < len(p) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

func (o *limitedOutput) full() bool { return o.size == o.limit }

func (o *limitedOutput) String() string { return strings.Join(o.pieces, "") }

var unopenedDir = text.Pattern(`(?m)^warning: could not open directory '(.+/)': `)

// list runs a git command that prints names ending in NUL. It adds each directory
// that git could not open, since git itself only warns of those.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, warnings, err := r.Exec(ctx, "", args...)
	return append(SplitNUL(out), UnopenedDirs(warnings)...), err
}

// JoinNUL makes the input of a command that was given -z.
func JoinNUL(records []string) string { return strings.Join(records, "\x00") + "\x00" }

// SplitNUL splits the output of a command that was given -z.
func SplitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// UnopenedDirs finds in git's warnings the directories that it could not open. Each ends in a slash.
func UnopenedDirs(warnings string) []string {
	return slice.Map(unopenedDir().FindAllStringSubmatch(warnings, -1), func(match []string) string { return match[1] })
}
