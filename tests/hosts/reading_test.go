package hosts

import (
	"regexp"
	"strings"

	"claude-council/tests/fakevendor"
)

// shown is all the text that a model has before it.
func shown(r fakevendor.Request) string {
	return strings.Join(append([]string{r.System, r.Prompt}, r.ToolResults...), "\n")
}

// find returns the first group of the pattern's first match, or "".
func find(text, pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func withModel(args map[string]any, model string) map[string]any {
	if model != "" {
		args["model"] = model
	}
	return args
}

// skillFile follows Codex's list of skills, whose paths begin with the short name of a root.
func skillFile(text, name string) string {
	root := find(text, `\(file: (\w+)/`+name+`/SKILL\.md\)`)
	return find(text, "`"+root+"` = `(.+)`") + "/" + name + "/SKILL.md"
}
