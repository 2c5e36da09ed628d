package manual

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
)

var (
	call     = regexp.MustCompile(`(?:^|[ (/|])(?:council|COUNCIL) ([a-z]+)\b([^|#]*)`)
	flagName = regexp.MustCompile(`(?:^|[ \[])(--[a-z][a-zA-Z-]+)`)
	quoted   = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// flagsByCommand asks the helper itself.
func flagsByCommand(t *testing.T) map[string][]string {
	t.Helper()
	w := sandbox.New(t)
	known := map[string][]string{}
	for _, names := range matches(regexp.MustCompile(`(?m)^ +([a-z]+(?:, [a-z]+)*)  `), w.Must("council", "--help")) {
		for name := range strings.SplitSeq(names, ", ") {
			known[name] = append(matches(flagName, w.Run("council", name, "--help").Stdout), "--skill-contract", "--help")
		}
	}
	// With --mode code-review, a decision is a review.
	known["decide"] = append(known["decide"], known["review"]...)
	known["setup"], known["reference"] = known["status"], []string{}
	return known
}

// foreign names are another program's, or wrong on purpose.
var foreign = strings.Fields(`--restricted --allowedTools --add-dir --jobs --result --cancel --debat --targets --plugin-dir
	COUNCIL_PROMPTS_DIR COUNCIL_RENDERER COUNCIL_DEBUG COUNCIL_ARGV_LIMIT COUNCIL_RICH_PROBE_TIMEOUT COUNCIL_JOBS_DIR`)

func TestEveryCommandAndFlagExists(t *testing.T) {
	t.Parallel()
	known := flagsByCommand(t)
	anywhere := slices.Clone(foreign)
	for _, flags := range known {
		anywhere = append(anywhere, flags...)
	}
	for _, p := range everyPage(t) {
		for _, code := range p.code() {
			code, allowed := quoted.ReplaceAllString(code, ""), anywhere
			if match := call.FindStringSubmatch(code); match != nil && match[1] != "this" && match[1] != "with" {
				if code, allowed = match[2], known[match[1]]; allowed == nil {
					t.Errorf("%s: there is no command %s", p.path, match[1])
				}
			} else if !strings.HasPrefix(code, "--") && !strings.HasPrefix(code, "/claude-council:") {
				continue
			}
			for _, flag := range matches(flagName, code) {
				if !slices.Contains(allowed, flag) {
					t.Errorf("%s: no flag %s, in %q", p.path, flag, code)
				}
			}
		}
	}
}

func exists(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := fs.Glob(checkout(), strings.TrimSuffix(pattern, "/"))
		return len(found) > 0
	})
}

func TestEveryPathAndComponentExists(t *testing.T) {
	t.Parallel()
	ours := regexp.MustCompile(`(?:^|\./|\}/)((?:scripts|helper|tests|schemas|skills|agents|hooks|commands|\.ci|\.c\w+-plugin)/[\w./*-]*)`)
	for _, p := range everyPage(t) {
		for _, code := range p.code() {
			for _, name := range matches(ours, code) {
				// Only a release has the pin.
				if !exists(strings.TrimSuffix(name, "/...")) && name != ".claude-plugin/helper.pin" {
					t.Errorf("%s: there is no %s", p.path, name)
				}
			}
		}
		for _, name := range matches(regexp.MustCompile(`claude-council:([a-z][a-z-]+)`), p.text) {
			if !exists("commands/"+name+".md", "agents/"+name+".md", "skills/"+name) {
				t.Errorf("%s: there is no command, agent or skill %s", p.path, name)
			}
		}
	}
}

func TestEveryModelAndVariableExists(t *testing.T) {
	t.Parallel()
	catalog, code := source(t, "helper/internal/catalog"), source(t, "helper", "scripts", ".ci", "gitlab-job.yml")
	model := regexp.MustCompile(`\b((?:gpt|claude|gemini|grok|kimi|deepseek|mistral)-[a-z-]*\d[\w.-]*\w)`)
	// A provider's variables are put together from its name.
	ofProvider := regexp.MustCompile(`_(API_KEY|BASE_URL|MODEL|KIND|COMMAND|PRICE)$`)
	for _, p := range everyPage(t) {
		for _, id := range matches(model, p.text) {
			// The benchmarks name the models of the recorded data.
			if !regexp.MustCompile(`\b`+regexp.QuoteMeta(id)+`[,\]\n\t]`).MatchString(catalog) && p.path != "docs/benchmarks.md" {
				t.Errorf("%s: the catalog has no model %s", p.path, id)
			}
		}
		for _, name := range matches(regexp.MustCompile(`\b(COUNCIL_[A-Z_]*[A-Z])\b`), p.text) {
			if !strings.Contains(code, name) && !ofProvider.MatchString(name) && !slices.Contains(foreign, name) {
				t.Errorf("%s: nothing reads %s", p.path, name)
			}
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	t.Parallel()
	link, heading := regexp.MustCompile(`\]\(([^):]+)\)`), regexp.MustCompile(`(?m)^#+ (.+)`)
	linked := map[string]bool{"README.md": true}
	for _, p := range everyPage(t) {
		for _, target := range matches(link, inline.ReplaceAllString(p.prose(), "")) {
			file, anchor, _ := strings.Cut(target, "#")
			if file = path.Join(path.Dir(p.path), file); strings.HasPrefix(target, "#") {
				file = p.path
			}
			linked[file] = linked[file] || p.path == "README.md"
			if !exists(file) {
				t.Errorf("%s: there is no %s", p.path, target)
			} else if anchor != "" && !slices.ContainsFunc(matches(heading, pages(t, file)[0].prose()), func(h string) bool { return slug(h) == anchor }) {
				t.Errorf("%s: there is no heading for %s", p.path, target)
			}
		}
	}
	for _, p := range pages(t, manualPages...) {
		if !linked[p.path] {
			t.Errorf("the README does not list %s", p.path)
		}
	}
}

func slug(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}
