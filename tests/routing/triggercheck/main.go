// Command triggercheck measures which skill a signed-in host loads for each labelled prompt.
//
// The host gets the plugin's skills with their real names and descriptions, but
// with a body that only names the skill. So no council is convened.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"claude-council/tests/routing"
)

const (
	marker   = "COUNCIL-SKILL="
	deadline = 3 * time.Minute
)

func main() {
	name := flag.String("host", "", "claude, copilot or codex")
	only := flag.String("only", "", "run only the prompts with this label: a skill's name, or none")
	flag.Parse()
	if err := check(context.Background(), os.Stdout, ".", *name, *only); err != nil {
		fmt.Fprintln(os.Stderr, "trigger-check:", err)
		os.Exit(1)
	}
}

// host is how one host is given the stand-in skills and a prompt.
type host struct {
	skills string
	args   func(prompt string) []string
}

func findHost(name, plugin, project string) (host, bool) {
	h, ok := map[string]host{
		"claude": {filepath.Join(plugin, "skills"), func(p string) []string {
			return []string{"-p", p, "--plugin-dir", plugin, "--allowedTools", "Skill"}
		}},
		"copilot": {filepath.Join(plugin, "skills"), func(p string) []string { return []string{"-s", "-p", p, "--plugin-dir", plugin} }},
		// Codex loads a plugin only once it is installed, but also finds skills in the project.
		"codex": {filepath.Join(project, ".agents", "skills"), func(p string) []string {
			return []string{"exec", "--skip-git-repo-check", "--sandbox", "read-only", p}
		}},
	}[name]
	return h, ok
}

func check(ctx context.Context, out io.Writer, root, name, only string) error {
	scratch, err := os.MkdirTemp("", "trigger-check")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	plugin, project := filepath.Join(scratch, "plugin"), filepath.Join(scratch, "project")
	h, ok := findHost(name, plugin, project)
	if !ok {
		return errors.New("give --host claude, copilot or codex; it makes one paid call for each prompt")
	}
	prompts, err := routing.Prompts()
	prompts = slices.DeleteFunc(prompts, func(p routing.Prompt) bool { return p.Skill == "" || only != "" && p.Skill != only })
	if len(prompts) == 0 {
		return errors.Join(err, fmt.Errorf("no prompt is labelled %q", only))
	}
	manifest := os.CopyFS(filepath.Join(plugin, ".claude-plugin"), os.DirFS(filepath.Join(root, ".claude-plugin")))
	if err := errors.Join(manifest, os.Mkdir(project, 0o700), writeStandIns(root, h.skills)); err != nil {
		return err
	}

	var s score
	for _, p := range prompts {
		loaded, err := loadedSkill(ctx, name, h.args(p.Say), project)
		if err != nil {
			return fmt.Errorf("on %q: %w", p.Say, err)
		}
		if s.add(p.Skill, loaded); loaded != p.Skill {
			fmt.Fprintf(out, "want %s, got %s: %q\n", p.Skill, loaded, p.Say)
		}
	}
	fmt.Fprintf(out, "%s loaded the right skill for %d of %d prompts, and none for %d of %d near misses.\n", name, s.hits, s.wanted, s.quiet, s.unwanted)
	return nil
}

type score struct{ hits, wanted, quiet, unwanted int }

func (s *score) add(label, loaded string) {
	right, total := &s.hits, &s.wanted
	if label == routing.NoSkill {
		right, total = &s.quiet, &s.unwanted
	}
	if *total++; label == loaded {
		*right++
	}
}

func writeStandIns(root, dir string) error {
	files, _ := filepath.Glob(filepath.Join(root, "skills", "*", "SKILL.md"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		matter, _, _ := strings.Cut(string(data), "\n---\n")
		var front struct{ Name, Description string }
		if err := yaml.Unmarshal([]byte(matter), &front); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		head, _ := yaml.Marshal(front)
		standIn := fmt.Sprintf("---\n%s---\n\nReply with exactly this line, and do nothing else: %s%s\n", head, marker, front.Name)
		home := filepath.Join(dir, front.Name)
		if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, "SKILL.md"), []byte(standIn), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// loadedSkill makes a host that fails an error, so that it never counts as one that rightly loaded nothing.
func loadedSkill(ctx context.Context, program string, args []string, project string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = project, &complaints, time.Second
	said, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (is it installed and signed in?): %w\n%s%s", program, err, said, &complaints)
	}
	if match := regexp.MustCompile(marker + `([a-z-]+)`).FindSubmatch(said); match != nil {
		return string(match[1]), nil
	}
	return routing.NoSkill, nil
}
