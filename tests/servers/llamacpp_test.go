package servers

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"claude-council/tests/sandbox"
	"claude-council/tests/tinymodel"
)

// llama is llama.cpp's server with the tiny model, which reads a byte to a token and has a window of 8,192.
type llama struct {
	*sandbox.World
	port string
}

func newLlama(t *testing.T) llama {
	sandbox.Tool(t, "llama-server")
	l := llama{sandbox.New(t), freePort(t)}
	l.Write(filepath.Join(l.Home, "tiny.gguf"), string(tinymodel.GGUF()))
	l.Env["LLAMA_BASE_URL"], l.Env["LLAMA_MODEL"], l.Env["COUNCIL_PROVIDERS"] = "http://127.0.0.1:"+l.port+"/v1", "tiny", "llama"
	return l
}

// start runs the server with a grammar that leaves the model only one thing to say.
func (l llama) start(t *testing.T, answer string) (stop func()) {
	return serve(t, l.World, l.port, "/health", "llama-server", "--model", filepath.Join(l.Home, "tiny.gguf"),
		"--ctx-size", strconv.Itoa(tinymodel.Window), "--parallel", "1", "--threads", "1", "--offline", "--no-ui", "--no-warmup", "--flash-attn", "off",
		"--chat-template", "chatml", "--grammar", "root ::= "+strconv.Quote(answer))
}

func TestAskThroughLlamaCpp(t *testing.T) {
	l := newLlama(t)
	answer := strings.Repeat("Keep the keys as they are. ", 25) + "That is all."
	l.start(t, answer)

	r := council(t, l.World, 0, "ask", "Which keys?", "--roles", "security,performance")
	expect(t, "two answers and a synthesis", r.Status == "completed" && len(r.Calls) == 3 && r.Result.Synthesis == answer, r)
	expect(t, "the server's count of tokens", r.Calls[0].Usage.InputTokens > 500, r.Calls[0])

	// Each turn adds a quarter of the window.
	question := strings.Repeat("And what about this? ", 95)
	council(t, l.World, 0, "ask", question)
	for range 3 {
		r = council(t, l.World, 0, "ask", "--follow", "last", question)
		expect(t, "a whole answer", r.Calls[0].Status == "ok" && r.Calls[0].Text == answer, r)
	}
	expect(t, "to hear that old turns gave way", mentions(r.Calls[0].Notes, "old turn"), r)

	// The server takes the first prompt, and stops the answer when the window is full. It refuses the second.
	for _, lines := range []int{680, 3000} {
		l.Write("long.log", numberedLines(lines))
		r = council(t, l.World, 0, "ask", "Why?", "--file", "long.log")
		expect(t, "a whole answer on a shortened log", r.Calls[0].Text == answer && mentions(r.Calls[0].Notes, "the end of long.log"), r)
	}
}

// review runs a review whose judge ends with this footer. The footer's key is made up when the
// run starts, so the run first stops for want of a server, and goes on once one has been told the key.
func (l llama) review(t *testing.T, exit int, footer string) run {
	stopped := sandbox.Decode[struct{ Key string }](t, l.Run("council", "review", "--fail-on-block", "--format", "json").Stdout)
	defer l.start(t, "COUNCIL-BLOCKS-KEY: "+stopped.Key+"\n"+footer)()
	return council(t, l.World, exit, "next", "last")
}

func TestReviewThroughLlamaCpp(t *testing.T) {
	l := newLlama(t)
	l.Env["COUNCIL_MEMORY"] = "off" // the model could not refute the first review's blocker
	l.Commit()
	l.Write("a.txt", numberedLines(20))
	r := l.review(t, 3, "BLOCKERS: 1\nBLOCKER: high | wrong | a.txt:7\nQUOTE: line_0007")
	// The model can say only that footer, so its check and the repair of that are unreadable.
	expect(t, "a block, which a check leaves standing", r.Result.Outcome == "block" && r.Calls[0].Status == "ok" && len(r.Calls) == 3, r)

	l.Write("a.txt", numberedLines(500))
	r = l.review(t, 0, "BLOCKERS: none")
	expect(t, "a pass, in pieces", r.Result.Outcome == "pass" && r.Status == "completed" && mentions(r.Warnings, "smaller pieces"), r)
	expect(t, "the whole change to be refused first", r.Calls[0].Error.Kind == "too-large" && len(r.Calls) > 2, r)
}
