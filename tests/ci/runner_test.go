// Package ci runs action.yml and gitlab-job.yml as their runners would, against the mock forges.
package ci

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"claude-council/tests/sandbox"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decodeYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// examples are the YAML blocks under a heading of the manual.
func examples(t *testing.T, heading string) (blocks []string) {
	t.Helper()
	_, section, found := strings.Cut(read(t, sandbox.Root(), "docs", "pull-requests.md"), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("the manual has no section %q", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	for _, rest := range strings.Split(section, "```yaml\n")[1:] {
		code, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, code)
	}
	return blocks
}

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, If, Uses, Run, Shell string
			Dir                      string `yaml:"working-directory"`
			Env, With                map[string]string
		}
	}
}

func readAction(t *testing.T) action {
	t.Helper()
	return decodeYAML[action](t, read(t, sandbox.Root(), "action.yml"))
}

// actionResult is what a run of the action leaves. Its Outcome is that of the last step.
type actionResult struct {
	sandbox.Outcome
	outputs map[string]string
	summary string
}

var (
	expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
	condition  = regexp.MustCompile(`^(\S+) == '(.*)'$`)
)

// runAction runs the steps of action.yml in the world's project. It calls use for a step that uses another action.
func runAction(t *testing.T, w *sandbox.World, inputs map[string]string, use func(name string, with map[string]string)) (result actionResult) {
	t.Helper()
	a, temp := readAction(t), t.TempDir()
	values := map[string]string{"github.action_path": sandbox.Root(), "github.token": w.Env["GITHUB_TOKEN"]}
	expand := func(s string) string {
		return expression.ReplaceAllStringFunc(s, func(e string) string { return values[expression.FindStringSubmatch(e)[1]] })
	}
	for name, input := range a.Inputs {
		values["inputs."+name] = expand(input.Default)
	}
	for name, value := range inputs {
		values["inputs."+name] = value
	}
	summary, output := filepath.Join(temp, "summary"), filepath.Join(temp, "output")
	w.Write(summary, "")
	for _, step := range a.Runs.Steps {
		if test := condition.FindStringSubmatch(step.If); result.Exit != 0 || step.If != "" && values[test[1]] != test[2] {
			continue
		}
		if step.Uses != "" {
			for name, value := range step.With {
				step.With[name] = expand(value)
			}
			use(step.Uses, step.With)
			continue
		}
		w.Write(output, "")
		cmd := w.Command(step.Shell, "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.Run))
		// A step has the token only if it asks for it.
		cmd.Env = append(cmd.Env, "GITHUB_TOKEN=", "GITHUB_ACTION_PATH="+sandbox.Root(), "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+summary, "GITHUB_OUTPUT="+output)
		for name, value := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+expand(value))
		}
		if step.Dir != "" {
			cmd.Dir = expand(step.Dir)
		}
		result.Outcome = w.Finish(cmd)
		for line := range strings.Lines(read(t, output)) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	result.outputs, result.summary = map[string]string{}, read(t, summary)
	for name, o := range a.Outputs {
		result.outputs[name] = expand(o.Value)
	}
	return result
}

type gitLabJob struct {
	Image     string
	Variables map[string]string
	Script    []string
	Artifacts struct{ Reports map[string]string }
}

// readGitLabJob reads the job that the manual's example includes, with the variables that the example adds.
func readGitLabJob(t *testing.T) gitLabJob {
	t.Helper()
	type pipeline struct {
		Include struct{ File string }
		Job     gitLabJob `yaml:"council-review"`
	}
	own := decodeYAML[pipeline](t, examples(t, "GitLab CI")[0])
	job := decodeYAML[pipeline](t, read(t, sandbox.Root(), own.Include.File)).Job
	maps.Copy(job.Variables, own.Job.Variables)
	return job
}
