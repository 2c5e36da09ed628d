package config

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/statefile"
)

// AtCommit returns the configuration with the repository's settings files and attributes as a commit has them, whatever is checked out.
// The user's own files, which git does not track, stay as they are. Unless trusted is set, a file is trusted only by its content.
func (c *Config) AtCommit(ctx context.Context, commit string, trusted bool) (*Config, error) {
	files, err := c.Repo.FilesAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	other := *c
	other.Repo = new(c.Repo.WithEnv("GIT_ATTR_SOURCE=" + commit))
	other.committed = &committedSettings{commit: commit, trusted: trusted, names: map[string]string{}}
	for _, name := range files {
		if base := filepath.Base(name); base == ProjectFile || base == strings.TrimSuffix(ProjectFile, "yaml")+"yml" {
			other.committed.names[filepath.Join(c.Root, name)] = name
		}
	}
	other.Projects, err = other.readProjects(ctx)
	other.Warnings = slices.Clone(c.Warnings)
	return &other, err
}

// committedSettings are the settings files of one commit.
type committedSettings struct {
	commit  string
	trusted bool
	// names has git's name for each file, by its absolute path.
	names map[string]string
}

// projectFileIn returns the path of a directory's settings file, and whether there is one.
func (c *Config) projectFileIn(dir string) (path string, found bool) {
	path = filepath.Join(dir, ProjectFile)
	if c.committed != nil {
		for _, candidate := range []string{path, strings.TrimSuffix(path, "yaml") + "yml"} {
			if c.committed.names[candidate] != "" {
				return candidate, true
			}
		}
	}
	path = yamlOrYml(path)
	return path, fileExists(path)
}

// readCommitted is ReadProjectFile for a file of the repository, under AtCommit. data is nil if the commit lacks it.
func (c *Config) readCommitted(ctx context.Context, path string) (data []byte, trusted bool, err error) {
	name := c.committed.names[path]
	if name == "" {
		return nil, false, nil
	}
	if data, err = c.Repo.Blob(ctx, c.committed.commit+":"+name, maxFileBytes); err != nil {
		return nil, false, err
	}
	recorded, _ := statefile.Read[string](c.StatePath("trust", path)) // without a record it is untrusted
	return data, c.committed.trusted || recorded == fingerprint(data), nil
}

// isCommitted reports whether a settings file is to be read from the commit of AtCommit, and not from the disk.
func (c *Config) isCommitted(ctx context.Context, path string) bool {
	_, inProject := Within(c.Root, path)
	return c.committed != nil && inProject && (!fileExists(path) || !c.isUsersOwnFile(ctx, path))
}
