package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func TestHelpOpensWithExamples(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	names := strings.Fields(w.Must("council", "complete", "--", ""))
	if len(names) < 15 {
		t.Fatalf("the commands are only %q", names)
	}
	for _, help := range []string{w.Must("council"), w.Must("council", "--help")} {
		if !regexp.MustCompile(`\A(?:.*\n){1,4}Start here:\n  council status`).MatchString(help) {
			t.Errorf("a newcomer is not told what to type:\n%s", help)
		}
	}
	longGroup := regexp.MustCompile(`(?m)(?:^  --.*\n){12}`)
	for _, name := range names {
		help := w.Must("council", name, "--help")
		if !regexp.MustCompile(`\A.*\n\nExamples:\n  council ` + name).MatchString(help) {
			t.Errorf("%s does not open with an example:\n%s", name, help)
		}
		if name != "run" && longGroup.MatchString(help) {
			t.Errorf("%s has a dozen flags under one heading:\n%s", name, help)
		}
	}
}

// flagSamples has a value for each flag that takes one, and any other flag that its help says it needs.
var flagSamples = map[string]string{
	"file": "b.txt", "diff": "HEAD~1", "exclude": "a.txt", "image": "a.png", "follow": "last", "providers": "bb,aa", "roles": "devil,dx", "chair": "cc",
	"host-models": "opus", "access": "read", "verbosity": "brief", "quorum": "2", "grace": "1s --quorum 2", "budget": "9", "seed": "7",
	"output": "out.md", "format": "json", "members": "2 --local", "effort": "light", "domain": "writing", "option": "Y --option Z", "weights": "aa=5",
	"max-rounds": "2", "mode": "code-review", "depth": "quick", "artifacts": "html", "context": "minimal", "specialist": "law --depth deep",
	"base": "HEAD~1", "min-confidence": "50", "max-parts": "2", "fix": "2",
}

// actsLater are the flags whose effect a preview cannot show, or that only settle what the question would otherwise suggest.
var actsLater = strings.Fields(`fail-on-block fail-on-unknown strict min-confidence max-parts fix quorum grace budget seed no-cache quiet
	output async dry-run no-pane host-models no-redact exclude auto-context no-auto-context context access verbose raw full all artifacts`)

// A flag in a command's help is neither refused nor ignored there: it changes the preview, unless it acts later.
func TestHelpShowsTheFlagsThatAct(t *testing.T) {
	t.Parallel()
	// These need a staged directory or a pull request, and have scenarios of their own.
	elsewhere := strings.Fields("roles-file context-file check-staging-dir writer post")
	idle := map[string][]string{
		"review": {"debate", "context", "auto-context"}, "plan": {"post", "auto-context"},
		"decide": {"strict", "fail-on-block", "max-parts", "post"}, "panel": {"no-cache"},
	}
	listed := regexp.MustCompile(`(?m)^  --([a-z-]+)|^(With --mode code-review):`)
	random := regexp.MustCompile(`\b[0-9a-f]{8,}\b`)
	ignored := regexp.MustCompile(`has no effect|was not used|has no debate|does not apply`)
	for command := range strings.FieldsSeq("ask brainstorm challenge vote debate decide review plan panel") {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			w := sandbox.New(t)
			w.Vendors(func(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Text: "Yes."} }, "aa", "bb", "cc")
			w.Env["COUNCIL_AA_PRICE"], w.Env["COUNCIL_BB_PRICE"], w.Env["COUNCIL_CC_PRICE"] = "1/1", "1/1", "1/1"
			w.Write("a.png", "\x89PNG\r\n\x1a\n")
			w.Commit()
			w.Write("b.txt", "one\n")
			w.Commit()
			w.Write("b.txt", "two\n")
			w.Must("council", "ask", "Why?")
			var mode []string
			preview := func(flags ...string) sandbox.Outcome {
				out := w.Run("council", slices.Concat([]string{command, "Postgres or SQLite?", "--dry-run"}, mode, flags)...)
				out.Stdout = random.ReplaceAllString(out.Stdout, "")
				return out
			}
			plain := preview()
			if preview() != plain {
				t.Fatal("two previews differ without any flag")
			}
			for _, match := range listed.FindAllStringSubmatch(w.Must("council", command, "--help"), -1) {
				name := match[1]
				if name == "" {
					mode = []string{"--mode", "code-review"}
					plain = preview()
				}
				if slices.Contains(idle[command], name) {
					t.Errorf("--%s does nothing, and is listed", name)
				}
				if name == "" || name == "stdin" || slices.Contains(elsewhere, name) {
					continue
				}
				flag := strings.Fields("--" + name + " " + flagSamples[name])
				out := preview(flag...)
				if out.Exit != 0 || ignored.MatchString(out.Stdout) {
					t.Errorf("%s is listed, and gives: %s%s", flag, out.Stderr, ignored.FindString(out.Stdout))
				}
				if out == plain && !slices.Contains(actsLater, name) && (name != "mode" || mode == nil) {
					t.Errorf("%s is listed, and changes nothing", flag)
				}
			}
		})
	}
}
