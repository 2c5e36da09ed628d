// Package config gathers the user's settings from the environment, the user's
// config file and the project's.
package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
)

// ProjectFile is the name of a project's settings file. It applies in its directory and below.
const ProjectFile = ".council.yaml"

// Config is a run's environment, directories and settings.
type Config struct {
	Env    Env
	Host   Host
	Dirs   Dirs
	Limits Limits
	// Dir is the working directory, and Root the project's: the repository's top, or else Dir.
	Dir, Root string
	// Repo is nil outside a repository.
	Repo *git.Repo
	// User is the user's own file.
	User File
	// Projects are the project's files, each overriding those before it.
	Projects []ProjectSettings
	Warnings []string
	// committed is nil unless AtCommit made the configuration.
	committed *committedSettings
}

// Locate finds the working directory, the project and the host. It reads no settings; Load does.
func Locate(dir string, environ []string) (*Config, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the working directory: %w", err)
	}
	env := NewEnv(environ)
	c := &Config{Env: env, Host: env.Host(), Dirs: env.Dirs(), Dir: dir, Root: dir}
	if repo, ok := git.Find(dir, environ); ok {
		c.Repo, c.Root = &repo, repo.Root
	}
	return c, nil
}

// UserFile is the path of the user's own settings, or "" without a home.
func (c *Config) UserFile() string {
	if c.Dirs.Config == "" {
		return ""
	}
	return yamlOrYml(filepath.Join(c.Dirs.Config, "config.yaml"))
}

// yamlOrYml returns path, which ends in .yaml, unless only a .yml file of that name exists.
func yamlOrYml(path string) string {
	if short := strings.TrimSuffix(path, ".yaml") + ".yml"; !fileExists(path) && fileExists(short) {
		return short
	}
	return path
}

// fileExists reports whether anything but a device is at path. A sandbox mounts devices where settings files could be created.
func fileExists(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeDevice == 0
}

// maxFileBytes is far above any real settings file.
const maxFileBytes = 1 << 20

// readSettingsFile reads a regular file of at most 1 MB. It returns nil, and no error, if there is no file.
func readSettingsFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && fileExists(path):
		return nil, fmt.Errorf("%s is a link to a file that does not exist", path)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && info.Mode()&fs.ModeDevice != 0:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is not a regular file of at most 1 MB", path)
	}
	return os.ReadFile(path)
}

// MainCheckout is the root of the working tree from which `git worktree add`
// made the project, or "" if the project is no such worktree. For a worktree of
// a bare repository, it is the directory that holds the repository.
func (c *Config) MainCheckout() string {
	if c.Repo == nil || !c.Repo.IsLinked() {
		return ""
	}
	return filepath.Dir(c.Repo.CommonDir())
}

// Load reads and checks the limits and the settings files.
func (c *Config) Load(ctx context.Context) error {
	var err error
	if c.Limits, err = readLimits(c.Env); err != nil {
		return err
	}
	data, err := readSettingsFile(c.UserFile())
	if err != nil {
		return fault.New(fault.BadConfig, "%w", err).Hint("make it readable, or remove it")
	}
	if c.User, err = parseFile(c.UserFile(), data, userFile); err != nil {
		return err
	}
	c.warnOfIgnoredYml(c.UserFile())
	c.Projects, err = c.readProjects(ctx)
	return err
}

// warnOfIgnoredYml warns if a .yml file lies beside the .yaml file at path, since only the latter is read.
func (c *Config) warnOfIgnoredYml(path string) {
	if stem, ok := strings.CutSuffix(path, ".yaml"); ok && fileExists(stem+".yml") {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s.yml was ignored; settings are read from %s", stem, filepath.Base(path)))
	}
}

// CustomRoles are the roles that the settings files define, where the project's override the user's.
func (c *Config) CustomRoles() map[string]Role {
	roles := map[string]Role{}
	maps.Copy(roles, c.User.Roles)
	for _, file := range c.Projects {
		maps.Copy(roles, file.Roles)
	}
	return roles
}
