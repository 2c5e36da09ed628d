package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/statefile"
)

const (
	stateFile = "state.json"
	editsFile = "edits"
	// keepSessions is how long an idle session can be resumed with its state.
	keepSessions = 14 * 24 * time.Hour
	// keepNameless is the pause after which a directory that stands in for a session starts a new one.
	keepNameless = 12 * time.Hour
)

// state is what the gate remembers of one session in one project. It is kept in
// the user's own directory, apart from the settings and from other sessions.
type state struct {
	// Base is a snapshot in which nothing awaits review, and Head was HEAD when it was taken.
	Base string `json:"base"`
	Head string `json:"head"`
	// Seen lists the changes that have been dealt with, as "from..to".
	Seen   []string `json:"seen,omitempty"`
	Blocks int      `json:"blocks"`
	// Told lists the notices that are given only once.
	Told []string `json:"told,omitempty"`
}

// session is a state whose lock is held.
type session struct {
	state
	cfg       *config.Config
	dir       string
	snapshots git.Snapshots
	lock      *flock.Flock
}

func sessionDir(cfg *config.Config, id string) (string, error) {
	dir := cfg.StatePath("gate", cfg.Root+"\x00"+id)
	if dir == "" {
		return "", fault.New(fault.BadConfig, "there is no home directory to keep its state in").Hint("set HOME or XDG_STATE_HOME")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fault.New(fault.BadConfig, "its state cannot be kept: %v", err).Hint("set XDG_STATE_HOME to a directory that you can write to")
	}
	return dir, statefile.Check(filepath.Join(dir, stateFile))
}

// openSession waits for any other hook of the same session. The system frees the lock of one that died.
func openSession(ctx context.Context, cfg *config.Config, id string, now time.Time) (*session, error) {
	dir, err := sessionDir(cfg, id)
	if err != nil {
		return nil, err
	}
	s := &session{cfg: cfg, dir: dir, lock: flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(0o600))}
	if _, err := s.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, stateFile)
	if id != "" || idle(path, now) <= keepNameless {
		s.state, err = statefile.Read[state](path)
	}
	if err == nil {
		s.snapshots, err = cfg.Repo.Snapshots(ctx, dir)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() { _ = s.lock.Unlock() }

func (s *session) save() error { return statefile.Write(filepath.Join(s.dir, stateFile), s.state) }

// once returns a notice the first time that the session meets it, and then "".
func (s *session) once(notice string) string {
	if notice == "" || slices.Contains(s.Told, notice) {
		return ""
	}
	s.Told = append(s.Told, notice)
	return notice
}

func idle(path string, now time.Time) time.Duration {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return now.Sub(info.ModTime())
}

// pruneOthers deletes the state of sessions long over.
func (s *session) pruneOthers(now time.Time) {
	entries, _ := os.ReadDir(filepath.Dir(s.dir))
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(s.dir), entry.Name())
		if dir != s.dir && idle(dir, now) > keepSessions && statefile.Check(filepath.Join(dir, stateFile)) == nil {
			_ = os.RemoveAll(dir)
		}
	}
}

// noteEdits needs no lock: edits come in parallel, and each is one appending write.
func noteEdits(cfg *config.Config, id string, paths []string) error {
	dir, err := sessionDir(cfg, id)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, editsFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(paths, "\x00") + "\x00")
	return errors.Join(err, file.Close())
}

// takeEdits returns the paths noted since it was last called.
func (s *session) takeEdits() []string {
	path := filepath.Join(s.dir, editsFile)
	data, _ := os.ReadFile(path)
	_ = os.Remove(path)
	paths := strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
	slices.Sort(paths)
	return slices.Compact(paths)
}
