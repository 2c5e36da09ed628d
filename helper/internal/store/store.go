// Package store keeps runs in private directories: it creates, finds, locks, moves and prunes them.
package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// gitignore is the content of the .gitignore in each directory that the helper makes for a run. It hides the directory
// from git, and shows who made it.
const gitignore = "# A claude-council run. The helper deletes this directory when it is old.\n*\n"

const idTime = "20060102T150405.000Z"

var idPattern = text.Pattern(`^\d{8}T\d{9}Z-[a-z0-9-]+$`)

// IsID reports whether a name has the form of a run's id.
func IsID(name string) bool { return idPattern().MatchString(name) }

// projectRunsDir is the directory in a project for the files that a host must read and write. The hosts' permission
// rules name it.
var projectRunsDir = filepath.Join(".council", "runs")

// Store knows the directories that hold a project's runs. The worktrees of a repository share them.
type Store struct {
	cfg *config.Config
	// primary is where runs belong: in the state directory, or COUNCIL_RUNS_DIR. It is "" without a home directory.
	primary string
	// userChosen is set when COUNCIL_RUNS_DIR is. Runs, tasks and staged files are then in primary and nowhere else.
	userChosen bool
	// temp takes runs while primary cannot be written, as in a sandbox.
	temp string
	// project lists the project's .council/runs directories. The first is one that the host can write.
	project []string
	// roots are all the directories that are searched. If two hold the same id, the first has the run.
	roots []string
}

// NewStore finds the project's runs.
func NewStore(cfg *config.Config) Store {
	project := mainWorktree(cfg.Root)
	s := Store{cfg: cfg, primary: cfg.StatePath("runs", project)}
	temp, _ := cfg.Env.First("TMPDIR", "TEMP")
	sum := sha256.Sum256([]byte(project))
	s.temp = filepath.Join(cfg.Resolve(cmp.Or(temp, os.TempDir())), fmt.Sprintf("council-runs-%d-%x", os.Getuid(), sum[:16]))
	if chosen := cfg.Env.Get("COUNCIL_RUNS_DIR"); chosen != "" {
		s.primary, s.userChosen, s.roots = cfg.Resolve(chosen), true, []string{cfg.Resolve(chosen)}
		return s
	}

	bases := []string{cfg.Root, cfg.Dir}
	if cfg.Host == config.Copilot || cfg.Host == config.Codex {
		// These hosts can write only below the directory that they were started in.
		slices.Reverse(bases)
	}
	for _, base := range slices.Compact(bases) {
		if root := filepath.Join(base, projectRunsDir); !isLinked(root) {
			s.project = append(s.project, root)
		}
	}
	if s.primary != "" {
		// A linked worktree may have runs under its own path.
		s.roots = slices.Compact([]string{s.primary, cfg.StatePath("runs", cfg.Root)})
	}
	s.roots = slices.Concat([]string{s.temp}, s.roots, s.project)
	return s
}

// mainWorktree returns the main worktree's path if root is a linked git worktree, and otherwise root.
func mainWorktree(root string) string {
	repo := git.Repo{Root: root}
	if !repo.IsLinked() {
		return root
	}
	return strings.TrimSuffix(repo.CommonDir(), string(filepath.Separator)+".git")
}

// NewID names a run for its time and topic.
func NewID(now time.Time, topic string) string {
	return strings.Replace(now.UTC().Format(idTime), ".", "", 1) + "-" + slug(topic) + "-" + strings.ToLower(rand.Text()[:record.ShortIDLength])
}

// Create makes a run's directory, unless it exists. It is in the project only if no other place can be written.
func (s Store) Create(id string) (Dir, error) {
	return s.createIn(slices.Concat([]string{s.primary, s.temp}, s.project), id)
}

// Stage makes a directory that the host can write a request in.
func (s Store) Stage() (Dir, error) {
	return s.createIn(slices.Concat(s.project, []string{s.primary, s.temp}), NewID(time.Now(), "staged"))
}

// createIn makes the directory id in the first of roots where that works.
func (s Store) createIn(roots []string, id string) (Dir, error) {
	var failures []error
	for _, root := range roots {
		if !slices.Contains(s.roots, root) {
			continue
		}
		dir := Dir{filepath.Join(root, id)}
		err := s.checkTempRoot(root)
		if err == nil {
			err = dir.create()
		}
		if err == nil {
			return dir, nil
		}
		failures = append(failures, err)
		if root == s.temp {
			_ = os.Remove(root) // only if it is empty
		}
	}
	return Dir{}, fault.New(fault.Internal, "no run directory could be made: %s", text.Line(fmt.Sprint(errors.Join(failures...)))).
		Hint("set COUNCIL_RUNS_DIR to a directory that you can write to")
}

// create makes the directory, private and with its .gitignore, unless it is so already.
func (d Dir) create() error {
	err := atomicfile.MkdirAll(d.Path)
	if errors.Is(err, fs.ErrNotExist) {
		// Another process has just removed the empty parent.
		err = atomicfile.MkdirAll(d.Path)
	}
	if err != nil {
		return err
	}
	if err := checkPrivate(d.Path); err != nil || d.MadeByCouncil() {
		return err
	}
	err = d.Write(gitignoreFile, []byte(gitignore))
	if err != nil {
		_ = os.Remove(d.Path) // only if it is empty
	}
	return err
}

// TempFile returns a private path in the temporary directory, or "" if there is none.
func (s Store) TempFile(name string) string {
	if s.checkTempRoot(s.temp) != nil {
		return ""
	}
	return filepath.Join(s.temp, name)
}

// Temporary reports whether dir is in the temporary directory, which the system may empty.
func (s Store) Temporary(dir Dir) bool { return filepath.Dir(dir.Path) == s.temp }

// slug makes up to four words of a topic fit for a directory's name.
func slug(topic string) string {
	words := strings.FieldsFunc(strings.ToLower(text.Head(topic, 200)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return cmp.Or(strings.TrimRight(text.Head(strings.Join(words[:min(4, len(words))], "-"), 28), "-"), "run")
}

// Holds reports whether dir lies where the store keeps runs.
func (s Store) Holds(dir Dir) bool { return slices.Contains(s.roots, filepath.Dir(dir.Path)) }

// MadeByCouncil reports whether the helper made the directory, going by its name and its .gitignore.
func (d Dir) MadeByCouncil() bool {
	content, err := d.Read(gitignoreFile, len(gitignore))
	return err == nil && string(content) == gitignore && idPattern().MatchString(d.ID())
}
