package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

type scenarioKey struct{}

// scenario is the fake vendors and forge of one script.
type scenario struct {
	t      *testing.T
	dir    string
	server *fakevendor.Server
	forge  *fakeforge.Forge
	// damaged is set by a script that spoils a record on purpose.
	damaged bool

	mu    sync.Mutex
	rules []*rule
}

func newScenario(t *testing.T, dir string) *scenario {
	s := &scenario{t: t, dir: dir}
	s.server = fakevendor.Start(s.reply)
	return s
}

func scenarioOf(ts *testscript.TestScript) *scenario { return ts.Value(scenarioKey{}).(*scenario) }

// rule answers the requests that it matches.
type rule struct {
	To, Model, Key, When string
	Times, Over          int

	Text                *string
	As, End, Body, Hold string
	Repeat, Status      int
	Header              map[string]string
	Delay, Pace         time.Duration
	Sources             []fakevendor.Source
	Usage               fakevendor.Usage

	when *regexp.Regexp
	used int
}

var endings = map[string]fakevendor.End{
	"": fakevendor.Complete, "limit": fakevendor.TokenLimit, "drop": fakevendor.Drop, "unfinished": fakevendor.Unfinished,
	"stall": fakevendor.Stall, "error": fakevendor.ErrorEvent, "refusal": fakevendor.Refusal,
}

func (s *scenario) match(r fakevendor.Request) (matched *rule, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	prompt, text := r.System+"\n\n"+r.Prompt, r.Name+" says 42."
	for _, rule := range s.rules {
		at := rule.when.FindStringSubmatchIndex(prompt)
		if at == nil || rule.To != "" && !slices.Contains(strings.Fields(rule.To), r.Name) ||
			rule.Model != "" && rule.Model != r.Model || rule.Key != "" && rule.Key != r.Key() ||
			len(prompt) <= rule.Over || rule.Times > 0 && rule.used == rule.Times {
			continue
		}
		rule.used++
		switch {
		case rule.Text != nil:
			text = string(rule.when.ExpandString(nil, strings.ReplaceAll(*rule.Text, "$NAME", r.Name), prompt, at))
		case rule.End != "":
			text = ""
		}
		return rule, text
	}
	return new(rule), text
}

func (s *scenario) reply(r fakevendor.Request) fakevendor.Reply {
	rule, text := s.match(r)
	for rule.Hold != "" && !exists(filepath.Join(s.dir, rule.Hold)) {
		select {
		case <-r.Gone:
			return fakevendor.Reply{End: fakevendor.Drop}
		case <-time.After(10 * time.Millisecond):
		}
	}
	header := http.Header{}
	for name, value := range rule.Header {
		header.Set(name, value)
	}
	return fakevendor.Reply{
		Text: strings.Repeat(text, max(1, rule.Repeat)), Model: rule.As, End: endings[rule.End], Sources: rule.Sources, Usage: rule.Usage,
		Delay: rule.Delay, Pace: rule.Pace, Status: rule.Status, Header: header, Body: rule.Body,
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func cmdVendors(ts *testscript.TestScript, _ bool, args []string) {
	server := scenarioOf(ts).server
	ts.Setenv("SERVER", strings.TrimSuffix(server.URL("x"), "/x"))
	for name, value := range sandbox.VendorEnv(server, args...) {
		ts.Setenv(name, value)
	}
}

func cmdReplies(ts *testscript.TestScript, _ bool, args []string) {
	var rules []*rule
	for _, file := range args {
		var more []*rule
		decoder := yaml.NewDecoder(strings.NewReader(ts.ReadFile(file)))
		decoder.KnownFields(true)
		ts.Check(decoder.Decode(&more))
		rules = append(rules, more...)
	}
	for _, r := range rules {
		var err error
		r.when, err = regexp.Compile(r.When)
		ts.Check(err)
		if _, ok := endings[r.End]; !ok {
			ts.Fatalf("unknown end %q", r.End)
		}
	}
	s := scenarioOf(ts)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = rules
}

func requestsTo(ts *testscript.TestScript, names []string) []fakevendor.Request {
	return slices.DeleteFunc(scenarioOf(ts).server.Requests(), func(r fakevendor.Request) bool {
		return len(names) > 0 && !slices.Contains(names, r.Name)
	})
}

func number(ts *testscript.TestScript, s string) int {
	n, err := strconv.Atoi(s)
	ts.Check(err)
	return n
}

func cmdCalls(ts *testscript.TestScript, _ bool, args []string) {
	if got := len(requestsTo(ts, args[1:])); got != number(ts, args[0]) {
		ts.Fatalf("%d calls were made, not %s", got, args[0])
	}
}

func cmdAwaitCalls(ts *testscript.TestScript, _ bool, args []string) {
	if !sandbox.Eventually(func() bool { return len(requestsTo(ts, args[1:])) >= number(ts, args[0]) }) {
		ts.Fatalf("only %d calls came", len(requestsTo(ts, args[1:])))
	}
}

// showRequest makes a command that prints a part of the Nth request to a provider, or of its last.
func showRequest(part func(fakevendor.Request) string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		requests := requestsTo(ts, args[:1])
		n := len(requests)
		if len(args) > 1 {
			n = number(ts, args[1])
		}
		if n < 1 || n > len(requests) {
			ts.Fatalf("%s got %d calls", args[0], len(requests))
		}
		_, err := ts.Stdout().Write([]byte(part(requests[n-1])))
		ts.Check(err)
	}
}
