package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Last stands for the caller's newest run, wherever an id may be given.
const Last = "last"

// FindToRead finds a run by its id, its directory, or "last", which may be another session's run.
func (s Store) FindToRead(ctx context.Context, ref string) (Dir, error) {
	return s.find(ctx, ref, true)
}

// FindOwn is FindToRead, but "last" is never another session's run, which the caller would continue or cancel by mistake.
func (s Store) FindOwn(ctx context.Context, ref string) (Dir, error) {
	return s.find(ctx, ref, false)
}

// Find is FindOwn for a caller that will write to the run. In a sandbox it may return a writable copy.
func (s Store) Find(ctx context.Context, ref string) (Dir, error) {
	dir, err := s.FindOwn(ctx, ref)
	if err != nil {
		return Dir{}, err
	}
	return s.ensureWritable(dir)
}

// find resolves ref. anySession lets "last" be another session's run.
func (s Store) find(ctx context.Context, ref string, anySession bool) (Dir, error) {
	if ref != Last {
		return s.findNamed(ctx, ref)
	}
	switch dir, foreign := s.findNewest(); {
	case dir.Path == "":
		return Dir{}, notFound(Last)
	case foreign && !anySession:
		return Dir{}, fault.New(fault.SessionNotFound, "this session has started no run, and the newest is another session's").
			Hint("if you mean that one, write %s in place of `last`; `council result` lists the runs", dir.ID())
	default:
		return s.open(ctx, dir.Path)
	}
}

// findNamed finds a run by its id, the end of its id, or its directory. A directory that the run was moved from, or that it shares with a
// host, also names it.
func (s Store) findNamed(ctx context.Context, ref string) (Dir, error) {
	if ref == "" {
		return Dir{}, notFound(ref)
	}
	named := Dir{s.cfg.Resolve(ref)}
	dir, known := s.findByID(named.ID())
	if named.HasRun() && (!known || !s.Holds(named)) {
		return s.open(ctx, named.Path)
	}
	if !known {
		dir, known = s.findInLostProject(named.ID())
	}
	if !known {
		return s.findByEnd(ctx, ref)
	}
	return s.open(ctx, dir.Path)
}

// findByEnd finds the one run whose id ends in ref, which must take in all of the id's random part.
func (s Store) findByEnd(ctx context.Context, ref string) (Dir, error) {
	if len(ref) < record.ShortIDLength {
		return Dir{}, notFound(ref)
	}
	matches := slice.Filter(s.List(), func(dir Dir) bool {
		return strings.HasSuffix(strings.ToLower(dir.ID()), strings.ToLower(ref)) && dir.HasRun()
	})
	switch len(matches) {
	case 0:
		return Dir{}, notFound(ref)
	case 1:
		return s.open(ctx, matches[0].Path)
	default:
		return Dir{}, fault.New(fault.BadArg, "%d runs have an id that ends in %s", len(matches), ref).
			Hint("write the whole id, such as %s or %s", matches[0].ID(), matches[1].ID())
	}
}

// findNewest finds what "last" means in this worktree: the newest run of the caller's session, or else of any session.
// foreign is set if it is another session's. The stop gate's runs count only if there is no other.
func (s Store) findNewest() (dir Dir, foreign bool) {
	session := s.sessionHash()
	var newest, newestOfGate Dir
	for _, dir := range s.List() {
		o := dir.loadOrigin()
		// Only the state directory is shared by worktrees. Elsewhere, another path means that the project has moved.
		otherWorktree := o.Worktree != "" && o.Worktree != s.cfg.Root && !s.userChosen && !s.inProject(dir)
		switch {
		case !dir.HasRun() || otherWorktree:
		case o.Gate:
			newestOfGate = cmp.Or(newestOfGate, dir)
		case session == "" || o.Session == session:
			return dir, false
		case newest.Path == "":
			newest, foreign = dir, o.Session != ""
		}
	}
	return cmp.Or(newest, newestOfGate), foreign
}

func notFound(ref string) error {
	return fault.New(fault.SessionNotFound, "there is no run %q in this project", ref).Hint("`council result` lists the runs")
}

// findByID looks in every root. It prefers a directory with a run to one that holds only a host's files.
func (s Store) findByID(id string) (found Dir, ok bool) {
	if !idPattern().MatchString(id) {
		return Dir{}, false
	}
	for _, root := range s.roots {
		dir := Dir{filepath.Join(root, id)}
		if s.checkTempRoot(root) != nil {
			continue
		}
		if dir.HasRun() {
			return dir, true
		}
		if !ok && config.Exists(dir.Path) {
			found, ok = dir, true
		}
	}
	return found, ok
}

// findInLostProject finds a run of a project that has since been renamed or deleted.
func (s Store) findInLostProject(id string) (Dir, bool) {
	if s.cfg.Dirs.State == "" || !idPattern().MatchString(id) {
		return Dir{}, false
	}
	all := filepath.Join(s.cfg.Dirs.State, "runs")
	projects, _ := os.ReadDir(all)
	for _, project := range projects {
		dir := Dir{filepath.Join(all, project.Name(), id)}
		if worktree := dir.loadOrigin().Worktree; worktree != "" && !config.Exists(worktree) {
			return dir, true
		}
	}
	return Dir{}, false
}

// OpenStaged returns the staged directory at path, or the place that it has since been moved to, if it is private.
func (s Store) OpenStaged(ctx context.Context, path string) (Dir, error) {
	named := Dir{s.cfg.Resolve(path)}
	if dir, known := s.findByID(named.ID()); known && s.Holds(named) {
		return s.open(ctx, dir.Path)
	}
	return s.open(ctx, path)
}

// List returns the private directories of runs and of staged requests, newest first.
func (s Store) List() []Dir {
	var dirs []Dir
	for _, root := range s.roots {
		dirs = append(dirs, s.listIn(root)...)
	}
	slices.SortStableFunc(dirs, func(a, b Dir) int { return strings.Compare(b.ID(), a.ID()) })
	return slices.CompactFunc(dirs, func(a, b Dir) bool { return a.ID() == b.ID() })
}

// listIn returns the private directories in root that are named like runs.
func (s Store) listIn(root string) (dirs []Dir) {
	if s.checkTempRoot(root) != nil {
		return nil
	}
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if path := filepath.Join(root, entry.Name()); idPattern().MatchString(entry.Name()) && checkPrivate(path) == nil {
			dirs = append(dirs, Dir{path})
		}
	}
	return dirs
}
