package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"vendors": cmdVendors, "replies": cmdReplies, "calls": cmdCalls, "await-calls": cmdAwaitCalls,
	"prompt": showRequest(func(r fakevendor.Request) string { return r.System + "\n\n" + r.Prompt }),
	"body":   showRequest(func(r fakevendor.Request) string { return string(r.Body) }),
	"headers": showRequest(func(r fakevendor.Request) string {
		var lines strings.Builder
		_ = r.Header.Write(&lines)
		return strings.ReplaceAll(lines.String(), "\r", "")
	}),
	"exits": cmdExits, "json": cmdJSON, "capture": cmdCapture, "lastrun": cmdLastRun, "answer": cmdAnswer,
	"member": cmdMember, "await": cmdAwait, "commit": cmdCommit, "smaller": cmdSmaller, "forge": cmdForge,
	"damaged": func(ts *testscript.TestScript, _ bool, _ []string) { scenarioOf(ts).damaged = true },
}

func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); code != number(ts, args[0]) {
		ts.Fatalf("exit code %d, not %s", code, args[0])
	}
}

func cmdJSON(ts *testscript.TestScript, negated bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	found := lookUp(document, strings.Split(args[0], "."))
	got, holds := strings.Join(found, " "), len(found) > 0
	if len(args) > 1 {
		want := strings.Join(args[1:], " ")
		if holds = holds && got == want; strings.HasPrefix(want, "~") {
			holds = regexp.MustCompile(want[1:]).MatchString(got)
		}
	}
	if holds == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func cmdMember(ts *testscript.TestScript, _ bool, paths []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	var found []string
	for _, path := range paths {
		found = append(found, lookUp(document, strings.Split(path, "."))...)
	}
	_, err := ts.Stdout().Write([]byte(strings.Join(found, "\n\n")))
	ts.Check(err)
}

// lookUp follows names and indexes. "*" is every element, and "length" their number.
func lookUp(value any, path []string) (found []string) {
	if len(path) == 0 {
		if s, ok := value.(string); ok {
			return []string{s}
		}
		data, _ := json.Marshal(value)
		return []string{string(data)}
	}
	switch v := value.(type) {
	case map[string]any:
		if member, ok := v[path[0]]; ok {
			return lookUp(member, path[1:])
		}
	case []any:
		if path[0] == "length" || path[0] == "#" {
			return []string{strconv.Itoa(len(v))}
		}
		for i, element := range v {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				found = append(found, lookUp(element, path[1:])...)
			}
		}
	}
	return found
}

func cmdCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[len(match)-1])
}

func lastRun(ts *testscript.TestScript) string {
	records, _ := filepath.Glob(filepath.Join(sandbox.RunsPattern(ts.Getenv("HOME")), "*", "run.json"))
	if len(records) == 0 {
		ts.Fatalf("there is no run")
	}
	return filepath.Dir(slices.MaxFunc(records, func(a, b string) int {
		return strings.Compare(filepath.Base(filepath.Dir(a)), filepath.Base(filepath.Dir(b)))
	}))
}

func cmdLastRun(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("RUN", lastRun(ts))
	ts.Setenv("ID", filepath.Base(lastRun(ts)))
}

// cmdAnswer plays the host's subagents: the scenario's rules answer each open task, as if sent to its seat.
func cmdAnswer(ts *testscript.TestScript, _ bool, _ []string) {
	var run struct {
		Tasks []struct{ Seat, Model, Prompt, Reply string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(lastRun(ts), "run.json"))), &run))
	if len(run.Tasks) == 0 {
		ts.Fatalf("no task is open")
	}
	for _, task := range run.Tasks {
		texts := []string{ts.ReadFile(task.Prompt)}
		parts, _ := filepath.Glob(strings.TrimSuffix(task.Prompt, "md") + "*.md")
		for _, part := range parts {
			texts = append(texts, ts.ReadFile(part))
		}
		_, text := scenarioOf(ts).match(fakevendor.Request{Name: task.Seat, Model: task.Model, Prompt: strings.Join(texts, "")})
		ts.Check(os.WriteFile(task.Reply, []byte(text), 0o644))
	}
}

func cmdAwait(ts *testscript.TestScript, _ bool, args []string) {
	if !sandbox.Eventually(func() bool {
		matches, _ := filepath.Glob(ts.MkAbs(args[0]))
		return len(matches) > 0
	}) {
		ts.Fatalf("%s never appeared", args[0])
	}
}

func cmdCommit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -q -b main && git add -A && git commit -q --allow-empty -m commit"))
}

func cmdSmaller(ts *testscript.TestScript, negated bool, args []string) {
	if size := len(ts.ReadFile(args[0])); size <= number(ts, args[1]) == negated {
		ts.Fatalf("%s has %d bytes", args[0], size)
	}
}
