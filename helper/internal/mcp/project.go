package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
)

// fence says what may be a project. A council reads only inside its project, and
// here a model names it, so the limit would mean nothing if any directory would do.
type fence struct {
	environ []string
	home    string
	within  []string
}

func newFence(options Options) (fence, error) {
	here, err := config.Locate("", options.Environ)
	if err != nil {
		return fence{}, err
	}
	f := fence{environ: options.Environ}
	f.home, _ = realDir(here.Dirs.Home)
	for _, typed := range options.Within {
		dir, ok := realDir(here.Resolve(typed))
		if !ok {
			return f, fault.New(fault.BadArg, "%s is not a directory", typed).Hint("name the directories that hold your projects, or none")
		}
		f.within = append(f.within, dir)
	}
	return f, nil
}

func realDir(path string) (dir string, ok bool) {
	dir, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(dir) {
		return "", false
	}
	info, err := os.Stat(dir)
	return dir, err == nil && info.IsDir()
}

// admit returns the directory without links. It judges the project's root, since all under that can be read.
func (f fence) admit(project string) (string, error) {
	const hint = "give the absolute path of the directory that you work in"
	dir, ok := realDir(project)
	if !ok {
		return "", fault.New(fault.BadArg, "the project %q is not the absolute path of a directory", project).Hint(hint)
	}
	cfg, err := config.Locate(dir, f.environ)
	if err != nil {
		return "", err
	}
	if len(f.within) > 0 {
		if slices.ContainsFunc(f.within, func(allowed string) bool { return holds(allowed, cfg.Root) }) {
			return dir, nil
		}
		return "", fault.New(fault.NotAllowed, "the project at %s is not one that this server was started for", cfg.Root).
			Hint("it serves those in %s", strings.Join(f.within, ", "))
	}
	// Hosts keep worktrees in hidden directories, where other programs keep credentials.
	rel, inHome := config.Within(f.home, cfg.Root)
	if private := inHome && strings.HasPrefix(rel, ".") && cfg.Repo == nil; private || holds(cfg.Root, f.home) || cfg.Root == filepath.Dir(cfg.Root) {
		return "", fault.New(fault.NotAllowed, "%s holds the user's own files, and cannot be a project", cfg.Root).Hint(hint)
	}
	return dir, nil
}

func holds(dir, path string) bool {
	_, inside := config.Within(dir, path)
	return inside
}
