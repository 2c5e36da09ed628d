package config

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"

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

// CustomRoles are the roles that the settings files define, the project's winning.
func (c *Config) CustomRoles() map[string]Role {
	roles := map[string]Role{}
	maps.Copy(roles, c.User.Roles)
	maps.Copy(roles, c.Project.Roles)
	return roles
}
