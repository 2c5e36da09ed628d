package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/snapshot"
	"claude-council/helper/internal/statefile"
)

// The files of a session's directory.
const (
	stateFile = "state.json"
	lockFile  = "lock"
	editsFile = "edits"
	// carriedFile exists once a later session has taken over what this one left pending.
	carriedFile = "carried"
)

const (
	// maxIdleWithoutID is how long a session without an id may be idle before a new one replaces it.
	maxIdleWithoutID = 12 * time.Hour
	// maxRemembered limits each list in a session's state.
	maxRemembered = 100
)

// state is what the gate remembers of one session in one repository. It is kept in the user's state directory.
type state struct {
	// Home is the working tree in which the session began.
	Home string `json:"home,omitempty"`
	// Bases has, for each working tree that the session has used, a snapshot in which nothing awaits review.
	Bases map[string]snapshot.Set `json:"bases,omitempty"`
	// Worktrees are all that the repository had at the last stop.
	Worktrees []string `json:"worktrees,omitempty"`
	// MidTurn is set while there may be work that no stop has looked at.
	MidTurn bool `json:"mid_turn,omitempty"`
	// Blocked and Passed list the ranges that have been reviewed. Blocked also has each with the ids that were dismissed then.
	Blocked []string `json:"blocked,omitempty"`
	Passed  []string `json:"passed,omitempty"`
	// Blocks counts the stops in a row at which the gate has sent the agent back.
	Blocks int `json:"blocks,omitempty"`
	// Told lists the notices that are given only once.
	Told []string `json:"told,omitempty"`
}

// storedSession is a session as its directory has it.
type storedSession struct {
	state
	dir string
	// savedAt is when the state was last written before this hook.
	savedAt time.Time
	// err is set for one that a newer version has stored.
	err error
}

// session is the stored session whose lock this hook holds.
type session struct {
	storedSession
	cfg   *config.Config
	store *snapshot.Store
	lock  *flock.Flock
}

// repoDir holds the sessions of all of a repository's working trees, and the snapshots that they share.
func repoDir(cfg *config.Config) string { return cfg.StatePath("gate", cfg.Repo.CommonDir()) }

// sessionDir creates a session's directory. A session without an id is identified by its working tree.
func sessionDir(cfg *config.Config, id string) (string, error) {
	if repoDir(cfg) == "" {
		return "", fault.New(fault.BadConfig, "there is no home directory to keep its state in").Hint("set HOME or XDG_STATE_HOME")
	}
	if id == "" {
		id = "\x00" + cfg.Root
	}
	dir := sessionPath(cfg, id)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fault.New(fault.BadConfig, "its state cannot be kept: %w", err).Hint("set XDG_STATE_HOME to a directory that you can write to")
	}
	return dir, statefile.Check(filepath.Join(dir, stateFile))
}

func sessionPath(cfg *config.Config, id string) string {
	return filepath.Join(repoDir(cfg), "sessions", fmt.Sprintf("%.16x", sha256.Sum256([]byte(id))))
}

func sessionLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
}

// openSession locks a session and loads its state. It waits while another hook holds the lock.
func openSession(ctx context.Context, cfg *config.Config, id string) (*session, error) {
	dir, err := sessionDir(cfg, id)
	if err != nil {
		return nil, err
	}
	s := &session{storedSession: storedSession{dir: dir}, cfg: cfg, lock: sessionLock(dir)}
	if _, err := s.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	if err := s.load(ctx, id); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) load(ctx context.Context, id string) (err error) {
	// The directory's time says when the repository was last in use.
	_ = os.Chtimes(repoDir(s.cfg), time.Now(), time.Now())
	if s.store, err = snapshot.Open(ctx, repoDir(s.cfg), filepath.Join(s.dir, "scratch")); err != nil {
		return err
	}
	path := filepath.Join(s.dir, stateFile)
	s.savedAt = modTime(path)
	if s.state, err = statefile.Read[state](path); err != nil {
		return err
	}
	if id == "" && time.Since(s.savedAt) > maxIdleWithoutID && !s.hasPending() {
		s.state = state{}
	}
	if s.Bases == nil {
		s.Bases = map[string]snapshot.Set{}
		return s.migrate(ctx, id)
	}
	return nil
}

func (s *session) close() {
	if s.store != nil {
		s.store.Close()
	}
	_ = s.lock.Unlock()
}

func (s *session) save() error {
	_ = os.Remove(filepath.Join(s.dir, carriedFile))
	return statefile.Write(filepath.Join(s.dir, stateFile), s.state)
}

// hasPending reports whether any work has not passed a review yet.
func (s state) hasPending() bool {
	for _, base := range s.Bases {
		if base.HasPending() {
			return true
		}
	}
	return s.MidTurn
}

// once returns a notice the first time that the session meets it, and then "".
func (s *session) once(notice string) string {
	if notice == "" || slices.Contains(s.Told, notice) {
		return ""
	}
	s.Told = appendBounded(s.Told, notice)
	return notice
}

// appendBounded appends an item, and drops the oldest from a full list.
func appendBounded[T any](list []T, item T) []T {
	return append(list[max(0, len(list)-maxRemembered+1):], item)
}

// modTime is zero for a file that is not there.
func modTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// others lists the repository's other sessions, the latest first.
func (s *session) others() (sessions []storedSession) {
	entries, _ := os.ReadDir(filepath.Dir(s.dir))
	for _, entry := range entries {
		if dir := filepath.Join(filepath.Dir(s.dir), entry.Name()); dir != s.dir {
			path := filepath.Join(dir, stateFile)
			saved, err := statefile.Read[state](path)
			sessions = append(sessions, storedSession{saved, dir, cmp.Or(modTime(path), modTime(dir)), err})
		}
	}
	slices.SortFunc(sessions, func(a, b storedSession) int { return b.savedAt.Compare(a.savedAt) })
	return sessions
}
