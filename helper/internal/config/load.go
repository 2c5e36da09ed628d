package config

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/fault"
)

// Load reads and checks the limits and both settings files.
func (c *Config) Load(ctx context.Context) error {
	var err error
	if c.Limits, err = readLimits(c.Env); err != nil {
		return err
	}
	data, err := readSettingsFile(c.UserFile())
	if err != nil {
		return fault.New(fault.BadConfig, "%v", err).Hint("make it readable, or remove it")
	}
	if c.User, err = parseFile(c.UserFile(), data, true); err != nil {
		return err
	}

	path := filepath.Join(c.Root, ProjectFile)
	c.warnOfMisnamed(c.UserFile())
	c.warnOfMisnamed(path)
	data, trusted, err := c.ReadProjectFile(ctx, path)
	switch {
	case err != nil:
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s was ignored: %v", ProjectFile, err))
	case trusted:
		c.Project, err = parseFile(path, data, false)
		return err
	case data != nil:
		c.Warnings = append(c.Warnings, fmt.Sprintf(
			"%s was ignored, because it may have come with the repository; read it, then run `council trust`", ProjectFile))
	}
	return nil
}

// warnOfMisnamed keeps settings saved as .yml from being passed over in silence.
func (c *Config) warnOfMisnamed(path string) {
	if stem, ok := strings.CutSuffix(path, ".yaml"); ok {
		if _, err := os.Stat(stem + ".yml"); err == nil {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s.yml was ignored; settings are read from %s", stem, filepath.Base(path)))
		}
	}
}

// CustomRoles are the roles that the settings files define, the project's winning.
func (c *Config) CustomRoles() map[string]Role {
	roles := map[string]Role{}
	maps.Copy(roles, c.User.Roles)
	maps.Copy(roles, c.Project.Roles)
	return roles
}
