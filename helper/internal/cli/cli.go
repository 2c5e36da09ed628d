// Package cli is the command line: it parses, calls the council, prints, and chooses the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/fatih/color"

	plugin "claude-council"
	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/live"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// Process is what the helper was started with.
type Process struct {
	// Args are the arguments after the program's name.
	Args           []string
	Environ        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// invocation is the state of one command line while it runs.
type invocation struct {
	Process
	env     config.Env
	command string
	// caller is the id of the process that ran the command line.
	caller int
	// cfg locates the project; its settings files are not loaded. council is nil until open is called.
	cfg     *config.Config
	council *app.Council
	// given holds the parsed flags, and words the other arguments. format is a valid --format, or "".
	given  flags.Values
	words  []string
	format string
	// exit, if not zero, overrides the code that the command's error would give.
	exit int
	// reported is the run whose report this command has written or shown.
	reported *record.Run
	// terminal caches what screen returns.
	terminal *live.Screen
	display  progressView
	// handOff is set in the child process of a command that a host waits for.
	handOff *handOff
}

// Main runs a command line, and returns its exit code.
func Main(p Process) int {
	ctx, stop := untilSignal()
	defer stop()
	env := config.NewEnv(p.Environ)
	p.Stdout, p.Stderr = guardOutput(p.Stdout, env), guardOutput(p.Stderr, env)
	in := &invocation{Process: p, env: env, caller: os.Getppid()}
	code, done := in.splitProcess(ctx)
	if done {
		return code
	}
	err := in.dispatch(ctx)
	code = in.exitCode(ctx, err)
	if err != nil {
		in.printError(ctx, err)
		in.printTOONError(err)
	}
	if run := in.reported; run != nil {
		seats := run.Participation()
		done := fmt.Sprintf("COUNCIL_DONE ok=%d total=%d elapsed=%.1fs exit=%d version=%s", seats.Whole, seats.Seats, run.Seconds, code, plugin.Version())
		// The line is for scripts. To a person it looks like an error.
		if env.Host() != config.Terminal || env.Get("CI") != "" || !isTerminal(p.Stdout) || !isTerminal(p.Stderr) {
			fmt.Fprintln(p.Stderr, done)
		}
		if run.Protocol == request.Panel && !run.Request.Composed {
			fmt.Fprintln(p.Stderr, "[codex-council] CODEX_"+done) // what users of that tool wait for
		}
	}
	return code
}

// dispatch runs the command that the arguments name, and turns a panic into an error.
func (in *invocation) dispatch(ctx context.Context) (err error) {
	// Go exits 2 on a panic, which a host reads as "block".
	defer func() {
		if crash := recover(); crash != nil {
			fmt.Fprintf(in.Stderr, "%s", debug.Stack())
			err = fmt.Errorf("the helper crashed: %v", crash)
		}
	}()
	defer in.display.stop()
	if err := checkContract(in.Args); err != nil {
		return err
	}
	return in.urfaveApp().RunContext(ctx, append([]string{"council"}, commandFirst(in.Args)...))
}

// checkContract refuses a call from the Markdown of another plugin version. It runs
// before parsing, since that Markdown may pass flags that this helper does not know.
func checkContract(args []string) error {
	for _, contract := range flags.Peek(args, contractFlag.Name) {
		if contract != plugin.Contract {
			return fault.New(fault.Contract, "the plugin's Markdown speaks contract %q, and helper %s speaks %s", contract, plugin.Version(), plugin.Contract).
				Hint("update or reinstall the plugin, unset COUNCIL_BIN if it is set, and restart the host")
		}
	}
	return nil
}

// signalled is the cause of a context that a signal has ended.
type signalled struct{ syscall.Signal }

func (s signalled) Error() string { return "got the signal " + s.String() }

// untilSignal returns a context that the first signal cancels. A second signal ends the process.
func untilSignal() (context.Context, func()) {
	// Without a listener, a closed stdout or stderr would end the process and cost the answers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		select {
		case s := <-signals:
			number, _ := s.(syscall.Signal)
			cancel(signalled{number})
		case <-ctx.Done():
		}
		signal.Stop(signals)
	}()
	return ctx, func() { cancel(nil) }
}

// The exit codes. A signal gives 128 plus its number, and a review's gate flags have codes of their own.
const (
	exitOK       = 0
	exitNoResult = 1
	exitUsage    = 2
)

// exitCode chooses the process's exit code from the command's error.
func (in *invocation) exitCode(ctx context.Context, err error) int {
	stopped, bySignal := errors.AsType[signalled](context.Cause(ctx))
	switch {
	case err != nil && isHook(in.Args):
		return exitOK
	case err != nil && bySignal:
		return 128 + int(stopped.Signal)
	case err != nil && fault.From(err).Code.IsUsage():
		return exitUsage
	case in.exit != exitOK:
		return in.exit
	case err != nil:
		return exitNoResult
	default:
		return exitOK
	}
}

func (in *invocation) printError(ctx context.Context, err error) {
	f := fault.From(err)
	if f.Code == fault.Internal && ctx.Err() != nil {
		f = fault.New(fault.Interrupted, "%w", context.Cause(ctx)).Hint("run the command again")
	}
	fmt.Fprintf(in.Stderr, "%s %s: %s\n", in.colored(in.Stderr, "error:", color.FgRed, color.Bold), f.Code, text.Line(f.Message))
	fmt.Fprintln(in.Stderr, in.colored(in.Stderr, "help: "+in.forReader(text.Line(f.Help)), color.FgCyan))
}
