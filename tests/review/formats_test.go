// Package review tests reviews against real git, and what other programs make of one: code scanning and workflows.
package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

var keyLine = regexp.MustCompile(`COUNCIL-BLOCKS-KEY: \w+`)

// judges seats one judge, who ends with the footer that it is given for a prompt. As a checker, it settles nothing.
func judges(w *sandbox.World, footer func(prompt string) string) *fakevendor.Server {
	return w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if strings.Contains(r.Prompt, "# Claims to check") {
			return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\nCHECK: 1 | unsure"}
		}
		return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\n" + footer(r.Prompt)}
	}, "openai")
}

const oddName = "src/a b,c%#é.go"

// reviewed is a project whose change has every kind of finding, in words and names that need escaping.
func reviewed(t *testing.T) *sandbox.World {
	w := sandbox.New(t)
	w.Write(oddName, "lock()\nwork()\n")
	w.Commit()
	w.Write(oddName, "work()\nleak()\nmore()\n")
	w.Write("logo.png", "\x00")
	judges(w, func(string) string {
		return strings.Join([]string{
			"BLOCKERS: 4",
			"BLOCKER: critical | 100%0A::stop-commands::x \x1b[31m[leaks](https://x.test) | " + oddName + ":2-3",
			"BLOCKER: high | the lock is gone | " + oddName, "QUOTE: lock()",
			"BLOCKER: high | too slow overall",
			"BLOCKER: high | invented | ../../etc/ghost.go:1",
			"NOTE: medium | rename it | " + oddName + ":1",
		}, "\n")
	})
	return w
}

type sarifLog struct {
	Runs []struct {
		Invocations []struct{ ExecutionSuccessful bool }
		Results     []struct {
			RuleID    string
			Level     string
			Message   struct{ Text string }
			Locations []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine, EndLine int }
				}
			}
		}
	}
}

func validSARIF(t *testing.T, printed string) sarifLog {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(sandbox.Decode[any](t, printed)); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return sandbox.Decode[sarifLog](t, printed)
}

func TestSARIF(t *testing.T) {
	run := validSARIF(t, reviewed(t).Must("council", "review", "--format", "sarif")).Runs[0]
	var got []string
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		got = append(got, fmt.Sprint(result.Level, " ", at.Region))
		if at.ArtifactLocation.URI != "src/a%20b,c%25%23%C3%A9.go" || strings.Contains(result.Message.Text, "](") {
			t.Errorf("%+v", result)
		}
	}
	want := []string{"error {2 3}", "error {0 0}", "error {0 0}", "error {0 0}", "warning {1 1}"}
	if !slices.Equal(got, want) || !run.Invocations[0].ExecutionSuccessful {
		t.Errorf("got %q, want %q in a successful run", got, want)
	}
}

func TestSARIFWithoutResultsIsCleanOnlyAfterAConclusion(t *testing.T) {
	w := sandbox.New(t)
	w.Write("a.go", "a\n")
	w.Commit()
	judges(w, func(string) string { return "no count" })
	for command, want := range map[string]string{"review": "true []", "review --file a.go": "true [council/inconclusive]", "ask Why?": "false []"} {
		run := validSARIF(t, w.Must("council", append(strings.Fields(command), "--format", "sarif")...)).Runs[0]
		var rules []string
		for _, result := range run.Results {
			rules = append(rules, result.RuleID)
		}
		if got := fmt.Sprint(run.Invocations[0].ExecutionSuccessful, rules); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

// GitHub processes only a successful execution whose every result has a location.
func TestTheFindingsOfAnInconclusiveReviewReachCodeScanning(t *testing.T) {
	w := sandbox.New(t)
	w.Write("a.go", "a\n")
	w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if r.Name == "grok" {
			return fakevendor.Reply{Text: "CRITICAL: it drops the table"}
		}
		return fakevendor.Reply{Text: keyLine.FindString(r.Prompt) + "\nBLOCKERS: none\nNOTE: medium | prints {0} and {name} | a.go:1"}
	}, "openai", "grok")
	for _, args := range [][]string{{"review", "--file", "a.go"}, {"review", "--file", "a.go", "--quorum", "2"}, {"plan", "Drop the table."}} {
		run := validSARIF(t, w.Run("council", append(args, "--format", "sarif")...).Stdout).Runs[0]
		var messages []string
		for _, result := range run.Results {
			if messages = append(messages, result.Message.Text); len(result.Locations) != 1 {
				t.Errorf("%q: %+v has no location", args, result)
			}
		}
		want := []string{"inconclusive. This is not a pass.", "it drops the table", "prints {{0}} and {{name}}"}
		if !run.Invocations[0].ExecutionSuccessful || !slices.EqualFunc(messages, want, strings.Contains) {
			t.Errorf("%q: %+v", args, run)
		}
	}
}

