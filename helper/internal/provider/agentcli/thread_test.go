//go:build unix

package agentcli

import (
	"strings"
	"testing"

	"claude-council/helper/internal/provider"
)

var role = provider.Request{Thread: "session/critic", Access: provider.ReadAccess}

// resumable answers a fresh call, and runs $HOME/resumed for any other.
func resumable(t *testing.T, resumed string) fake {
	f := newFake(t, "codex", `case "$*" in *" resume "*) . "$FAKE/resumed"; exit; esac; `+codexAnswer)
	f.write("resumed", resumed)
	if _, failure := f.ask(role); failure != nil {
		t.Fatal(failure)
	}
	return f
}

func TestResumeComesAfterTheSandbox(t *testing.T) {
	f := resumable(t, codexAnswer)
	reply, _ := f.ask(role)
	if !strings.HasSuffix(f.args(), " resume t-1 - ") || !strings.Contains(f.args(), " -s read-only ") || len(reply.Notes) > 0 {
		t.Errorf("%v from%s", reply.Notes, f.args())
	}
	if _, _ = f.ask(provider.Request{Thread: "session/other"}); strings.Contains(f.args(), "resume") {
		t.Errorf("another role got the thread:%s", f.args())
	}
}

func TestOnlyAStaleThreadIsGivenUp(t *testing.T) {
	f := resumable(t, `echo 'Error: no rollout found for thread id t-1' >&2; exit 1`)
	if reply, failure := f.ask(role); failure != nil || f.calls() != 3 || !strings.Contains(reply.Notes[0], "was gone") {
		t.Errorf("%+v, %v after %d calls", reply, failure, f.calls())
	}
	for _, message := range []string{"status 429: thread not found in cache", "Not logged in: session expired", "it broke"} {
		f := resumable(t, `echo '{"type":"turn.failed","error":{"message":"`+message+`"}}'; exit 1`)
		if _, failure := f.ask(role); failure == nil || f.calls() != 2 || f.loadThread(role).ID != "t-1" {
			t.Errorf("%s: %v after %d calls, with thread %q", message, failure, f.calls(), f.loadThread(role).ID)
		}
	}
}

func TestAnotherThreadThanAskedIsKeptAndTold(t *testing.T) {
	f := resumable(t, strings.Replace(codexAnswer, "t-1", "t-2", 1))
	if reply, _ := f.ask(role); len(reply.Notes) != 1 || f.loadThread(role).ID != "t-2" {
		t.Errorf("%v, with thread %q", reply.Notes, f.loadThread(role).ID)
	}
}

func TestAResumedTurnCountsOnlyItsOwnTokens(t *testing.T) {
	f := newFake(t, "codex", `n=$(wc -l <"$FAKE/calls" | tr -d ' '); `+codexAnswer+`
echo '{"type":"turn.completed","usage":{"input_tokens":'$n'00,"output_tokens":'$n'0}}'`)
	for range 3 {
		if reply, _ := f.ask(role); reply.Usage != (provider.Usage{InputTokens: 100, OutputTokens: 10}) {
			t.Errorf("usage = %+v", reply.Usage)
		}
	}
}

func TestDamagedStateMeansAFreshThread(t *testing.T) {
	for _, state := range []string{"", "[]", `{"id":7}`, `{"id":"--oss"}`} {
		f := resumable(t, "exit 1")
		f.write(strings.TrimPrefix(f.threadPath(role), f.home)+".json", state)
		if _, failure := f.ask(role); failure != nil {
			t.Errorf("%q: %v", state, failure)
		}
	}
}

type queueWatcher struct {
	provider.Watcher
	queued chan struct{}
}

func (w queueWatcher) Queued() { close(w.queued) }

func TestOneCallAtATimeUsesAThread(t *testing.T) {
	f := newFake(t, "codex", codexAnswer)
	unlock, err := f.lockThread(t.Context(), role)
	if err != nil {
		t.Fatal(err)
	}
	waiter, watcher, done := role, queueWatcher{role.Watch(), make(chan struct{})}, make(chan *provider.Error)
	waiter.Watcher = watcher
	go func() {
		_, failure := f.ask(waiter)
		done <- failure
	}()
	if <-watcher.queued; f.calls() != 0 {
		t.Error("it started while the thread was in use")
	}
	unlock()
	if failure := <-done; failure != nil {
		t.Error(failure)
	}
}
