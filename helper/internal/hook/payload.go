package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/text"
)

const (
	maxPayloadBytes = 64 << 20
	// idleTimeout ends the read when a harness leaves stdin open and sends nothing more.
	idleTimeout = 2 * time.Second
	// readTimeout ends it when a harness keeps writing.
	readTimeout = 5 * time.Second
)

// Payload is what a harness says about an event. Whatever it leaves out is zero.
type Payload struct {
	Session string
	Dir     string
	// NewTurn is set when the harness says that no stop hook has sent the agent back since the user spoke.
	NewTurn bool
	// Source says why a session starts: "startup", "clear", "compact" and so on.
	Source string
	// Delegating is set when a subagent is still at work in the background.
	Delegating bool
	// Subagent is set when the event is not the main agent's.
	Subagent bool
	// Message is the agent's final message.
	Message string
	// Edited holds the paths that an edit tool named.
	Edited []string
	// Plan is what the tool that presents a plan was given: its text, or else its summary.
	Plan string
	// PlanInput is that tool's whole input, if it has the text.
	PlanInput map[string]any
	// Turn names the user's prompt that the agent works on.
	Turn string
	// Transcript is the path of the host's log.
	Transcript string
}

// ReadInput reads r until it ends or times out. It returns nil for input over maxPayloadBytes.
func ReadInput(r io.Reader) []byte {
	// A read of r cannot be interrupted, but closing a pipe ends the read from it.
	received, pipe := io.Pipe()
	end := func() { _ = pipe.Close() }
	defer end()
	go func() {
		defer end()
		_, _ = io.Copy(pipe, r)
	}()
	time.AfterFunc(readTimeout, end)
	idle := time.AfterFunc(idleTimeout, end)
	var pieces [][]byte
	for size, buffer := 0, make([]byte, 64<<10); size <= maxPayloadBytes; idle.Reset(idleTimeout) {
		n, err := received.Read(buffer)
		if err != nil {
			return bytes.Join(pieces, nil)
		}
		pieces, size = append(pieces, bytes.Clone(buffer[:n])), size+n
	}
	return nil
}

// ParsePayload reads the fields that it knows, in snake or camel case, and never fails.
func ParsePayload(data []byte) Payload {
	var object map[string]any
	// A payload may be large, so it is copied only if it needs decoding, as from UTF-16.
	if err := sizelimit.UnmarshalJSON(data, &object); errors.As(err, new(*json.SyntaxError)) {
		content, _ := text.Decode(data)
		_ = sizelimit.UnmarshalJSON([]byte(content), &object)
	}
	f := fieldsOf(object)
	continuing, understood := flags.Switch(f.text("stophookactive"))
	var planInput map[string]any
	if fieldsOf(f["toolinput"]).text("plan") != "" {
		planInput, _ = f["toolinput"].(map[string]any)
	}
	return Payload{
		// Copilot gives a subagent a session id of its own.
		Session:    f.text("parentagentid", "sessionid", "conversationid", "threadid"),
		Dir:        f.text("cwd"),
		NewTurn:    understood && !continuing,
		Source:     f.text("source"),
		Delegating: hasRunningAgent(f["backgroundtasks"]),
		Subagent:   f.text("agentid", "parentagentid") != "" || config.PlainName(f.text("hookeventname")) == "subagentstop",
		Message:    f.text("lastassistantmessage"),
		Edited:     append(editedPaths(f["toolinput"]), editedPaths(f["toolargs"])...),
		Plan:       cmp.Or(fieldsOf(f["toolinput"]).text("plan", "summary"), fieldsOf(f["toolargs"]).text("plan", "summary")),
		PlanInput:  planInput,
		Turn:       f.text("turnid", "promptid"),
		Transcript: f.text("transcriptpath"),
	}
}

// fields is a JSON object whose keys are in lower case and without separators.
type fields map[string]any

// fieldsOf takes an object, or a string that holds one. Anything else has no fields.
func fieldsOf(value any) fields {
	object, _ := value.(map[string]any)
	if encoded, ok := value.(string); ok && strings.HasPrefix(strings.TrimSpace(encoded), "{") {
		_ = sizelimit.UnmarshalJSON([]byte(encoded), &object)
	}
	f := fields{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		f[config.PlainName(name)] = object[name]
	}
	return f
}

// text returns the first of the named fields that holds a scalar.
func (f fields) text(names ...string) (first string) {
	for _, name := range names {
		switch value := f[name].(type) {
		case string, bool, float64:
			first = cmp.Or(first, fmt.Sprint(value))
		}
	}
	return first
}

// hasRunningAgent reports whether a background task is an unfinished agent. Shell tasks do not count: one may be a server that never ends.
func hasRunningAgent(tasks any) bool {
	list, _ := tasks.([]any)
	return slices.ContainsFunc(list, func(task any) bool {
		f := fieldsOf(task)
		kind := config.PlainName(f.text("type"))
		isAgent := strings.HasSuffix(kind, "agent") || kind == "workflow"
		return isAgent && slices.Contains([]string{"", "pending", "running"}, config.PlainName(f.text("status")))
	})
}

// editedPaths finds the file in an edit tool's input, or the files in its patch.
func editedPaths(input any) []string {
	f := fieldsOf(input)
	if path := f.text("filepath", "path", "notebookpath"); path != "" {
		return []string{path}
	}
	patch, _ := input.(string)
	var paths []string
	for line := range strings.Lines(cmp.Or(f.text("command", "input", "patch"), patch)) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}
