package config

import (
	"time"
)

// Limits are the numbers that the environment may change.
type Limits struct {
	// Timeout bounds a call to an API, retries included. Zero is no limit.
	Timeout time.Duration
	// Silence bounds the time for which an API may send nothing. Zero is no limit.
	Silence time.Duration
	// SilenceSet says that Silence is the user's own figure.
	SilenceSet      bool
	Retries         int
	RetryDelay      time.Duration
	MaxTokens       int
	CacheTTL        time.Duration
	AvailabilityTTL time.Duration
	KeepRuns        int
	// MaterialBytes is zero for the default budget.
	MaterialBytes int
	// Memory is unset if every review is to start from nothing.
	Memory bool
}

// DefaultMaxTokens is the output cap, which leaves a model room to reason.
const DefaultMaxTokens = 32768

// MaxMaterialBytes caps the size budget, whatever the user sets. No model takes nearly as much.
const MaxMaterialBytes = 128 << 20

func readLimits(env Env) (Limits, error) {
	r := envReader{env: env}
	limits := Limits{
		Timeout:         r.seconds(15*time.Minute, "COUNCIL_TIMEOUT"),
		Silence:         r.seconds(5*time.Minute, "COUNCIL_STALL_SECS"),
		SilenceSet:      env.Get("COUNCIL_STALL_SECS") != "",
		Retries:         r.count(2, 0, "COUNCIL_MAX_RETRIES"),
		RetryDelay:      r.seconds(time.Second, "COUNCIL_RETRY_DELAY"),
		MaxTokens:       r.count(DefaultMaxTokens, 1, "COUNCIL_MAX_TOKENS"),
		CacheTTL:        r.seconds(time.Hour, "COUNCIL_CACHE_TTL"),
		AvailabilityTTL: r.seconds(24*time.Hour, "COUNCIL_AVAILABILITY_TTL"),
		KeepRuns:        r.count(200, 1, "COUNCIL_MAX_JOBS"),
		MaterialBytes:   min(r.count(0, 1, "COUNCIL_MAX_ARTIFACT_BYTES"), MaxMaterialBytes),
		Memory:          r.boolean(true, "COUNCIL_MEMORY"),
	}
	return limits, r.err
}

// AgentLimits are the limits for seats that are agent CLIs. Those are slower
// than APIs, and silent for long while they work.
type AgentLimits struct {
	// Timeout bounds a call, and Silence the time without any output. Zero is no limit.
	Timeout, Silence time.Duration
	// Parallel is how many run at once, or zero if the user has not said.
	Parallel int
	// Fallback lets a vendor's API answer for its CLI.
	Fallback bool
}

// AgentLimits reads those limits from the environment.
func (e Env) AgentLimits() (AgentLimits, error) {
	r := envReader{env: e}
	limits := AgentLimits{
		Timeout:  r.seconds(20*time.Minute, "COUNCIL_CLI_TIMEOUT", "COUNCIL_TIMEOUT"),
		Silence:  r.seconds(30*time.Minute, withCodexAlias("COUNCIL_STALL_SECS")...),
		Parallel: r.count(0, 1, withCodexAlias("COUNCIL_MAX_PARALLEL")...),
		Fallback: r.boolean(true, "COUNCIL_CLI_FALLBACK"),
	}
	return limits, r.err
}

// WaitVariable sets how long a command or a tool call waits for a run before it returns without the result.
const WaitVariable = "COUNCIL_HOST_WAIT"

const (
	// shellWait is a minute less than the longest that Claude Code waits for a command.
	shellWait = 9 * time.Minute
	// toolWait is less than the three minutes that Copilot waits for an MCP tool.
	toolWait = 170 * time.Second
)

// CommandWait is how long a command may keep its host waiting. Zero is no limit,
// as in a terminal, and in the hosts that go on reading from a command that is slow.
func (e Env) CommandWait() (time.Duration, error) {
	if host := e.Host(); host == Claude || host == OtherHost {
		return e.waitOr(shellWait)
	}
	return e.waitOr(0)
}

// ToolWait is how long an MCP tool may keep its client waiting. Zero is no limit.
func (e Env) ToolWait() (time.Duration, error) { return e.waitOr(toolWait) }

// waitOr reads WaitVariable, and returns fallback if it is not set.
func (e Env) waitOr(fallback time.Duration) (time.Duration, error) {
	r := envReader{env: e}
	limit := r.seconds(fallback, WaitVariable)
	return limit, r.err
}
