package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/text"
)

// call is Markdown for a call of the helper: a command, or a tool for a reader who came by MCP.
func (r Reader) call(verb string, args ...string) string {
	if r.Project == "" {
		return text.Code(r.command(verb, args...))
	}
	tool := "continue"
	if verb == "result" {
		tool = verb
	}
	input, _ := json.Marshal(r.toolInput(args))
	return fmt.Sprintf("the council's %s tool with %s", text.Code(tool), text.Code(string(input)))
}

// toolInput relies on a tool's arguments being named as its command's flags are.
func (r Reader) toolInput(args []string) map[string]any {
	input, words := map[string]any{"project": r.Project}, []string{"run", "task"}
	for i := 0; i < len(args); i++ {
		switch name, isFlag := strings.CutPrefix(args[i], "--"); {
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

// nextWith says how to turn on a switch of the call that continues a run.
func (r Reader) nextWith(name string) string {
	if r.Project == "" {
		return "add `--" + name + "` to `next`"
	}
	return "give `continue` also `\"" + name + "\":true`"
}
