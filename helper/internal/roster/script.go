package roster

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
)

const scriptSuffix = ".sh"

// scripts names the providers in PROVIDERS_DIR.
func (r *Roster) scripts() (dir string, names []string) {
	dir = r.cfg.Env.Get("PROVIDERS_DIR")
	if dir == "" {
		return "", nil
	}
	dir = r.cfg.Resolve(dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), scriptSuffix); ok && config.IsIdentifier(name) {
			names = append(names, name)
		}
	}
	return dir, names
}

// scriptSource builds the source for an executable of the user's own, if name is one. A script in
// PROVIDERS_DIR sits without being named only if it has a key; one that a command setting names always does.
func (r *Roster) scriptSource(name string) (source Source, ok bool, err error) {
	command, key := r.command(name), r.cfg.ProviderKey(name).Text
	_, isCLI := agentcli.Find(name)
	source.Found = true
	switch dir, names := r.scripts(); {
	case command.Text != "" && !isCLI:
	case command.Text == "" && slices.Contains(names, name):
		command, source.Found = config.Setting{Origin: "PROVIDERS_DIR", Text: filepath.Join(dir, name+scriptSuffix)}, key != ""
	default:
		return Source{}, false, nil
	}
	limits, err := r.cfg.Env.AgentLimits()
	if err != nil {
		return Source{}, false, err
	}
	path := r.findProgram(command.Text)
	source.Seat, source.Address = r.settingsSeat(name, "", ""), "the program "+command.Text
	source.Seat.Vendor = cmp.Or(source.Seat.Vendor, vendorByName(name))
	if path == "" {
		source.Missing = missingCommand(command)
		if _, err := os.Stat(command.Text); err == nil && filepath.IsAbs(command.Text) {
			source.Missing.Help = "run `chmod +x " + command.Text + "`"
		}
		return source, true, nil
	}
	source.Client = agentcli.Script{Name: name, Path: path, Key: key, Silence: limits.Silence, Config: r.cfg, OutsideProject: r.outsideProject}
	source.wrapClient = func(seat record.Seat, with Middleware) provider.Provider {
		p := with.limitProgram(r.metered(wrap.Redact(source.Client, with.Redactor), seat), limits)
		// The key includes the file's size and time, so that editing the script empties its cache.
		if info, err := os.Stat(path); err == nil && with.Answers != nil {
			p = wrap.Cache(p, with.Answers, []any{seat.ID, path, info.Size(), info.ModTime()})
		}
		return p
	}
	return source, true, nil
}

// findProgram resolves a name on PATH, or a path from the root or the home
// directory. A relative path would let a repository supply the program.
func (r *Roster) findProgram(command string) string {
	slashed := strings.ReplaceAll(command, `\`, "/")
	if !strings.Contains(slashed, "/") {
		return r.cfg.Env.LookPath(command)
	}
	if !filepath.IsAbs(command) && !strings.HasPrefix(slashed, "~/") {
		return ""
	}
	path, _ := exec.LookPath(r.cfg.Resolve(command))
	return path
}
