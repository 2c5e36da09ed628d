// Demo runs the helper against a fake server with sample answers. scripts/demo builds and starts it.
package main

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/tests/fakevendor"
)

//go:embed samples
var samples embed.FS

type seat struct {
	provider, model string
	delay           time.Duration
}

var seats = []seat{
	{"openai", "gpt-sample", 300 * time.Millisecond},
	{"anthropic", "claude-sample", 900 * time.Millisecond},
	{"gemini", "gemini-sample", 600 * time.Millisecond},
}

func answer(r fakevendor.Request) fakevendor.Reply {
	name := r.Name
	switch {
	case strings.Contains(r.Prompt, "You chair this council"):
		name = "synthesis"
	case strings.Contains(r.Prompt, "# Your own answer"):
		name = "rebuttal"
	}
	sample, _ := samples.ReadFile("samples/" + name + ".md")
	text := string(sample)
	// The chair knows the answers only by their letters, which the run's seed decides.
	for _, s := range seats {
		own, _ := samples.ReadFile("samples/" + s.provider + ".md")
		if before, _, ok := strings.Cut(r.Prompt, strings.TrimSpace(string(own))); ok && strings.Contains(before, "## Response ") {
			label := before[strings.LastIndex(before, "## Response ")+len("## "):][:len("Response A")]
			text = strings.ReplaceAll(text, "{"+s.provider+"}", label)
		}
	}
	at := slices.IndexFunc(seats, func(s seat) bool { return s.provider == r.Name })
	return fakevendor.Reply{Text: text, Delay: seats[at].delay, Pace: 50 * time.Millisecond}
}

func main() {
	work, flags := os.Args[1], os.Args[2:]
	server := fakevendor.Start(answer)
	cmd := exec.Command(filepath.Join(work, "council"), slices.Concat([]string{"ask"}, flags, []string{"UUID or BIGINT keys?"})...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = work, os.Stdin, os.Stdout, os.Stderr
	// Nothing of the user's but the look of the terminal, so that no real provider can be found.
	cmd.Env = []string{"HOME=" + work}
	for _, name := range []string{"TERM", "COLORTERM", "COLORFGBG", "NO_COLOR", "COUNCIL_THEME", "COUNCIL_NO_TTY_QUERY"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	for _, s := range seats {
		prefix := strings.ToUpper(s.provider)
		cmd.Env = append(cmd.Env, prefix+"_BASE_URL="+server.URL(s.provider), prefix+"_API_KEY=sample", prefix+"_MODEL="+s.model)
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the helper

	fmt.Fprintln(os.Stderr, "demo: these are sample answers from a fake server on this machine; no model is asked, and the run is deleted afterwards")
	err := cmd.Run()
	server.Close()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}
