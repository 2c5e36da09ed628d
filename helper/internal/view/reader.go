package view

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	plugin "claude-council"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/program"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Reader is whoever a report is written for.
type Reader struct {
	Host config.Host
	// Launcher is the path by which the reader calls the helper.
	Launcher string
	// Project is set for a reader who calls MCP tools instead, which take it as an argument.
	Project string
	// Shared is set for a report that may be passed on, as into a pull request. It has no local path, and no orders for a host.
	Shared bool
}

// Anyone is the reader of a shared report.
var Anyone = Reader{Host: config.Terminal, Launcher: "council", Shared: true}

// IsPerson reports whether the reader is no host's model.
func (r Reader) IsPerson() bool { return r.Host == config.Terminal && r.Project == "" }

// RunID is a run's id as the reader should type it: only its end, for a person.
func (r Reader) RunID(id string) string {
	if r.IsPerson() {
		return record.ShortID(id)
	}
	return id
}

var runIDInCommand = text.Pattern("(`council [a-z ]+ )\\d{8}T\\d{9}Z-[a-z0-9-]*([a-z0-9]{6}[ `])")

// WithShortIDs shortens the run ids in the commands of a hint that was written before its reader was known.
func WithShortIDs(hint string) string { return runIDInCommand().ReplaceAllString(hint, "$1$2") }

// Command spells a call of the helper as the reader has to type it. A host's
// permission rules match only an unquoted path that is followed by the verb.
func (r Reader) Command(verb string, args ...string) string {
	words := []string{r.Launcher, verb}
	if r.Host != config.Terminal {
		words = append(words, "--skill-contract", plugin.Contract)
	}
	words = append(words, args...)
	if program.IsBatch(r.Launcher) {
		return batchCommand(words)
	}
	return strings.Join(slice.Map(words, shellWord), " ")
}

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(s string) string {
	if !strings.ContainsAny(s, " \t\n'\"\\$`&|;<>()*?[]#~!{}") {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// batchCommand spells a call of council.cmd, so that cmd and PowerShell both take it.
func batchCommand(words []string) string {
	line, _ := program.BatchLine(words) // there is no better spelling to show
	if strings.HasPrefix(line, `"`) {
		// PowerShell would print a quoted path, and not run it.
		return "cmd /c call " + line
	}
	return line
}

// Call is Markdown for a call of the helper: a command, or a tool for a reader who came by MCP.
func (r Reader) Call(verb string, args ...string) string {
	if r.Project == "" {
		return text.Code(r.Command(verb, args...))
	}
	tool := "continue"
	if verb == "result" {
		tool = verb
	}
	input, _ := json.Marshal(r.toolInput(verb, args))
	return fmt.Sprintf("the council's %s tool with %s", text.Code(tool), text.Code(string(input)))
}

// toolInput turns a command's arguments into those of the MCP tool, which are named as the flags are.
func (r Reader) toolInput(verb string, args []string) map[string]any {
	input, words := map[string]any{"project": r.Project}, []string{"run", "task"}
	for i := 0; i < len(args); i++ {
		switch name, isFlag := strings.CutPrefix(args[i], "--"); {
		case verb == "next" && (name == Again || name == Recheck):
			input[name] = true
		case !isFlag:
			input[words[0]], words = args[i], words[1:]
		case slices.Contains([]string{"wait", "batched"}, name):
			input[name] = true
		case name == "budget":
			i++
			input[name], _ = strconv.ParseFloat(args[i], 64)
		default:
			i++
			input[name] = args[i]
		}
	}
	return input
}

// NextWith says how to turn on a switch of the call that continues a run.
func (r Reader) NextWith(name string) string {
	if r.Project == "" {
		return "add `--" + name + "` to `next`"
	}
	return "give `continue` also `\"" + name + "\":true`"
}

// Again is the word after `next RUN` that asks a partial run's failed seats again.
const Again = "again"

// Recheck is the word after `next RUN` that reviews a finished review's subject again, once its findings are fixed.
const Recheck = "recheck"

// MustSayAgain reports whether a bare `next` only reads a finished run, because it may be the call that follows a host's tasks.
func (r Reader) MustSayAgain(run *record.Run) bool {
	return r.Host != config.Terminal || r.Project != "" ||
		slices.ContainsFunc(run.Calls, func(c record.Call) bool {
			return c.Provider == record.HostProvider || c.Provider == record.CallerProvider
		})
}
