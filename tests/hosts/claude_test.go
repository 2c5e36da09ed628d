package hosts

import "claude-council/tests/fakevendor"

type claude struct{}

func (claude) String() string { return "claude" }

func (claude) install(s *session, modelURL, source string) {
	s.Env["ANTHROPIC_BASE_URL"], s.Env["ANTHROPIC_AUTH_TOKEN"] = modelURL, "made-up-host-token"
	s.Env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
	s.Must("claude", "plugin", "marketplace", "add", source)
	s.Must("claude", "plugin", "install", plugin)
}

func (claude) headless(_ *session, prompt string) []string {
	return []string{"-p", prompt, "--output-format", "json", "--permission-mode", "default", "--allowedTools", "Skill(claude-council:second-opinion)"}
}

func (claude) shell(command string) fakevendor.Call {
	return fakevendor.Call{Name: "Bash", Args: map[string]any{"command": command, "timeout": 600000}}
}

func (claude) read(path string) fakevendor.Call {
	return fakevendor.Call{Name: "Read", Args: map[string]any{"file_path": path}}
}

func (claude) write(path, content string) fakevendor.Call {
	return fakevendor.Call{Name: "Write", Args: map[string]any{"file_path": path, "content": content}}
}

func (claude) loadSkill(r fakevendor.Request, name string) fakevendor.Call {
	return fakevendor.Call{Name: "Skill", Args: map[string]any{"skill": find(shown(r), `- ([\w-]+:`+name+`):`)}}
}

func (claude) spawn(name, agent, model, message string) fakevendor.Call {
	args := map[string]any{"description": name, "prompt": message, "subagent_type": agent, "run_in_background": false}
	return fakevendor.Call{Name: "Agent", Args: withModel(args, model)}
}
