// Package transcript reads what a host told the user about a run from the host's own log of the current session.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/text"
)

// host says where a host logs a session, and how to read a line of that log.
type host struct {
	sessionVariable, homeVariable, homeName string
	// pattern is a glob below the host's home, with ID for the session.
	pattern string
	parse   func(line []byte) entry
}

var hosts = []host{
	{"CLAUDE_CODE_SESSION_ID", "CLAUDE_CONFIG_DIR", ".claude", "projects/*/ID.jsonl", parseClaude},
	{"COPILOT_AGENT_SESSION_ID", "COPILOT_HOME", ".copilot", "session-state/ID/events.jsonl", parseCopilot},
	{"CODEX_THREAD_ID", "CODEX_HOME", ".codex", "sessions/*/*/*/rollout-*-ID.jsonl", parseCodex},
}

// entry is a line of a log. The zero entry is one of no interest, such as a subagent's.
type entry struct {
	kind kind
	// text is set for an assistantMessage.
	text string
}

type kind int

const (
	userMessage kind = iota + 1
	assistantMessage
	toolCall
	toolResult
)

// maxLineBytes ends the reading of a log.
const maxLineBytes = 64 << 20

var sessionID = text.Pattern(`^[\w-]+$`)

// Conclusion is the message that ended the turn in which this session's host was shown a run's result.
// It is "" in a terminal, for another session's run, and wherever the log leaves a doubt.
func Conclusion(cfg *config.Config, runID string) string {
	for _, h := range hosts {
		session := cfg.Env.Get(h.sessionVariable)
		if !sessionID().MatchString(session) {
			continue
		}
		home := os.DirFS(cmp.Or(cfg.Env.Get(h.homeVariable), filepath.Join(cfg.Dirs.Home, h.homeName)))
		logs, _ := fs.Glob(home, strings.Replace(h.pattern, "ID", session, 1))
		for _, name := range logs {
			log, err := home.Open(name)
			if err != nil {
				continue
			}
			conclusion := closingMessage(log, h.parse, runID)
			_ = log.Close()
			if conclusion != "" {
				return conclusion
			}
		}
	}
	return ""
}

// finishedRun finds a run's id in the brief of its result, within a line of JSON.
var finishedRun = text.Pattern("# Council [a-z]+: .*- Run: `([\\w-]+)`, (?:completed|partial)\\b")

// closingMessage reads a log to the end of the first turn that shows a run's result. That turn has no conclusion
// if it is still going on, was interrupted, or went on to another run's result.
func closingMessage(log io.Reader, parse func([]byte) entry, runID string) string {
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLineBytes)
	shown, id := false, []byte(runID)
	var closing []string
	for lines.Scan() {
		line := lines.Bytes()
		if !shown && !bytes.Contains(line, id) {
			continue
		}
		switch e := parse(line); {
		case e.kind == toolResult:
			match := finishedRun().FindSubmatch(line)
			if shown && match != nil && !bytes.Equal(match[1], id) {
				return ""
			}
			shown, closing = shown || match != nil && bytes.Equal(match[1], id), nil
		case !shown:
		case e.kind == toolCall:
			closing = nil
		case e.kind == assistantMessage:
			closing = append(closing, e.text)
		case e.kind == userMessage:
			return strings.TrimSpace(strings.Join(closing, "\n\n"))
		}
	}
	return ""
}
