package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	plugin "claude-council"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/text"
)

// LoadPanel reads a panel's roles and context into req, and sets the session whose threads it resumes. Both files must
// be in one private directory. contextFile may be "".
func (c *Council) LoadPanel(ctx context.Context, req *request.Request, rolesFile, contextFile string) error {
	rolesFile = c.cfg.Resolve(rolesFile)
	dir, err := c.openStaged(ctx, filepath.Dir(rolesFile))
	if err != nil {
		return err
	}
	data, err := readStaged(dir, filepath.Base(rolesFile), "the roles", request.MaxRolesBytes)
	if err != nil {
		return err
	}
	scope, err := c.scope(c.redactor(req.NoRedact))
	if err != nil {
		return err
	}
	if req.PanelRoles, err = request.ParseRoles(rolesFile, withholdInRoles(ctx, scope, data)); err != nil {
		return err
	}
	for i := range req.PanelRoles {
		role := &req.PanelRoles[i]
		role.Label, _, _ = scope.Sanitize(ctx, role.Label)
		role.Instruction, _, _ = scope.Sanitize(ctx, role.Instruction)
	}
	if contextFile != "" {
		contextFile = c.cfg.Resolve(contextFile)
		if named := filepath.Dir(rolesFile); filepath.Dir(contextFile) != named {
			return fault.New(fault.BadStaging, "%s is not in the directory of the roles", contextFile).
				Hint("move it to %s", filepath.Join(named, record.ContextFile))
		}
		if req.HostContext, err = readStaged(dir, filepath.Base(contextFile), "the working context", MaxInputBytes); err != nil {
			return err
		}
		if err := CheckContext(contextFile, req.HostContext); err != nil {
			return err
		}
	}
	// The run takes over a staged directory only if the files have the usual names. Others would stay in it unredacted.
	if filepath.Base(rolesFile) == record.RolesFile && (contextFile == "" || filepath.Base(contextFile) == record.ContextFile) {
		req.Staged = dir.Path
	}
	session, err := c.cfg.Env.Session()
	sum := sha256.Sum256([]byte(session))
	req.Session = hex.EncodeToString(sum[:8])
	return err
}

// withholdInRoles removes patches of secret files from the instructions in a roles file. It must run before parsing,
// which joins their lines. A file without such a patch is returned as it is.
func withholdInRoles(ctx context.Context, scope material.Scope, data []byte) []byte {
	content, _ := text.Decode(data)
	var roles []map[string]any
	if sizelimit.UnmarshalJSON([]byte(content), &roles) != nil {
		return data
	}
	changed := false
	for _, role := range roles {
		for key, value := range role {
			sentences, _ := value.([]any)
			var lines strings.Builder
			for _, sentence := range sentences {
				fmt.Fprintln(&lines, sentence)
			}
			if clean, withheld, _ := scope.Sanitize(ctx, lines.String()); len(withheld) > 0 {
				role[key], changed = []string{clean}, true
			}
		}
	}
	if changed {
		data, _ = json.Marshal(roles)
	}
	return data
}

// CheckContext refuses a panel's working context that is blank, or is not text. source names it.
func CheckContext(source string, data []byte) error {
	switch content, err := text.DecodeStrictly(data); {
	case err != nil:
		return fault.New(fault.BadStaging, "%s: %w", source, err).Hint("save it as UTF-8")
	case strings.TrimSpace(content) == "":
		return fault.New(fault.BadStaging, "%s is empty", source).Hint("put the goal, the state of the work and the evidence in it")
	default:
		return nil
	}
}

// CheckPanel checks, after LoadPanel, that every role has a provider that is set up and can be limited to the role's
// access. It returns a one-line summary.
func (c *Council) CheckPanel(req request.Request) (summary string, err error) {
	p, err := validate(&req)
	if err != nil {
		return "", err
	}
	if _, err := c.cfg.Env.AgentLimits(); err != nil {
		return "", err
	}
	seating, err := c.roster.Seat(req, p.Need(req))
	if err != nil {
		return "", err
	}
	checked := map[string]bool{}
	for _, seat := range seating.Seats {
		if checked[seat.Provider] && seat.Role.ID != req.Writer {
			continue
		}
		if err := c.checkRole(req, seat); err != nil {
			return "", err
		}
		checked[seat.Provider] = checked[seat.Provider] || seat.Role.ID != req.Writer
	}
	return fmt.Sprintf("(%s; max parallel %d) version=%s", text.Count(len(seating.Seats), "role"), c.roster.Parallel(request.Panel), plugin.Version()), nil
}

// checkRole returns an error if a seat's provider is not set up, or cannot give its role the right access.
func (c *Council) checkRole(req request.Request, seat record.Seat) error {
	writes := seat.Role.ID == req.Writer
	if seat.ByHost() && !writes {
		return nil
	}
	source, _ := c.roster.Source(seat.Provider)
	switch cli := source.CLI; {
	case source.Missing != nil:
		return fault.New(fault.BadStaging, "the role %s runs on %s, and %s", seat.Role.ID, seat.Provider, source.Missing.Message).Hint("%s", source.Missing.Help)
	case writes && (cli == nil || !cli.SupportsAccess(provider.WriteAccess)):
		return fault.New(fault.BadArg, "the writer %s runs on %s, which cannot write inside the project alone", seat.Role.ID, seat.Provider).
			Hint(`give that role "provider": "codex", or another agent CLI`)
	case cli != nil && !req.NoTools && !cli.SupportsAccess(provider.ReadAccess):
		return fault.New(fault.BadArg, "the role %s runs on %s, which cannot be kept to reading", seat.Role.ID, seat.Provider).Hint("pass --access none")
	default:
		return nil
	}
}
