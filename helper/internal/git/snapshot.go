package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Snapshots records states of a working tree as commits, with an index and
// objects of its own, so that the repository gains nothing. One directory
// serves one process at a time.
type Snapshots struct {
	repo Repo
	// private writes to dir, and reads the repository's objects too.
	private   Repo
	dir       string
	realIndex string
}

// Snapshots opens or starts the snapshots kept in dir.
func (r Repo) Snapshots(ctx context.Context, dir string) (Snapshots, error) {
	s := Snapshots{repo: r, private: r, dir: dir}
	objects, err := r.gitPath(ctx, "objects")
	if err != nil {
		return s, err
	}
	if s.realIndex, err = r.gitPath(ctx, "index"); err != nil {
		return s, err
	}
	s.private.environ = append(slices.Clone(r.environ),
		"GIT_INDEX_FILE="+s.index(), "GIT_OBJECT_DIRECTORY="+s.objects(), alternates(objects),
		// With a fixed author and date, equal trees give equal commits.
		"GIT_AUTHOR_NAME=council", "GIT_AUTHOR_EMAIL=council", "GIT_AUTHOR_DATE=@0 +0000",
		"GIT_COMMITTER_NAME=council", "GIT_COMMITTER_EMAIL=council", "GIT_COMMITTER_DATE=@0 +0000")
	// A git that was killed leaves its lock behind.
	_ = os.Remove(s.index() + ".lock")
	return s, os.MkdirAll(s.objects(), 0o700)
}

func (r Repo) gitPath(ctx context.Context, name string) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--git-path", name)
	path := filepath.FromSlash(strings.TrimSuffix(out, "\n"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Root, path)
	}
	return path, err
}

// alternates quotes the path, since the variable is a list and a path may hold its separator.
func alternates(objects string) string {
	return `GIT_ALTERNATE_OBJECT_DIRECTORIES="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(objects) + `"`
}

func (s Snapshots) index() string   { return filepath.Join(s.dir, "index") }
func (s Snapshots) objects() string { return filepath.Join(s.dir, "objects") }

// Variable is the environment entry with which any git command can read the snapshots.
func (s Snapshots) Variable() string { return alternates(s.objects()) }

// write runs a command that changes the private index or objects, without the
// settings by which it would write to the repository, run a hook, or refuse a file.
func (s Snapshots) write(ctx context.Context, args ...string) (string, error) {
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.safecrlf=false"}
	out, err := s.private.run(ctx, append(settings, args...)...)
	if err != nil {
		return "", fmt.Errorf("recording the working tree: %w", err)
	}
	return strings.TrimSpace(out), nil
}

// pathspecs passes paths by file, as there may be more than a command line holds.
func (s Snapshots) pathspecs(ctx context.Context, specs []string, args ...string) error {
	file := filepath.Join(s.dir, "pathspecs")
	if err := os.WriteFile(file, []byte(strings.Join(specs, "\x00")), 0o600); err != nil {
		return err
	}
	_, err := s.write(ctx, append(args, "--pathspec-file-nul", "--pathspec-from-file="+file)...)
	return err
}

func literal(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

// Take records the working tree: every tracked file, and these new ones.
func (s Snapshots) Take(ctx context.Context, untracked []string) (string, error) {
	if err := s.copyIndex(); err != nil {
		return "", err
	}
	if _, err := s.write(ctx, "add", "--update"); err != nil {
		return "", err
	}
	// Unlike add, update-index takes plain names, and does not compare each with all the others.
	for batch := range slices.Chunk(untracked, 100) {
		if _, err := s.write(ctx, append([]string{"update-index", "--add", "--remove", "--replace", "--"}, batch...)...); err != nil {
			return "", err
		}
	}
	return s.commitIndex(ctx)
}

// copyIndex saves hashing the files that have not changed. The copy keeps its
// time, by which git knows to distrust entries from that same moment.
func (s Snapshots) copyIndex() error {
	info, err := os.Stat(s.realIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(s.index())
	}
	data, readErr := os.ReadFile(s.realIndex)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(s.index(), data, 0o600), os.Chtimes(s.index(), time.Time{}, info.ModTime()))
}

func (s Snapshots) commitIndex(ctx context.Context) (string, error) {
	tree, err := s.write(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return s.commit(ctx, tree)
}

func (s Snapshots) commit(ctx context.Context, tree string) (string, error) {
	return s.write(ctx, "commit-tree", "--no-gpg-sign", "-m", "snapshot", tree)
}

// Head is the commit that HEAD names, or an empty one before the first commit.
func (s Snapshots) Head(ctx context.Context) (string, error) {
	if s.repo.HasCommit(ctx) {
		out, err := s.repo.run(ctx, "rev-parse", "--verify", "HEAD")
		return strings.TrimSpace(out), err
	}
	empty, err := s.repo.Head(ctx)
	if err != nil {
		return "", err
	}
	return s.commit(ctx, empty)
}

// Changed lists the paths that differ between two commits.
func (s Snapshots) Changed(ctx context.Context, from, to string) ([]string, error) {
	return s.private.list(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to)
}

// Holds reports whether a commit has a file at path.
func (s Snapshots) Holds(ctx context.Context, commit, path string) bool {
	_, err := s.private.run(ctx, "cat-file", "-e", commit+":"+path)
	return err == nil
}

// Overlay records base with some paths as they are in another commit.
func (s Snapshots) Overlay(ctx context.Context, base, from string, paths []string) (string, error) {
	if len(paths) == 0 {
		return base, nil
	}
	if _, err := s.write(ctx, "read-tree", "--no-recurse-submodules", base); err != nil {
		return "", err
	}
	if err := s.pathspecs(ctx, literal(paths), "reset", "--quiet", from); err != nil {
		return "", err
	}
	return s.commitIndex(ctx)
}

// reflogDepth is more moves of HEAD than one session makes.
const reflogDepth = 1000

// Arrival returns the last commit that HEAD came to by anything but committing,
// such as a checkout, pull or rebase. It is since if there were only commits after that.
func (s Snapshots) Arrival(ctx context.Context, since string) (string, error) {
	// Without a log, as before the first commit, HEAD itself is all that is known.
	moves, _ := s.repo.list(ctx, "log", "-z", "--walk-reflogs", "--no-show-signature", "-n", strconv.Itoa(reflogDepth), "--format=%H %gs", "HEAD", "--")
	for i, move := range moves {
		commit, action, _ := strings.Cut(move, " ")
		stayed := i+1 < len(moves) && strings.HasPrefix(moves[i+1], commit)
		switch {
		case commit == since || strings.HasPrefix(action, "commit (initial)"):
			return since, nil
		case !stayed && !strings.HasPrefix(action, "commit:") && !strings.HasPrefix(action, "commit (amend)"):
			return commit, nil
		}
	}
	return s.Head(ctx)
}
