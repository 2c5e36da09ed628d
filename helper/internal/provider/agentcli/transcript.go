package agentcli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/provider"
)

// transcript is what a CLI's events have said so far.
type transcript struct {
	watcher provider.Watcher
	// answer is the text since the last use of a tool. What came before was narration.
	answer strings.Builder
	// finished is set by the CLI's own marker of success, and failure by its report of a failure.
	finished bool
	failure  *complaint
	// notice is its last word on a failure that it meant to get over, and retried says that it tried again.
	notice  complaint
	retried bool
	// usedTool is set once an attempt may have had effects.
	usedTool bool
	// cut says why the answer is not whole.
	cut           string
	thread, model string
	usage         provider.Usage
	// usageOfThread is set when usage counts the earlier turns too.
	usageOfThread bool
	fallback      *provider.Fallback
	notes         []string
}

// events makes a reader of lines from one of events. Banners, and events of
// another shape than expected, are passed over.
func events[E any](handle func(*transcript, E)) func(*transcript, []byte) {
	return func(t *transcript, line []byte) {
		if line[0] != '{' {
			return
		}
		var event E
		_ = json.Unmarshal(line, &event)
		handle(t, event)
	}
}

// say replaces the answer with a whole message.
func (t *transcript) say(message string) {
	t.answer.Reset()
	t.stream(message)
}

// stream adds a piece to the answer.
func (t *transcript) stream(delta string) {
	if delta != "" && !t.overlong() {
		t.answer.WriteString(delta)
		t.watcher.Text(delta)
	}
}

func (t *transcript) overlong() bool { return t.answer.Len() > provider.MaxAnswerBytes }

func (t *transcript) tool() {
	t.usedTool = true
	t.answer.Reset()
}

func (t *transcript) fail(status int, message string) {
	t.failure = &complaint{status: status, message: message}
}

func (t *transcript) retrying(status int, message string) {
	t.notice, t.retried = complaint{status: status, message: message}, true
}

func (t *transcript) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

const (
	outOfTokens = "the model reached its output limit; ask for a shorter answer"
	summarised  = "The CLI shortened the conversation to fit its model, which may not have seen the whole prompt."
)

// busiest picks, of the models that a CLI has used, the one that did the work and not its routing or titles.
func busiest[V any](models map[string]V, tokens func(V) int) (name string) {
	most := -1
	for _, model := range slices.Sorted(maps.Keys(models)) {
		if n := tokens(models[model]); n > most {
			name, most = model, n
		}
	}
	return name
}

// prose is a message's content, which comes as a string or as a list of parts.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, (*string)(p)) != nil && json.Unmarshal(data, &parts) == nil {
		for _, part := range parts {
			if part.Type == "text" {
				*p += prose(part.Text)
			}
		}
	}
	return nil
}

// stop reads a stop reason of the Agent Client Protocol.
func (t *transcript) stop(program, reason string) {
	switch reason {
	case "end_turn":
		t.finished = true
	case "max_tokens":
		t.finished, t.cut = true, outOfTokens
	case "cancelled":
		t.failure = &complaint{kind: provider.Refused, message: program + " gave up when a tool was denied to it"}
	default:
		t.failure = &complaint{kind: provider.Refused, message: program + " stopped for the reason " + reason}
	}
}
