//go:build bench

package bench

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
	"claude-council/tests/terminal"
)

// cue makes a seat wait for its reply, so that the time from there to the screen can be taken.
type cue chan fakevendor.Reply

func (c cue) await(r fakevendor.Request) (reply fakevendor.Reply) {
	select {
	case reply = <-c:
	case <-r.Gone:
	}
	return reply
}

// show includes the time that tmux takes to draw the words, and to be asked for its screen.
func (c cue) show(p terminal.Pane, words string) (ms float64) {
	c <- fakevendor.Reply{Text: words + " ", End: fakevendor.Stall}
	return untilShown(p, words)
}

func untilShown(p terminal.Pane, pattern string) (ms float64) {
	start := time.Now()
	p.Await(pattern)
	return time.Since(start).Seconds() * 1000
}

func TestLiveFirstWords(t *testing.T) {
	for _, place := range []string{"terminal", "side pane"} {
		var delays []float64
		for range 11 {
			t.Run(place, func(t *testing.T) {
				w, first := sandbox.New(t), make(cue)
				w.Vendors(first.await, "openai")
				p := terminal.Start(t, w, 160, 40)
				if place == "terminal" {
					p.Type("council ask Why?")
				} else {
					p.Type("CLAUDECODE=1 council ask Why? >out 2>&1")
					sandbox.Eventually(func() bool { return len(p.Others()) > 0 })
					p = p.Others()[0]
				}
				p.Await("querying")
				delays = append(delays, first.show(p, "The first words"))
			})
		}
		atMost(t, "live view, "+place+": first words on screen, median of 11", median(delays), 200, "ms")
		atMost(t, "live view, "+place+": first words on screen, slowest", slices.Max(delays), 200, "ms")
	}
}

func TestLiveLongAnswer(t *testing.T) {
	const megabyte = 1 << 20
	for _, shape := range []struct{ name, opening, unit string }{
		{"Markdown", "", "## Part\n\nSome **prose**, with `code` and a [link](https://example.com).\n\n- one\n- two\n\n```go\nx := f(1)\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"},
		{"one table", "| key | note |\n|---|---|\n", "| k | " + strings.Repeat("a long note ", 10) + "|\n"},
		{"one line", "", "just words "},
		{"one code block", "```go\n", "total += price(item, \"eur\") // sum\n"},
	} {
		t.Run(shape.name, func(t *testing.T) {
			w, other := sandbox.New(t), make(cue)
			long := shape.opening + strings.Repeat(shape.unit, megabyte/len(shape.unit)) + " FINIS "
			start := make(cue)
			w.Vendors(func(r fakevendor.Request) fakevendor.Reply {
				if r.Name == "openai" {
					return start.await(r)
				}
				return other.await(r)
			}, "openai", "gemini")
			p := terminal.Start(t, w, 160, 40)
			p.Type("council ask --chair none Why?")
			p.Await("openai .*querying", "gemini .*querying")

			// Word by word, as fast as the server can send them.
			start <- fakevendor.Reply{Text: long, Pace: time.Nanosecond, End: fakevendor.Stall}
			p.Await(`~\d{4,} tok`)
			beside := other.show(p, "Meanwhile")
			// The heading's clock moves ten times a second in a view that has not stalled.
			clock, last, moved, stall := regexp.MustCompile(`answer · \S+`), "", time.Now(), time.Duration(0)
			if !sandbox.Eventually(func() bool {
				screen := p.Screen()
				if stall = max(stall, time.Since(moved)); clock.FindString(screen) != last {
					last, moved = clock.FindString(screen), time.Now()
				}
				return strings.Contains(screen, "FINIS")
			}) {
				t.Fatal("the answer's end never showed")
			}
			what := fmt.Sprintf("live view, 1 MB as %s: ", shape.name)
			atMost(t, what+"another seat's first words", beside, 200, "ms")
			atMost(t, what+"longest pause of the clock", stall.Seconds()*1000, 500, "ms")
			p.Resize(100, 40)
			atMost(t, what+"reflow", untilShown(p, `^╰─{48}╯╰`), 200, "ms")

			p.Press("C-c")
			p.Await("Report:")
			p.Type("clear; council ask -m openai Again?")
			p.Await("querying")
			start <- fakevendor.Reply{Text: long}
			record(what+"whole answer to scrollback", untilShown(p, "1 of 1 seat answered"), "ms")
		})
	}
}
