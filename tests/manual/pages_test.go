// Package manual holds the docs and the plugin's Markdown to what the helper really does.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

var (
	pluginPages = []string{"commands/*.md", "agents/*.md", "skills/*/SKILL.md"}
	manualPages = []string{"README.md", "docs/*.md"}
	fenced      = regexp.MustCompile("(?ms)^````.*?^````$|^```(\\w*)\n(.*?)^```$")
	inline      = regexp.MustCompile("`([^`\n]+)`")
)

type page struct{ path, text string }

func checkout() fs.FS { return os.DirFS(sandbox.Root()) }

func pages(t *testing.T, patterns ...string) (all []page) {
	t.Helper()
	for _, pattern := range patterns {
		paths, _ := fs.Glob(checkout(), pattern)
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, name := range paths {
			text, err := fs.ReadFile(checkout(), name)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, page{name, string(text)})
		}
	}
	return all
}

func everyPage(t *testing.T) []page {
	t.Helper()
	return append(pages(t, pluginPages...), pages(t, manualPages...)...)
}

func (p page) prose() string { return fenced.ReplaceAllString(p.text, "") }

func (p page) blocks(language string) (all []string) {
	for _, block := range fenced.FindAllStringSubmatch(p.text, -1) {
		if block[1] == language {
			all = append(all, block[2])
		}
	}
	return all
}

// code is each inline span, and each command of a shell block.
func (p page) code() []string {
	commands := strings.Split(strings.ReplaceAll(strings.Join(p.blocks("sh"), ""), "\\\n", ""), "\n")
	for _, b := range p.allBlocks() {
		if b.language == "console" && b.note != "fails" {
			for _, e := range b.examples() {
				commands = append(commands, e.command())
			}
		}
	}
	return append(commands, matches(inline, p.prose())...)
}

// matches lists the pattern's first group.
func matches(pattern *regexp.Regexp, text string) (all []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// source is the text of the files under the directories, without tests.
func source(t *testing.T, dirs ...string) string {
	t.Helper()
	var all strings.Builder
	for _, dir := range dirs {
		err := fs.WalkDir(checkout(), dir, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case path.Base(name) == "testdata":
				return fs.SkipDir
			case err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go"):
				return err
			}
			text, err := fs.ReadFile(checkout(), name)
			all.Write(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return all.String()
}
