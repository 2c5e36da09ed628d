// Demo runs the helper in the sample shop, against a fake server with its sample answers. scripts/demo builds and starts it.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"claude-council/tests/fakevendor"
	"claude-council/tests/shop"
)

var seats = map[string]struct {
	model string
	delay time.Duration
}{
	"openai":    {"gpt-sample", 300 * time.Millisecond},
	"anthropic": {"claude-sample", 900 * time.Millisecond},
	"gemini":    {"gemini-sample", 600 * time.Millisecond},
}

func answer(r fakevendor.Request) fakevendor.Reply {
	reply := shop.Model(r)
	reply.Delay, reply.Pace = seats[r.Name].delay, 50*time.Millisecond
	return reply
}

func main() {
	args := os.Args[2:]
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		args = append(append([]string{"ask"}, args...), "UUID or BIGINT keys for the orders table?")
	}
	fmt.Fprintln(os.Stderr, "demo: these are sample answers from a fake server on this machine; no model is asked, and the run is deleted afterwards")
	if err := run(os.Args[1], args); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

// run expects the helper in work.
func run(work string, args []string) error {
	project := filepath.Join(work, "shop")
	if err := shop.Write(project); err != nil {
		return err
	}
	server := fakevendor.Start(answer)
	defer server.Close()
	cmd := exec.Command("bash", append([]string{"-ec", shop.Commands() + `begin-shop; exec "$0" "$@"`, filepath.Join(work, "council")}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = project, os.Stdin, os.Stdout, os.Stderr
	// Nothing of the user's but git and the look of the terminal, so that no real provider can be found.
	cmd.Env = []string{"HOME=" + work, "PATH=" + filepath.Join(work, "bin"), "COUNCIL_PROVIDERS=" + strings.Join(shop.Seats, ",")}
	for _, name := range []string{"TERM", "COLORTERM", "COLORFGBG", "NO_COLOR", "COUNCIL_THEME", "COUNCIL_NO_TTY_QUERY"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	for name, seat := range seats {
		prefix := strings.ToUpper(name)
		cmd.Env = append(cmd.Env, prefix+"_BASE_URL="+server.URL(name), prefix+"_API_KEY=made-up-key", prefix+"_MODEL="+seat.model)
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the helper
	return cmd.Run()
}
