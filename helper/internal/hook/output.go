package hook

import (
	"encoding/json"
	"io"

	"claude-council/helper/internal/config"
)

// Response is a hook's answer. The zero value prints nothing, and allows a stop.
type Response struct {
	// Reason, if set, blocks the stop and tells the agent why.
	Reason string
	// deniesTool is set if Reason refuses a tool call instead. There is no way to allow one, which would approve a plan.
	deniesTool bool
	// Notice is for the user.
	Notice string
	// planPassed is set if Notice says that a plan has passed.
	planPassed bool
	// dialogInput, if set, is the input of a tool whose approval dialog is to show Notice.
	dialogInput map[string]any
	// Context is for the agent, at the start of a session.
	Context string
	// Replacement replaces a subagent's final message.
	Replacement string
}

// HostOf detects the host from a hook's environment, which differs from that of the host's shell.
func HostOf(env config.Env) config.Host {
	switch {
	case env.Get("COUNCIL_HOST") != "":
		return env.Host()
	case env.Get("COPILOT_PLUGIN_ROOT") != "" || env.Get("COPILOT_PROJECT_DIR") != "":
		return config.Copilot
	case env.Get("PLUGIN_ROOT") != "":
		return config.Codex
	case env.Get("CLAUDE_PLUGIN_ROOT") != "" || env.Get("CLAUDE_PROJECT_DIR") != "":
		return config.Claude
	default:
		return env.Host()
	}
}

// output has every field that some host reads. Codex fails a hook that sets one of Copilot's.
type output struct {
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
	Specific      *specificOutput `json:"hookSpecificOutput,omitempty"`

	Type              string `json:"type,omitempty"`
	Message           string `json:"message,omitempty"`
	AdditionalContext string `json:"additionalContext,omitempty"`
	ModifiedResponse  string `json:"modifiedResponse,omitempty"`
}

type specificOutput struct {
	Event    string         `json:"hookEventName"`
	Context  string         `json:"additionalContext,omitempty"`
	Decision string         `json:"permissionDecision,omitempty"`
	Reason   string         `json:"permissionDecisionReason,omitempty"`
	Input    map[string]any `json:"updatedInput,omitempty"`
}

// Write prints the response in the form that the host reads.
func (r Response) Write(w io.Writer, host config.Host) {
	var progress, result output
	if r.Reason != "" && r.deniesTool {
		result.Specific = &specificOutput{Event: "PreToolUse", Decision: "deny", Reason: r.Reason}
	} else if r.Reason != "" {
		result.Decision, result.Reason = "block", r.Reason
	}
	if host == config.Copilot {
		if r.Notice != "" {
			progress.Type, progress.Message = "progress", r.Notice
		}
		result.AdditionalContext, result.ModifiedResponse = r.Context, r.Replacement
	} else {
		result.SystemMessage = r.Notice
		if r.Context != "" {
			result.Specific = &specificOutput{Event: "SessionStart", Context: r.Context}
		}
	}
	if host == config.Claude && r.dialogInput != nil {
		// Its dialog hides a system message. It shows the reason of an "ask", but only one that comes with an input.
		result.Specific = &specificOutput{Event: "PreToolUse", Decision: "ask", Reason: r.Notice, Input: r.dialogInput}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, line := range []output{progress, result} {
		if line != (output{}) {
			_ = encoder.Encode(line)
		}
	}
}
