package hosts

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"claude-council/tests/fakevendor"
)

type copilot struct{}

func (copilot) String() string { return "copilot" }

var copilotUnpacked sync.Once

func (copilot) install(s *session, modelURL, source string) {
	s.Env["COPILOT_PROVIDER_BASE_URL"], s.Env["COPILOT_PROVIDER_API_KEY"] = modelURL+"/v1", "made-up-host-token"
	s.Env["COPILOT_OFFLINE"], s.Env["COPILOT_AUTO_UPDATE"], s.Env["COPILOT_MODEL"] = "true", "false", "gpt-4.1"
	s.check(os.MkdirAll(filepath.Join(s.Home, ".cache"), 0o755))
	s.check(os.Symlink(scratch, filepath.Join(s.Home, ".cache", "copilot")))
	copilotUnpacked.Do(func() { s.Must("copilot", "plugin", "list") })
	s.Must("copilot", "plugin", "marketplace", "add", source)
	s.Must("copilot", "plugin", "install", plugin)
	s.pluginDir = source
	if strings.HasPrefix(source, "http:") {
		s.pluginDir = filepath.Join(s.Home, ".copilot", "installed-plugins", "claude-council", "claude-council")
	}
}

func (copilot) headless(s *session, prompt string) []string {
	args := []string{"-s", "-p", prompt, "--allow-tool", "shell(" + s.pluginDir + "/scripts/council:*)", "--allow-tool", "write(.council/**)"}
	if !strings.HasPrefix(s.pluginDir, s.Home) {
		args = append(args, "--add-dir", s.pluginDir)
	}
	return args
}

func (copilot) shell(command string) fakevendor.Call {
	return fakevendor.Call{Name: "bash", Args: map[string]any{"command": command, "description": "Run a command", "initial_wait": 600}}
}

func (copilot) read(path string) fakevendor.Call {
	return fakevendor.Call{Name: "view", Args: map[string]any{"path": path}}
}

func (copilot) write(path, content string) fakevendor.Call {
	return fakevendor.Call{Name: "create", Args: map[string]any{"path": path, "file_text": content}}
}

func (copilot) loadSkill(r fakevendor.Request, name string) fakevendor.Call {
	return fakevendor.Call{Name: "skill", Args: map[string]any{"skill": find(shown(r), `<name>(`+name+`)</name>`)}}
}

func (copilot) spawn(name, agent, model, message string) fakevendor.Call {
	args := map[string]any{"name": name, "description": name, "prompt": message, "agent_type": agent, "mode": "sync"}
	return fakevendor.Call{Name: "task", Args: withModel(args, model)}
}
