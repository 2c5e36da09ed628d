package config

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"claude-council/helper/internal/git"
)

// ProjectSettings are one of the project's settings files.
type ProjectSettings struct {
	Path string
	// Trusted is false for a file that may have come with the repository. It has only Settings, and may only make a run stricter.
	Trusted bool
	File
}

// ProjectFiles lists the settings files that apply in the working directory, the nearest last: its own and
// those above it. In a git worktree, those of the same place in the main checkout come first.
func (c *Config) ProjectFiles() []string {
	dirs := Ancestors(c.Dir)
	if main := c.pathInMainCheckout(c.Dir); main != "" {
		dirs = append(dirs, Ancestors(main)...)
	}
	var paths []string
	for _, dir := range slices.Backward(dirs) {
		if path, found := c.projectFileIn(dir); found && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// pathInMainCheckout is the main checkout's counterpart of a path in a git worktree, or "".
func (c *Config) pathInMainCheckout(path string) string {
	rel, inside := Within(c.Root, path)
	if main := c.MainCheckout(); inside && main != "" {
		return filepath.Join(main, rel)
	}
	return ""
}

// readProjects parses all of ProjectFiles. It fails on any that cannot be read, trusted or not, since it may hold a limit.
func (c *Config) readProjects(ctx context.Context) ([]ProjectSettings, error) {
	var files []ProjectSettings
	fingerprints := map[string]string{}
	for _, path := range c.ProjectFiles() {
		c.warnOfIgnoredYml(path)
		data, trusted, err := c.readProjectSettings(ctx, path)
		if data == nil && err != nil {
			return nil, err
		}
		if err != nil {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s counts as untrusted: %v", path, err))
		}
		fingerprints[path] = fingerprint(data)
		// A worktree's copy of a committed file takes the place of the main checkout's, and has its trust.
		if mainPath := c.pathInMainCheckout(path); fingerprints[mainPath] == fingerprints[path] {
			i := slices.IndexFunc(files, func(f ProjectSettings) bool { return f.Path == mainPath })
			trusted, files = trusted || files[i].Trusted, slices.Delete(files, i, i+1)
		}
		kind := untrustedProject
		if trusted {
			kind = trustedProject
		}
		file, err := parseFile(path, data, kind)
		if err != nil {
			return nil, err
		}
		files = append(files, ProjectSettings{path, trusted, file})
	}
	return files, nil
}

// readProjectSettings is ReadProjectFile for the repository that holds the file, which need not be the project's.
func (c *Config) readProjectSettings(ctx context.Context, path string) (data []byte, trusted bool, err error) {
	if c.isCommitted(ctx, path) {
		return c.readCommitted(ctx, path)
	}
	dir, holder := filepath.Dir(path), *c
	holder.Repo = nil
	if repo, ok := git.Find(dir, c.Env.List); ok {
		// A directory in which git tracks nothing may be an unpacked archive or an installed package.
		if dir == repo.Root || isTracked(ctx, repo, dir) {
			holder.Repo = &repo
		}
	}
	return holder.ReadProjectFile(ctx, path)
}

// In returns the configuration that a command would have in another directory of the project.
func (c *Config) In(ctx context.Context, dir string) (*Config, error) {
	other := *c
	other.Dir, other.Warnings = dir, nil
	var err error
	other.Projects, err = other.readProjects(ctx)
	return &other, err
}

// VersionsIn returns a configuration for each version of a directory's settings: those on disk, if it has a file or is
// the root, and each other text that its file has had. Such a text stands alone, and is not trusted.
func (c *Config) VersionsIn(ctx context.Context, dir string, texts []string) (versions []*Config, err error) {
	path, found := c.projectFileIn(dir)
	if found || dir == c.Root {
		there, err := c.In(ctx, dir)
		if err != nil {
			return nil, err
		}
		versions = append(versions, there)
	}
	onDisk, _ := readSettingsFile(path)
	for _, content := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		if content == string(onDisk) {
			continue
		}
		file, err := parseFile(path+" as committed", []byte(content), untrustedProject)
		if err != nil {
			return nil, err
		}
		other := *c
		other.Projects = []ProjectSettings{{Path: path, File: file}}
		versions = append(versions, &other)
	}
	return versions, nil
}

// DirsWithSettings lists the directories that hold any of these files and have a settings file
// that does not apply in the working directory.
func (c *Config) DirsWithSettings(files []string) (dirs []string) {
	seen := map[string]bool{}
	for _, file := range files {
		for dir := filepath.Dir(file); !seen[dir]; dir = filepath.Dir(dir) {
			_, inProject := Within(c.Root, dir)
			if _, appliesHere := Within(dir, c.Dir); appliesHere || !inProject {
				break
			}
			seen[dir] = true
			if _, found := c.projectFileIn(dir); found {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// isTracked reports whether git tracks path or anything under it. A failure of git counts as no.
func isTracked(ctx context.Context, repo git.Repo, path string) bool {
	tracked, _ := repo.Tracks(ctx, path)
	return tracked
}
