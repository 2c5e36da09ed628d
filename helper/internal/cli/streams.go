package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/live"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()))
}

// guardOutput wraps an output stream so that a closed pipe is no error, and so that no text can act as a CI runner's command.
func guardOutput(stream io.Writer, env config.Env) io.Writer {
	switch {
	case env.MayBeLog(stream):
		return text.LogWriter{Log: quietPipe{stream}}
	case isTerminal(stream):
		return stream
	default:
		return quietPipe{stream}
	}
}

// readStdin reads up to limit bytes that were piped in. what names the input in errors.
func (in *invocation) readStdin(ctx context.Context, what string, limit int) ([]byte, error) {
	if isTerminal(in.Stdin) {
		return nil, fault.New(fault.StdinTTY, "%s should come on standard input, which is a terminal", what).Hint("pipe it in, or redirect a file with <")
	}
	return cancellable(ctx, func() ([]byte, error) {
		data, err := io.ReadAll(io.LimitReader(in.Stdin, int64(limit)+1))
		if err != nil {
			return nil, fault.New(fault.BadArg, "standard input could not be read: %w", err).Hint("pipe in %s", what)
		}
		if len(data) > limit {
			return nil, fault.New(fault.TooLarge, "%s is longer than %d MB", what, limit>>20).Hint("shorten it")
		}
		return data, nil
	})
}

// cancellable calls read, which cannot be interrupted, and stops waiting for it when ctx ends.
func cancellable[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// print writes a subject in the chosen format. With none, a terminal gets a laid-out document and a pipe the brief.
func (in *invocation) print(subject report.Subject) error {
	reader := in.council.Reader()
	if in.format != "" || !isTerminal(in.Stdout) {
		return report.Print(in.Stdout, cmp.Or(in.format, "brief"), subject, reader)
	}
	screen := in.screen()
	return live.Print(in.Stdout, subject.Document(reader), screen.Width(), screen.Settings)
}

// show prints run, unless it is nil, sets the exit code from its gate flags, and returns err.
func (in *invocation) show(run *record.Run, err error) error {
	if run == nil {
		return err
	}
	in.exit = run.GateExit(run.Request.GateFlags)
	if run.Status != record.Running {
		in.reported = run
	}
	printErr := in.print(in.council.Subject(run, in.format))
	if err == nil && printErr != nil {
		return fault.New(fault.Internal, "the result could not be printed: %w", printErr).Hint("`council result %s` shows it", run.ID)
	}
	return err
}

func (in *invocation) hasColor(stream io.Writer) bool {
	return isTerminal(stream) && in.env.Get("NO_COLOR") == "" && in.env.Get("TERM") != "dumb"
}

// colored styles s if the stream that it is for shows colours.
func (in *invocation) colored(stream io.Writer, s string, attributes ...color.Attribute) string {
	if !in.hasColor(stream) {
		return s
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(s)
}

// notify tells the user something on standard error.
func (in *invocation) notify(format string, args ...any) {
	fmt.Fprintln(in.Stderr, in.colored(in.Stderr, "council: "+in.forReader(text.Line(fmt.Sprintf(format, args...))), color.FgYellow))
}

// forReader shortens the run ids in a hint's commands, unless a host reads it.
func (in *invocation) forReader(hint string) string {
	if in.env.Host() != config.Terminal {
		return hint
	}
	return view.WithShortIDs(hint)
}

// isInteractive reports whether a person is there to answer a prompt. A terminal is not enough: a host or a CI job may have one.
func (in *invocation) isInteractive() bool {
	return in.env.Host() == config.Terminal && in.env.Get("CI") == "" && isTerminal(in.Stdin) && isTerminal(in.Stderr)
}

// confirm tells the person at the terminal why a run needs their consent, and asks for it. Anything but yes is no.
func (in *invocation) confirm(ctx context.Context, reason string) bool {
	in.notify("%s", reason)
	fmt.Fprint(in.Stderr, "Go ahead? [y/N] ")
	line, _ := cancellable(ctx, func() (string, error) { return bufio.NewReader(in.Stdin).ReadString('\n') })
	if ctx.Err() != nil {
		fmt.Fprintln(in.Stderr)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