// GitHub keeps the first ten annotations of each level.
func TestTheOutcomeIsAmongTheAnnotationsThatGitHubKeeps(t *testing.T) {
	w := sandbox.New(t)
	w.Write("a.go", strings.Repeat("work()\n", 13))
	judges(w, func(string) string {
		footer := []string{"BLOCKERS: 13"}
		for i := range 13 {
			footer = append(footer, fmt.Sprintf("BLOCKER: high | broken | a.go:%d", i+1))
		}
		return strings.Join(footer, "\n")
	})
	got := w.Must("council", "review", "--file", "a.go", "--format", "github")
	if !strings.HasPrefix(got, "::error title=Council::Council review: block. Blocked by 13 findings.") || strings.Count(got, "\n::error file=a.go") != 13 {
		t.Errorf("got\n%s", got)
	}
}

func TestWorkflowCommands(t *testing.T) {
	const file = "file=src/a b%2Cc%25#é.go,"
	got := strings.Split(strings.TrimSuffix(reviewed(t).Must("council", "review", "--format", "github"), "\n"), "\n")
	want := []string{
		"::error title=Council::Council review: block. Blocked by 4 findings.",
		"::error " + file + "line=2,endLine=3,title=Council (critical)::100%250A::stop-commands::x [leaks](https://x.test)%0ASeverity critical; checked, but unsettled",
		"::error title=Council (high)::too slow overall%0A",
		"::error title=Council (high)::invented%0A",
		"::error " + file + "title=Council (high)::the lock is gone%0A",
		"::warning " + file + "line=1,title=Council (medium)::rename it%0A",
		"::notice title=Council::Left out: logo.png (binary file)",
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%s\nwant lines that start\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestABriefOfAFloodKeepsItsOutcomeAndBlockers(t *testing.T) {
	w := sandbox.New(t)
	w.Write("a.go", strings.Repeat("work()\n", 500))
	judges(w, func(string) string {
		footer := []string{"BLOCKERS: 400"}
		for i := range 400 {
			footer = append(footer, fmt.Sprintf("BLOCKER: high | ## Next step %s | a.go:%d", strings.Repeat("word ", 200), i+1))
		}
		return strings.Join(footer, "\n")
	})
	brief := w.Must("council", "review", "--file", "a.go")
	if len(brief) > 16000 || !strings.Contains(brief, "Blocked by 400 findings") || !strings.Contains(brief, "`a.go:1`") || strings.Contains(brief, "## Next step word") {
		t.Errorf("%d bytes:\n%s", len(brief), brief)
	}
}

func TestCodeQuality(t *testing.T) {
	type issue struct {
		Description, Fingerprint, Severity string
		Check                              string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	w := reviewed(t)
	run := sandbox.Decode[struct {
		Result struct{ Findings []struct{ ID string } }
	}](t, w.Must("council", "review", "--format", "json"))
	var got []string
	seen := map[string]bool{"": true}
	for i, item := range sandbox.Decode[[]issue](t, w.Must("council", "result", "last", "--format", "codequality")) {
		got = append(got, fmt.Sprint(item.Check, " ", item.Severity, " ", item.Location.Lines.Begin))
		if item.Fingerprint != run.Result.Findings[i].ID || seen[item.Fingerprint] || item.Location.Path != oddName || item.Description == "" {
			t.Errorf("%+v", item)
		}
		seen[item.Fingerprint] = true
	}
	const blocker = "council/blocker critical 1"
	if want := []string{"council/blocker blocker 2", blocker, blocker, blocker, "council/note major 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	judges(w, func(string) string { return "no count" })
	if items := sandbox.Decode[[]issue](t, w.Must("council", "review", "--file", oddName, "--format", "codequality")); len(items) != 1 || items[0].Check != "council/inconclusive" {
		t.Errorf("an inconclusive review has %+v", items)
	}
}
