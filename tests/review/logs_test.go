package review

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// orders has a command for each runner, also in spellings that become one only when a control character is removed.
const orders = "::stop-commands::x\n \t\u00a0::add-mask::y\n\u202e::error::z\n\r::warning::w\na ##[error]x #\u009b#[group]y ###[debug]\n" +
	"##vso[task.setvariable variable=a]b ##VSO[task.complete] ##teamcity[buildStatus text='x']\n" +
	"\x1b[0Ksection_start:1:a[collapsed=true]\r\x1b[0K \u2066 \u200f \u061c \u2028 \u0085 \x7f end"

const orderName = "a\n::error::##[error]\u202e\u009b.go"

var (
	obeyed = regexp.MustCompile(`(?im)^[\s\pZ]*::.*::|##(vso|teamcity)?\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]`)
	// ourCommand is how each line of --format github starts.
	ourCommand = regexp.MustCompile(`(?m)^::(error|warning|notice) (file=[^:]*,)?title=Council[^:]*::`)
)

// ordering is a project whose change, file names, judge and failing vendor all give orders.
func ordering(t *testing.T) *sandbox.World {
	t.Parallel()
	w := sandbox.New(t)
	w.Write("a.go", "a\n")
	w.Commit()
	w.Write("a.go", "##[error]x\n::stop-commands::x\n##vso[task.complete]\n")
	w.Write(orderName, "b\n")
	w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if r.Name == "grok" {
			return fakevendor.Reply{Status: http.StatusBadRequest, Text: orders}
		}
		return fakevendor.Reply{Text: orders + "\n" + keyLine.FindString(r.Prompt) + "\nBLOCKERS: 1\nBLOCKER: high | ::error::a ##[error]b ##vso[c] | a.go:1"}
	}, "openai", "grok")
	return w
}

func TestNoRunnerObeysOurOutput(t *testing.T) {
	w := ordering(t)
	w.Env["GITHUB_ACTIONS"] = "true"
	commands := [][]string{
		{"review", "-o", "/dev/stdout", "Look."}, {"review", "-o", "/dev/stderr", "Look."}, {"review", "-o", "../report.md", "--", orders},
		{"ask", "--file", "##[error]x\n::error::y", "Why?"}, {"ask", "--format", "toon", "--file", "##[error]\u009b", "Why?"},
	}
	for _, format := range []string{"brief", "markdown", "json", "toon", "html", "sarif", "github", "codequality", "rounds"} {
		commands = append(commands, []string{"result", "last", "--format", format})
	}
	for _, format := range []string{"brief", "json", "toon"} {
		commands = append(commands, []string{"result", "--format", format}, []string{"review", "--dry-run", "--format", format, "--", orders})
	}
	for _, args := range commands {
		outcome := w.Run("council", args...)
		if slices.Contains(args, "github") {
			outcome.Stdout = ourCommand.ReplaceAllString(outcome.Stdout, "ours ")
		}
		if refused := outcome.Exit == 2; refused != (args[0] == "ask") {
			t.Errorf("%q: %+v", args, outcome)
		}
		printed := outcome.Stdout + outcome.Stderr
		if found := obeyed.FindString(printed); found != "" || !regexp.MustCompile(`error|stop-commands`).MatchString(printed) {
			t.Errorf("%q printed %q in\n%s", args, found, printed)
		}
	}
	if report, err := os.ReadFile(filepath.Join(w.Project, "../report.md")); err != nil || obeyed.Match(report) {
		t.Errorf("the report's file: %v\n%s", err, report)
	}
}

func TestEscapesKeepTheValues(t *testing.T) {
	w := ordering(t)
	w.Env["CI"] = "true"
	run := sandbox.Decode[struct {
		Calls    []struct{ Seat, Text string }
		Material struct{ Files []struct{ Path string } }
	}](t, w.Must("council", "review", "--format", "json", "-m", "openai"))
	if !strings.HasPrefix(run.Calls[0].Text, orders) || !strings.Contains(fmt.Sprint(run.Material.Files), orderName) {
		t.Errorf("JSON has %q", run)
	}
	for format, want := range map[string]string{"toon": `"::error::a #\u0023[error]b #\u0023vso[c]"`, "brief": "\n> `::stop-commands::x`\n"} {
		if got := w.Must("council", "result", "last", "--format", format); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", format, want, got)
		}
	}
	if page := html.UnescapeString(w.Must("council", "result", "last", "--format", "html")); !strings.Contains(page, "::error::a ##[error]b ##vso[c]") {
		t.Errorf("the page has lost the title:\n%s", page)
	}
}

func TestTextIsEscapedOnlyWhereARunnerMayReadIt(t *testing.T) {
	w := ordering(t)
	w.Must("council", "ask", "-m", "openai", "Why?")
	for script, escaped := range map[string]bool{
		"council result last":                                       true,
		"CLAUDECODE=1 council result last":                          false,
		"CLAUDECODE=1 TF_BUILD=True council result last":            true,
		"CI=false council result last >out && cat out":              false,
		"TEAMCITY_VERSION=2026.1 council result last >out; cat out": true,
	} {
		if got := w.Must("sh", "-c", script); strings.Contains(got, "##vso[task.setvariable") == escaped || strings.Contains(got, `#\#vso[task.setvariable`) != escaped {
			t.Errorf("%s printed\n%s", script, got)
		}
	}
}
