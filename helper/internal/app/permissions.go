package app

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/denial"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/statefile"
	"claude-council/helper/internal/store"
)

// checkPermissions refuses what this entry point may not do, before anything is read. It makes req.Output absolute.
func (c *Council) checkPermissions(req *request.Request) error {
	if err := c.checkNotASeat(); err != nil {
		return err
	}
	if c.options.Confined && req.Access != provider.NoAccess {
		return fault.New(fault.NotAllowed, "this command gives no seat tools").
			Hint("use `council %s`, which the host asks the user to approve", req.Protocol)
	}
	if req.NoRedact && c.cfg.Host != config.Terminal && !c.cfg.User.AllowNoRedact {
		return fault.New(fault.NotAllowed, "under a host, --no-redact needs the user's own consent").
			Hint("the user can run this in a terminal, or put `allow-no-redact: true` in %s", c.cfg.UserFile())
	}
	if err := c.checkPostAllowed(); req.Post && err != nil {
		return err
	}
	if err := c.checkStagedReadable(req.Staged); err != nil || req.Output == "" {
		return err
	}
	req.Output = c.cfg.Resolve(req.Output)
	return c.checkOutput(req.Output, !c.options.Confined)
}

// checkStagedReadable refuses staged files that the host itself is denied to read. A directory that `council stage`
// made needs no check, since the host wrote all of it.
func (c *Council) checkStagedReadable(path string) error {
	dir := store.Dir{Path: path}
	if path == "" || c.cfg.Host == config.Terminal || dir.MadeByCouncil() {
		return nil
	}
	rules, err := denial.Load(c.cfg)
	for _, name := range stagedFiles {
		if err == nil && dir.Has(name) {
			err = rules.Check(dir.File(name))
		}
	}
	return err
}

// checkNotASeat refuses to work for an agent that is itself a seat, so that councils cannot nest.
func (c *Council) checkNotASeat() error {
	if c.cfg.Env.Get("COUNCIL_SEAT") == "" {
		return nil
	}
	return fault.New(fault.NotAllowed, "a seat cannot convene a council").Hint("give your own answer")
}

// checkCommandsAllowed returns the error for a "cmd:" attachment, or nil where those may run.
func (c *Council) checkCommandsAllowed() error {
	switch {
	case c.options.Confined:
		return fault.New(fault.NotAllowed, "this command runs no cmd: attachment").
			Hint("run the command yourself, save what it prints in the project, and attach that file")
	case c.cfg.Host != config.Terminal && !c.cfg.User.AllowCommands:
		return fault.New(fault.NotAllowed, "under a host, cmd: attachments need the user's own consent").
			Hint("pipe the output in with --stdin, or have the user put `allow-commands: true` in %s", c.cfg.UserFile())
	default:
		return nil
	}
}

// savePrivilege records that a run was started with the user's approval, so that a later process can continue it with
// its tools, --output, --post and --no-redact. The record is in the state directory, because the host can edit the run's. It is
// a fingerprint, so an edited run loses the privilege.
func (c *Council) savePrivilege(j *job) {
	req := j.run.Request
	needed := req.Output != "" || req.NoRedact || req.Post || req.Access != provider.NoAccess
	if !j.privileged || !needed {
		return
	}
	path := c.privilegePath(j.dir)
	note := j.fingerprint()
	if j.hasEnded {
		note += endedMark
	}
	if path == "" || statefile.Write(path, note) != nil {
		j.run.Warn("The run's rights could not be noted in your state directory. If it is continued later, it has only those of a host.")
	}
}

func (c *Council) privilegePath(dir store.Dir) string { return c.cfg.StatePath("rights", dir.Path) }

// endedMark follows the fingerprint of a run that has finished, and keeps its privilege only for a retry.
const endedMark = " ended"

// loadPrivilege gives a job the privilege that savePrivilege recorded, if the run is unchanged since.
func (c *Council) loadPrivilege(j *job) {
	noted, err := statefile.Read[string](c.privilegePath(j.dir))
	noted, j.hasEnded = strings.CutSuffix(noted, endedMark)
	j.privileged = err == nil && noted == j.fingerprint()
}

// removePrivilege deletes the record of savePrivilege, unless a newer release wrote it.
func (c *Council) removePrivilege(j *job) {
	if path := c.privilegePath(j.dir); statefile.Check(path) == nil {
		_ = os.Remove(path)
	}
}

// fingerprint hashes what the user approved: the request, the material, the history and the seats. Stored fingerprints
// depend on the order of Request's fields.
func (j *job) fingerprint() string {
	hash := sha256.New()
	j.hashContent(hash)
	req := j.run.Request
	req.Budget = nil // which `next` may change
	approved := []any{req, j.input.History}
	for _, seat := range j.run.Seats {
		approved = append(approved, seat.ID, seat.Provider, seat.Role)
	}
	for _, excerpt := range j.input.Material.Background {
		approved = append(approved, excerpt)
	}
	_ = json.NewEncoder(hash).Encode(approved)
	return hex.EncodeToString(hash.Sum(nil))
}

// allowedAccess lowers the access that a call asks for to what the run is allowed.
func (j *job) allowedAccess(wanted provider.Access) provider.Access {
	switch ceiling := j.run.Request.Access; {
	case !j.privileged || wanted == provider.NoAccess:
		return provider.NoAccess
	case ceiling == provider.WriteAccess && j.hasEnded:
		return provider.ReadAccess
	case ceiling == provider.WriteAccess:
		return wanted
	default:
		return ceiling
	}
}
