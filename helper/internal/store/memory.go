package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/statefile"
)

const (
	// A project keeps the memories of mostMemories branches, each until it has been idle for maxMemoryIdle.
	mostMemories  = 200
	maxMemoryIdle = 90 * 24 * time.Hour
	// memoryLockTimeout is far longer than anyone holds the lock, which is only to read and write one file.
	memoryLockTimeout = 10 * time.Second
)

// savedMemory is the file of a branch.
type savedMemory struct {
	Branch string `json:"branch"`
	// Entry was the newest of the branch's reflog. A later branch of the same name does not have it.
	Entry  string        `json:"entry,omitempty"`
	Memory record.Memory `json:"memory"`
}

// Memories keeps what the reviews of a project's branches remember. The worktrees of a repository share them.
type Memories struct {
	// Project is the path of the main working tree.
	Project string
	// dirs are tried in order for writing. The newest file in any of them is read.
	dirs []string
}

// Memories returns the project's. With orTemp, the temporary directory takes them while the state directory
// cannot be written, as in a sandbox. A gate does without, as the agent that it checks can write there.
func (s Store) Memories(orTemp bool) Memories {
	m := Memories{Project: mainWorktree(s.cfg.Root)}
	if dir := s.cfg.StatePath("memory", m.Project); dir != "" {
		m.dirs = append(m.dirs, dir)
	}
	if orTemp {
		m.dirs = append(m.dirs, s.temp+"-memory")
	}
	return m
}

func memoryFile(branch string) string {
	sum := sha256.Sum256([]byte(branch))
	return fmt.Sprintf("%x.json", sum[:16])
}

// Load returns a branch's memory, also if that was saved under an earlier name. Only a newer format is an error.
func (m Memories) Load(branch string, life git.Life) (record.Memory, error) {
	for _, name := range append([]string{branch}, life.Names...) {
		var path string
		var newest time.Time
		for _, dir := range m.dirs {
			if at := (Dir{dir}).modTime(memoryFile(name)); at.After(newest) && checkPrivate(dir) == nil {
				path, newest = filepath.Join(dir, memoryFile(name)), at
			}
		}
		saved, err := statefile.Read[savedMemory](path)
		if err != nil || saved.Branch == name && (saved.Entry == "" || slices.Contains(life.Entries, saved.Entry)) {
			return saved.Memory, err
		}
	}
	return record.Memory{}, nil
}

// All returns every memory that can be read, the oldest first.
func (m Memories) All() (all []record.Memory) {
	for _, path := range m.dirs {
		for _, name := range slices.Backward(newestFirst(Dir{path})) {
			if saved, _ := statefile.Read[savedMemory](filepath.Join(path, name)); saved.Branch != "" && checkPrivate(path) == nil {
				all = append(all, saved.Memory)
			}
		}
	}
	return all
}

// Change reads, changes and replaces a branch's memory under a lock. If change fails, nothing is written.
func (m Memories) Change(ctx context.Context, branch string, life git.Life, change func(*record.Memory) error) error {
	dir, unlock, err := m.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	saved := savedMemory{Branch: branch}
	if len(life.Entries) > 0 {
		saved.Entry = life.Entries[0]
	}
	if saved.Memory, err = m.Load(branch, life); err != nil {
		return err
	}
	if err := change(&saved.Memory); err != nil {
		return err
	}
	defer pruneMemories(dir)
	return statefile.Write(dir.File(memoryFile(branch)), saved)
}

// lock locks the first directory that can be written.
func (m Memories) lock(ctx context.Context) (dir Dir, unlock func(), err error) {
	err = errors.New("there is no state directory")
	for _, dir.Path = range m.dirs {
		if err = atomicfile.MkdirAll(dir.Path); err == nil {
			err = checkPrivate(dir.Path)
		}
		if err == nil {
			// A lock file that exists can be locked even where nothing can be written.
			err = os.Chtimes(dir.Path, time.Time{}, time.Now())
		}
		if err == nil {
			unlock, err = dir.Lock(ctx, memoryLockTimeout)
			break
		}
	}
	return dir, unlock, err
}

// newestFirst lists the files of a directory of memories, but for its lock.
func newestFirst(dir Dir) (names []string) {
	entries, _ := os.ReadDir(dir.Path)
	savedAt := map[string]time.Time{}
	for _, entry := range entries {
		if name := entry.Name(); name != lockFile {
			names, savedAt[name] = append(names, name), dir.modTime(name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return savedAt[b].Compare(savedAt[a]) })
	return names
}

// pruneMemories removes the memories that have long been idle, and what a killed process left half written.
func pruneMemories(dir Dir) {
	for i, name := range newestFirst(dir) {
		isStale := i >= mostMemories || time.Since(dir.modTime(name)) > maxMemoryIdle || !strings.HasSuffix(name, ".json")
		if isStale && statefile.Check(dir.File(name)) == nil {
			_ = os.Remove(dir.File(name))
		}
	}
}
