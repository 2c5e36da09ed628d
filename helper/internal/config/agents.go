package config

import (
	"cmp"
	"errors"
	"time"

	"claude-council/helper/internal/flags"
)

// AgentLimits are the numbers for seats that are programs. Those are slower
// than APIs, and silent for long while they work.
type AgentLimits struct {
	// Timeout bounds a call, and Silence the time without any output. Zero is no limit.
	Timeout, Silence time.Duration
	// Parallel is how many run at once, or zero if the user has not said.
	Parallel int
	// Fallback lets a vendor's API answer for its CLI.
	Fallback bool
}

// AgentLimits reads and checks their variables.
func (e Env) AgentLimits() (AgentLimits, error) {
	r := numberReader{env: e}
	limits := AgentLimits{
		Timeout:  r.seconds(20*time.Minute, "COUNCIL_CLI_TIMEOUT", "COUNCIL_TIMEOUT"),
		Silence:  r.seconds(30*time.Minute, withCodexAlias("COUNCIL_STALL_SECS")...),
		Parallel: r.count(0, 1, withCodexAlias("COUNCIL_MAX_PARALLEL")...),
	}
	var err error
	limits.Fallback, err = e.switchedOn(true, "COUNCIL_CLI_FALLBACK")
	return limits, cmp.Or(r.err, err)
}

// withCodexAlias adds the name by which users of codex-council know a variable.
func withCodexAlias(name string) []string { return []string{name, "CODEX_" + name} }

func (e Env) switchedOn(otherwise bool, names ...string) (bool, error) {
	value, name := e.First(names...)
	if value == "" {
		return otherwise, nil
	}
	on, ok := flags.Switch(value)
	if !ok {
		return false, Setting{Text: value, Origin: name}.Invalid(errors.New("true or false"))
	}
	return on, nil
}

// Session tells the user's present conversation from others in the same project:
// by the user's own key, the host's session, or else the terminal.
func (e Env) Session() (string, error) {
	if key, _ := e.First(withCodexAlias("COUNCIL_SESSION_KEY")...); key != "" {
		return key, nil
	}
	if off, err := e.switchedOn(false, withCodexAlias("COUNCIL_DISABLE_AUTO_SESSION_KEY")...); off || err != nil {
		return "", err
	}
	// One host started from another has both ids, and only the inner one changes.
	if hosts := e.entries("CLAUDE_CODE_SESSION_ID", "CLAUDE_SESSION_ID", "COPILOT_AGENT_SESSION_ID", "CODEX_THREAD_ID"); hosts != "" {
		return hosts, nil
	}
	return e.entries("TERM_SESSION_ID", "WT_SESSION", "TMUX_PANE", "STY", "VSCODE_PID") + terminalSession(), nil
}

func (e Env) entries(names ...string) (joined string) {
	for _, name := range names {
		if value := e.Get(name); value != "" {
			joined += name + "=" + value + "\n"
		}
	}
	return joined
}
