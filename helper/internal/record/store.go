package record

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/text"
)

// marker is each run's .gitignore. It hides the run from git wherever the store
// is, and shows that the helper made the directory.
const marker = "# A claude-council run. The helper deletes this directory when it is old.\n*\n"

const idTime = "20060102T150405.000Z"

var idPattern = text.Pattern(`^\d{8}T\d{9}Z-[a-z0-9-]+$`)

// Store is the places that hold a project's runs.
type Store struct {
	cfg *config.Config
	// roots are in order of preference for a new run. All are searched.
	roots []string
}

// NewStore finds the project's runs.
func NewStore(cfg *config.Config) Store {
	if moved := cfg.Env.Get("COUNCIL_RUNS_DIR"); moved != "" {
		return Store{cfg, []string{cfg.Resolve(moved)}}
	}
	bases := []string{cfg.Root, cfg.Dir}
	if cfg.Host == config.Copilot || cfg.Host == config.Codex {
		// These hosts can write only below the directory that they were started in.
		slices.Reverse(bases)
	}
	var roots []string
	for _, base := range slices.Compact(bases) {
		// A repository could ship these as links, and so choose where runs are written and deleted.
		if root := filepath.Join(base, ".council", "runs"); !isSymlink(root) && !isSymlink(filepath.Dir(root)) {
			roots = append(roots, root)
		}
	}
	if private := cfg.StatePath("runs", cfg.Root); private != "" {
		roots = append(roots, private)
	}
	return Store{cfg, roots}
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Create makes a new run directory, named for the time and the topic.
func (s Store) Create(now time.Time, topic string) (Dir, error) {
	id := strings.Replace(now.UTC().Format(idTime), ".", "", 1) + "-" + slug(topic) + "-" + strings.ToLower(rand.Text()[:6])
	var failures []error
	for _, root := range s.roots {
		dir := Dir{filepath.Join(root, id)}
		err := create(dir)
		if err == nil {
			return dir, nil
		}
		failures = append(failures, err)
	}
	return Dir{}, fault.New(fault.Internal, "no run directory could be made: %s", text.Line(fmt.Sprint(errors.Join(failures...)))).
		Hint("set COUNCIL_RUNS_DIR to a directory that you can write to")
}

func create(dir Dir) error {
	root := filepath.Dir(dir.Path)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	if top := (Dir{filepath.Dir(root)}); top.ID() == ".council" && !top.Has(".gitignore") {
		if err := top.Write(".gitignore", []byte("*\n")); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir.Path, 0o700); err != nil {
		return err
	}
	return dir.Write(".gitignore", []byte(marker))
}

func slug(topic string) string {
	words := strings.FieldsFunc(strings.ToLower(text.Head(topic, 200)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if len(words) == 0 {
		return "run"
	}
	return strings.TrimRight(text.Head(strings.Join(words[:min(4, len(words))], "-"), 28), "-")
}

// Holds reports whether dir lies where the store keeps runs.
func (s Store) Holds(dir Dir) bool { return slices.Contains(s.roots, filepath.Dir(dir.Path)) }

// Ours reports whether the helper made the directory.
func (d Dir) Ours() bool {
	content, err := d.Read(".gitignore", len(marker))
	return err == nil && string(content) == marker && idPattern().MatchString(d.ID())
}

// Find opens a run by its id, its directory, or "last".
func (s Store) Find(ctx context.Context, ref string) (Dir, error) {
	if ref == "last" {
		for _, dir := range s.List() {
			if dir.Launched() {
				return s.Open(ctx, dir.Path)
			}
		}
	} else if ref != "" {
		for _, root := range s.roots {
			if dir := (Dir{filepath.Join(root, ref)}); idPattern().MatchString(ref) && dir.Has("") {
				return s.Open(ctx, dir.Path)
			}
		}
		if dir := (Dir{s.cfg.Resolve(ref)}); dir.Launched() {
			return s.Open(ctx, dir.Path)
		}
	}
	return Dir{}, fault.New(fault.SessionNotFound, "there is no run %q in this project", ref).
		Hint("`council result` lists the runs")
}

// Open verifies that a directory is private, before anything in it is read.
func (s Store) Open(ctx context.Context, path string) (Dir, error) {
	dir := Dir{s.cfg.Resolve(path)}
	defect := privacyDefect(dir.Path)
	if defect == "" {
		defect = s.trackingDefect(ctx, dir.Path)
	}
	if defect != "" {
		return Dir{}, fault.New(fault.BadStaging, "%s %s", dir.Path, defect).
			Hint("use a private directory that `council stage` has made")
	}
	return dir, nil
}

func privacyDefect(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "does not exist"
	case info.Mode()&fs.ModeSymlink != 0:
		return "is a symbolic link"
	case !info.IsDir():
		return "is not a directory"
	default:
		return accessDefect(info)
	}
}

func (s Store) trackingDefect(ctx context.Context, path string) string {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "cannot be resolved"
	}
	repo, ok := git.Find(filepath.Dir(path), s.cfg.Env.List)
	if !ok {
		return ""
	}
	// Where git cannot run, no clone can have put the directory there.
	if tracked, err := repo.Tracks(ctx, path); err == nil && tracked {
		return "is tracked by git, so it may have come with the repository"
	}
	return ""
}

// List returns the private directories of runs, launched or only staged, newest first.
func (s Store) List() []Dir {
	var dirs []Dir
	for _, root := range s.roots {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if path := filepath.Join(root, entry.Name()); idPattern().MatchString(entry.Name()) && privacyDefect(path) == "" {
				dirs = append(dirs, Dir{path})
			}
		}
	}
	slices.SortFunc(dirs, func(a, b Dir) int { return strings.Compare(b.ID(), a.ID()) })
	return dirs
}

// keepUnfinished is how long a run that never finished is kept.
const keepUnfinished = 30 * 24 * time.Hour

// Prune deletes all but the newest keep finished runs, and unfinished runs that
// are old. It spares current and runs of a newer format, and returns what it deleted.
func (s Store) Prune(now time.Time, keep int, current Dir) (deleted []Dir) {
	oldest := now.Add(-keepUnfinished).UTC().Format("20060102T150405")
	for _, dir := range s.List() {
		expired := dir.ID() < oldest
		if dir.Has(doneFile) {
			keep--
			expired = keep < 0
		}
		if expired && dir != current && dir.Ours() && !dir.Busy() && dir.format() <= Format && os.RemoveAll(dir.Path) == nil {
			deleted = append(deleted, dir)
		}
	}
	return deleted
}
