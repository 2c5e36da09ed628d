package config

import (
	"fmt"
	"strconv"
	"time"
)

// Variables describes the environment variables that stand for no flag and belong to no provider.
func Variables() []Key {
	api, _ := readLimits(Env{}) // without variables, neither can fail
	agents, _ := Env{}.AgentLimits()
	return []Key{
		{Name: "COUNCIL_TIMEOUT", Usage: "give a call to an API this many seconds, retries included; 0 is no limit", Default: inSeconds(api.Timeout)},
		{Name: "COUNCIL_CLI_TIMEOUT", Usage: "give a call to an agent CLI this many seconds; 0 is no limit", Default: "`COUNCIL_TIMEOUT` if set, or " + inSeconds(agents.Timeout)},
		{
			Name: "COUNCIL_STALL_SECS", Usage: "end an attempt that sends nothing for this many seconds; 0 is no limit",
			Default: fmt.Sprintf("%s for an API, %s for a CLI", inSeconds(api.Silence), inSeconds(agents.Silence)),
		},
		{Name: "COUNCIL_MAX_RETRIES", Usage: "try again this many times after a passing failure", Default: strconv.Itoa(api.Retries)},
		{Name: "COUNCIL_RETRY_DELAY", Usage: "wait this many seconds before the first retry, and twice as long before each next one", Default: inSeconds(api.RetryDelay)},
		{Name: "COUNCIL_MAX_TOKENS", Usage: "limit an answer, reasoning included, to this many tokens", Default: strconv.Itoa(api.MaxTokens)},
		{Name: "COUNCIL_MAX_PARALLEL", Usage: "run this many agent CLIs at once, and give a seat this many parts of a review at once", Default: "6; for Codex, its `agents.max_threads`"},
		{Name: "COUNCIL_CLI_FALLBACK", Usage: "let a vendor's API answer when its CLI fails", Default: "on"},
		{Name: "COUNCIL_CLI_PASS_ENV", Usage: "pass the variables in this list on to agent CLIs, although they hold credentials"},
		{Name: "PROVIDERS_DIR", Usage: "look in this directory for providers that are programs of your own"},
		{Name: "COUNCIL_MAX_ARTIFACT_BYTES", Usage: "send at most this many bytes of material in a prompt", Default: "400 KB"},
		{Name: "COUNCIL_MEMORY", Usage: "carry a branch's findings from one review to the next", Default: "on"},
		{Name: "COUNCIL_CACHE_TTL", Usage: "reuse an answer to the same request for this many seconds; 0 is never", Default: inSeconds(api.CacheTTL)},
		{Name: "COUNCIL_AVAILABILITY_TTL", Usage: "remember for this many seconds that a model or a feature is unavailable", Default: inSeconds(api.AvailabilityTTL)},
		{Name: "COUNCIL_CACHE_DIR", Usage: "keep cached answers in this directory", Default: "under `~/.cache/council`"},
		{Name: "COUNCIL_RUNS_DIR", Usage: "keep runs in this directory", Default: "under `~/.local/state/council/runs`"},
		{Name: "COUNCIL_MAX_JOBS", Usage: "keep this many of a project's runs", Default: strconv.Itoa(api.KeepRuns)},
		{Name: "COUNCIL_SESSION_KEY", Usage: "share a panel's threads, and the meaning of last, among the commands that have this key", Default: "the host's or the terminal's session"},
		{Name: "COUNCIL_DISABLE_AUTO_SESSION_KEY", Usage: "treat all sessions in a project as one", Default: "off"},
		{Name: "COUNCIL_HOST", Usage: "take the host to be claude, copilot or codex, where one was started from another", Default: "detected"},
		{
			Name: WaitVariable, Usage: "return to the host after this many seconds, while the run goes on; 0 is no limit",
			Default: fmt.Sprintf("%s in Claude Code's shell, %s for an MCP tool, else 0", inSeconds(shellWait), inSeconds(toolWait)),
		},
		{Name: "COUNCIL_THEME", Usage: "use the colours for a light or a dark terminal", Default: "detected"},
		{Name: "COUNCIL_NO_TTY_QUERY", Usage: "never ask the terminal for its background colour", Default: "off"},
		{Name: "COUNCIL_AUTO_CLOSE", Usage: "close the side pane when its run is over", Default: "off"},
		{Name: "COUNCIL_ATTENTION_THRESHOLD", Usage: "bounce iTerm2's dock icon after a run that took this many milliseconds", Default: "2000"},
		{Name: "COUNCIL_HEARTBEAT_SECS", Usage: "say which seats are still out after this many seconds of silence", Default: "30"},
		{Name: "NO_COLOR", Usage: "print no colours", Default: "off"},
		{Name: "COUNCIL_FLAGS", Usage: "give these flags of a review to the ci command, after --post --fail-on-block", Default: "none"},
		{Name: "COUNCIL_BIN", Usage: "have the launcher run this helper", Default: "the plugin's own"},
		{Name: "COUNCIL_SEAT", Usage: "mark an agent as a seat, so that it convenes no council and fires no gate; the council sets this itself"},
		{Name: "XDG_CONFIG_HOME", Usage: "read your settings from `council/` in this directory", Default: "`~/.config`; on Windows `APPDATA`"},
		{Name: "XDG_CACHE_HOME", Usage: "keep the helper and the cache in `council/` in this directory", Default: "`~/.cache`; on Windows `LOCALAPPDATA`"},
		{Name: "XDG_STATE_HOME", Usage: "keep runs, findings, trust and the gate's state in `council/` in this directory", Default: "`~/.local/state`; on Windows `LOCALAPPDATA`"},
		{Name: "GH_TOKEN", Usage: "read and post to pull requests on GitHub with this token", Default: "`GITHUB_TOKEN`, or your `gh auth login`"},
		{Name: "GH_ENTERPRISE_TOKEN", Usage: "read and post to pull requests on GitHub Enterprise Server with this token", Default: "your `gh auth login`"},
		{Name: "GITLAB_TOKEN", Usage: "read and post to merge requests on GitLab with this token", Default: "your `glab auth login`"},
	}
}

func inSeconds(d time.Duration) string { return strconv.Itoa(int(d.Seconds())) }
