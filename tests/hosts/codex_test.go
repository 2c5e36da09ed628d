package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"claude-council/tests/fakevendor"
)

// codex runs in code mode, as with every current model: its tools are called from JavaScript.
type codex struct{}

func (codex) String() string { return "codex" }

// The world is under /tmp, which the sandbox would otherwise leave writable as a whole.
const codexConfig = `model = "gpt-6.1-sol"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_TOKEN"
wire_api = "responses"
[analytics]
enabled = false
[sandbox_workspace_write]
exclude_slash_tmp = true
`

func (codex) install(s *session, modelURL, source string) {
	s.Env["SCRIPTED_TOKEN"] = "made-up-host-token"
	s.Write(filepath.Join(s.Home, ".codex", "config.toml"), fmt.Sprintf(codexConfig, modelURL))
	s.Must("codex", "plugin", "marketplace", "add", source)
	s.Must("codex", "plugin", "add", plugin)
}

func (codex) headless(_ *session, prompt string) []string {
	return []string{"exec", "-s", "workspace-write", prompt}
}

// script is a call of Codex's JavaScript tool. Each value is written into the code as JSON.
func script(code string, values ...any) fakevendor.Call {
	for i, value := range values {
		literal, _ := json.Marshal(value)
		values[i] = string(literal)
	}
	return fakevendor.Call{Name: "exec", Input: `// @exec: {"yield_time_ms": 200000}` + "\n" + fmt.Sprintf(code, values...)}
}

func (codex) shell(command string) fakevendor.Call {
	return script("text((await tools.exec_command({cmd: %s, yield_time_ms: 30000})).output)", command)
}

func (c codex) read(path string) fakevendor.Call { return c.shell("cat '" + path + "'") }

func (codex) write(path, content string) fakevendor.Call {
	return script("text(await tools.apply_patch(%s))", addFile(path, content))
}

// addFile is the patch with which OpenAI's models make a file.
func addFile(path, content string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+") + "\n*** End Patch\n"
}

func (c codex) loadSkill(r fakevendor.Request, name string) fakevendor.Call {
	return c.read(skillFile(shown(r), name))
}

func (codex) spawn(name, _, model, message string) fakevendor.Call {
	args := map[string]any{"task_name": agentName(name), "message": message, "fork_turns": "none"}
	return fakevendor.Call{Namespace: "collaboration", Name: "spawn_agent", Args: withModel(args, model)}
}

func agentName(task string) string { return strings.NewReplacer(".", "_", "-", "_").Replace(task) }

func mcpCall(tool string, input map[string]any) fakevendor.Call {
	return script("text((await tools[%s](%s)).content[0].text)", "mcp__council__"+tool, input)
}
