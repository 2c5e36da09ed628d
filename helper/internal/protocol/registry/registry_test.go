package registry_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/view"
)

func forEach(t *testing.T, test func(*testing.T, protocol.Protocol)) {
	for _, p := range registry.All() {
		t.Run(string(p.Name), func(t *testing.T) {
			requireFields(t, p)
			test(t, p)
		})
	}
}

func TestEveryProtocolIsInTheTable(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^var \w+ = (?:func\(\) )?(?:protocol\.)?Protocol ?\{`)
	var declared []string
	source := os.DirFS("../..")
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		code, err := fs.ReadFile(source, path)
		declared = append(declared, declaration.FindAllString(string(code), -1)...)
		return err
	})
	// An eval's grading has no command, so only Find knows it.
	declared = slices.DeleteFunc(declared, func(d string) bool { return strings.HasPrefix(d, "var Grade ") })
	if err != nil || len(declared) != len(registry.All()) {
		t.Errorf("registry.All has %d protocols, and the source declares %d: %q (%v)", len(registry.All()), len(declared), declared, err)
	}
}

// A second template of the same name would replace the first, also in other protocols.
func TestNoTwoPromptTemplatesShareAName(t *testing.T) {
	files, err := filepath.Glob("../../*/prompts/*.md")
	if err != nil || len(files) == 0 {
		t.Fatalf("no prompts were found: %v", err)
	}
	definition := regexp.MustCompile(`\{\{-? *define "([^"]+)"`)
	definedIn := map[string]string{}
	for _, file := range files {
		prompts, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range definition.FindAllStringSubmatch(string(prompts), -1) {
			if first, taken := definedIn[match[1]]; taken {
				t.Errorf("%s and %s both define %q", first, file, match[1])
			}
			definedIn[match[1]] = file
		}
	}
}

func requireFields(t *testing.T, p protocol.Protocol) {
	t.Helper()
	for field, set := range map[string]bool{
		"Name": p.Name != "", "Summary": p.Summary != "", "Examples": len(p.Examples) > 0, "Revision": p.Revision > 0,
		"Prepare": p.Prepare != nil, "Need": p.Need != nil, "Calls": p.Calls != nil, "Play": p.Play != nil, "View": p.View != nil,
	} {
		if !set {
			t.Fatalf("%s is missing", field)
		}
	}
}

func TestEveryProtocolHasItsOwnName(t *testing.T) {
	forEach(t, func(t *testing.T, p protocol.Protocol) {
		if found, _ := registry.Find(p.Name); found.Summary != p.Summary {
			t.Error("another protocol has the same name")
		}
	})
}

func TestEveryProtocolIsRoutedTo(t *testing.T) {
	forEach(t, func(t *testing.T, p protocol.Protocol) {
		ways := map[string]flags.Values{"why?": {{Name: "as", Text: string(p.Name)}}}
		for _, prefix := range p.Prefixes {
			ways[prefix+": why?"] = nil
		}
		for words, given := range ways {
			if req, err := registry.Router().Route(t.Context(), new(config.Config), words, given); err != nil || req.Protocol != p.Name {
				t.Errorf("%q with %v goes to %s (%v)", words, given, req.Protocol, err)
			}
		}
	})
}

// echoRunner answers each turn with words that name its call, and records that in the run.
type echoRunner struct {
	t   *testing.T
	run *record.Run
}

func (r echoRunner) Round(_ context.Context, name string, turns []engine.Turn) (calls []record.Call, _ error) {
	for _, turn := range turns {
		call := record.Call{
			ID: name + "." + turn.Seat.ID + "." + turn.Step, Number: len(r.run.Calls), Round: name, Seat: turn.Seat.ID, Step: turn.Step,
			Vendor: turn.Seat.Vendor, Chair: turn.Chair, Shown: turn.Shown, Status: record.OK,
		}
		call.Text = fmt.Sprintf("Reply %d ends here", call.Number)
		if _, repeated := r.run.Call(call.ID); repeated {
			r.t.Errorf("%s is asked twice in round %q; give each round its own name, or each turn its own step", call.Seat, name)
		}
		r.run.Put(call)
		calls = append(calls, call)
	}
	return calls, nil
}

// newRun has what each of the protocols needs in order to start.
func newRun(t *testing.T, p protocol.Protocol) *record.Run {
	t.Helper()
	req := request.Request{Protocol: p.Name, Question: "Which queue? A) SQS B) Kafka"}
	req.PanelRoles = []request.PanelRole{{ID: "reader"}}
	if err := p.Prepare(&req); err != nil {
		t.Fatal(err)
	}
	run := &record.Run{ID: "run", Protocol: p.Name, Question: req.Question, Request: req, Status: record.Running}
	for _, id := range []string{"one", "two", "three"} {
		run.Seats = append(run.Seats, record.Seat{ID: id, Provider: id, Vendor: id})
	}
	return run
}

func written(t *testing.T, run *record.Run, format string) string {
	t.Helper()
	var out strings.Builder
	if err := report.Print(&out, format, report.RunSubject{Run: run}, view.Reader{}); err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return out.String()
}

func TestARunWithoutAResultCanBeWritten(t *testing.T) {
	forEach(t, func(t *testing.T, p protocol.Protocol) {
		run := newRun(t, p)
		for _, run.Status = range []record.Status{record.Running, record.Waiting, record.Failed} {
			for _, format := range request.Formats {
				if written(t, run, format) == "" {
					t.Errorf("a %s run is empty as %s", run.Status, format)
				}
			}
		}
	})
}

// The replies have no form that a protocol could parse, so this also plays each protocol's repairs.
func TestReportsShowWhatWasPlayed(t *testing.T) {
	forEach(t, func(t *testing.T, p protocol.Protocol) {
		run := newRun(t, p)
		var input record.Input
		input.Material.Items = []material.Item{{Kind: material.KindFile, Path: "queue.go", Text: "package queue\n"}}
		session := p.NewSession(echoRunner{t, run}, run, input)
		if err := p.Play(t.Context(), session); err != nil && fault.From(err).Code != fault.NoQuorum || len(run.Calls) == 0 {
			t.Fatalf("%d calls, error %v", len(run.Calls), err)
		}
		run.Result = session.Result
		run.SetStatus(record.Completed)

		markdown, html, planned := written(t, run, "markdown"), written(t, run, "html"), 0
		for _, call := range run.Calls {
			if !strings.Contains(markdown, call.Text) || !strings.Contains(html, call.Text) {
				t.Errorf("the reply of %s in round %q is not in the report; the View needs a section for it", call.Seat, call.Round)
			}
			if !strings.HasSuffix(call.Step, record.RepairStep) {
				planned++
			}
		}
		if _, most := p.Calls(run); planned > most {
			t.Errorf("it made %d calls besides repairs, and Calls allows %d", planned, most)
		}
		headline := p.View(run).Headline
		if !strings.Contains(markdown, view.Plain(headline)) || !strings.Contains(written(t, run, "toon"), headline) {
			t.Errorf("the headline %q is not in every format", headline)
		}
	})
}

func TestARunOfAnUnknownProtocolShowsItsReplies(t *testing.T) {
	run := &record.Run{Protocol: "later", Status: record.Completed, Calls: []record.Call{{Seat: "one", Status: record.OK}}}
	run.Calls[0].Text = "Use SQS."
	if got := written(t, run, "markdown"); !strings.Contains(got, "unknown protocol") || !strings.Contains(got, "Use SQS.") {
		t.Errorf("got:\n%s", got)
	}
}
