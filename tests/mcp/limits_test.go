package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

// rawClient writes lines that the SDK's client would not, to a server that is held to 400 MB.
type rawClient struct {
	t       *testing.T
	project string
	in      io.Writer
	out     *bufio.Reader
	leave   func()
}

func connectRaw(t *testing.T, w *sandbox.World) *rawClient {
	t.Helper()
	script := "ulimit -d 409600; exec council mcp"
	if sandbox.Racing {
		script = "exec council mcp" // the detector reserves far more than any cap
	}
	server := w.Command("sh", "-c", script)
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	c := &rawClient{t: t, project: w.Project, in: in, out: bufio.NewReader(out)}
	c.leave = sync.OnceFunc(func() { _, _ = in.Close(), server.Wait() })
	t.Cleanup(c.leave)
	c.ask(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// toolCall has its id last, where the TypeScript SDK puts it.
func (c *rawClient) toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"method":"tools/call","params":{"name":%q,"arguments":{"project":%q,%s}},"jsonrpc":"2.0","id":7}`, tool, c.project, arguments)
}

func (c *rawClient) send(line string) {
	c.t.Helper()
	if _, err := io.WriteString(c.in, line+"\n"); err != nil {
		c.t.Fatalf("the server has gone at %.80q: %v", line, err)
	}
}

func (c *rawClient) ask(line string) string {
	c.t.Helper()
	c.send(line)
	answer, err := c.out.ReadString('\n')
	if err != nil {
		c.t.Fatalf("no answer to %.80q: %v", line, err)
	}
	return answer
}

// holding has bb answer only once release is called.
func holding(w *sandbox.World) (vendors *fakevendor.Server, release func()) {
	released := make(chan struct{})
	return w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
		if r.Name == "bb" {
			select {
			case <-released:
			case <-r.Gone:
			}
		}
		return agree(r)
	}, "aa", "bb"), sync.OnceFunc(func() { close(released) })
}

func TestABadLineGetsAnErrorAndEndsNothing(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	vendors, release := holding(w)
	c := connectRaw(t, w)
	mustHold(t, c.ask(c.toolCall("start", `"words":"--async UUID?"`)), "running")

	megabytes := func(n int) string { return `"` + strings.Repeat(strings.Repeat("and so ", 146)+`\n`, n<<10) + `"` }
	const ping = `{"jsonrpc":"2.0","id":"p","method":"ping"}`
	for _, test := range []struct{ line, id, want string }{
		{"hello", "null", "-32700"},
		{"\x00\xff", "null", "-32700"},
		{`{"jsonrpc":"2.0","id":3,"method":"ping"`, "3", "-32700"},
		{ping + ping, `"p"`, "-32700"},
		{"{}", "null", "-32600"},
		{"null", "null", "-32600"},
		{"[" + ping + "]", "null", "no batches"},
		{`{"jsonrpc":"1.0","id":4,"method":"ping"}`, "4", "-32600"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", "-32600"},
		{"\n\uFEFF" + ping + " \r", `"p"`, `"result"`},
		{c.toolCall("start", `"context":`+megabytes(17)), "7", "longer than 16 MB"},
		{`{"jsonrpc":"2.0","id":"big","method":"ping","params":{"id":1,"x":` + megabytes(100) + "}}", `"big"`, "longer than 16 MB"},
		{c.toolCall("start", `"context":[`+strings.Repeat("{},", 5<<20)+"1]"), "7", "more than 200000 values"},
		{c.toolCall("start", `"context":[`+strings.Repeat("{},", 99_000)+"1]"), "7", "context"},
		{c.toolCall("start", `"context":`+strings.Repeat("[", 5000)+strings.Repeat("]", 5000)), "7", "nested"},
		{c.toolCall("start", `"words":`+megabytes(2)), "7", "TOO_LARGE"},
		{c.toolCall("continue", `"run":"last","task":"a","reply":`+megabytes(9)), "7", "longer than 8 MB"},
		{c.toolCall("start", `"words":"--dry-run Why?","context":`+megabytes(15)), "7", "dry run"},
	} {
		if answer := c.ask(test.line); !strings.Contains(answer, `"id":`+test.id) || !strings.Contains(answer, test.want) || len(answer) > 48_000 {
			t.Errorf("%.80q gets %d bytes, want id %s and %q: %.400s", test.line, len(answer), test.id, test.want, answer)
		}
	}
	release()
	mustHold(t, c.ask(c.toolCall("result", `"wait":true`)), "completed", "bb agrees.")
	if asked := len(vendors.Requests()); asked != 2 {
		t.Errorf("two seats were asked %d times", asked)
	}
}

func TestARunOutlivesACancelledCall(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	vendors, release := holding(w)
	c := connect(t, w)
	cancelOnceAsked(t, c, vendors)

	continued := make(chan string)
	go func() {
		said, _ := c.call("continue", input{"run": "last"})
		continued <- said
	}()
	waiting := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return strings.Contains(strings.Join(c.progress, "\n"), "waiting for run")
	}
	if !sandbox.Eventually(waiting) {
		t.Error("continue did not wait")
	}
	release()
	mustHold(t, <-continued, "`, completed, ", "aa agrees.", "bb agrees.")
	if asked := len(vendors.Requests()); asked != 2 {
		t.Errorf("two seats were asked %d times", asked)
	}
}

func TestCancelStopsARunWhoseCallWasCancelled(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	vendors := w.Vendors(stalling(new(atomic.Bool)), "aa", "bb")
	c := connect(t, w)
	cancelOnceAsked(t, c, vendors)
	mustHold(t, c.must("continue", input{"run": "last", "cancel": true}), "ask: cancelled")
}

// cancelOnceAsked starts a run, and gives up on the call as a client does at its timeout.
func cancelOnceAsked(t *testing.T, c *client, vendors *fakevendor.Server) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		sandbox.Eventually(func() bool { return len(vendors.Requests()) == 2 })
	}()
	if _, err := c.CallTool(ctx, c.params("start", input{"words": "UUID?"})); err == nil {
		t.Fatal("the call ended by itself")
	}
}

func TestALongResultComesInPages(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	answer := strings.Repeat("A \"quoted\" wörd.\n", 3000) + strings.Repeat(`ü"`, 20_000)
	w.Vendors(func(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Text: answer} }, "aa")
	c := connect(t, w)
	c.must("start", input{"words": "UUID?"})

	opening, closing := regexp.MustCompile(`^\[Page \d+ of \d+\..*\]\n\n`), regexp.MustCompile(`\n\n\[This is page .* with page "(.+)"\.\]$`)
	var whole strings.Builder
	for in := (input{"run": "last", "whole": true}); in != nil; {
		page := c.must("result", in)
		if encoded, _ := json.Marshal(page); len(encoded) > 44_000 {
			t.Errorf("a page has %d bytes", len(encoded))
		}
		in = nil
		if next := closing.FindStringSubmatch(page); next != nil {
			in = input{"page": next[1]}
		}
		whole.WriteString(closing.ReplaceAllString(opening.ReplaceAllString(page, ""), ""))
	}
	if !strings.Contains(whole.String(), answer) {
		t.Errorf("the pages, of %d bytes, do not hold the answer", whole.Len())
	}
	said, _ := c.call("result", input{"page": "2"})
	mustHold(t, said, "BAD_ARG", "no page")
}
