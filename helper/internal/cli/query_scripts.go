package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/text"
)

// This file serves scripts/query-council.sh and scripts/format-output.sh, which keep
// the interface of the shell tool that this one replaces. See docs/migrating.md.

type rosterListOptions struct{ listDefault, listAvailable bool }

// withRosterLists adds to ask the two flags with which query-council.sh prints the roster.
func withRosterLists(ask command) command {
	start, opts := ask.run, new(rosterListOptions)
	ask.flags = []flags.Spec{
		flags.Bool(&opts.listDefault, "list-default", "print the seats that would answer, and ask nobody"),
		flags.Bool(&opts.listAvailable, "list-available", "print those seats, and who is left out and why"),
	}
	ask.run = func(ctx context.Context, in *invocation) error {
		if !opts.listDefault && !opts.listAvailable {
			return start(ctx, in)
		}
		checkup, err := in.checkProviders(ctx, app.NoProbe)
		if err != nil {
			return err
		}
		list := strings.Join(checkup.Seated(), " ") + "\n"
		if opts.listAvailable {
			list = "Default: " + list + "Left out:\n"
			for _, p := range checkup.Providers {
				if !p.Seated {
					list += fmt.Sprintf("  %s: %s\n", p.Name, text.Line(p.LeftOut))
				}
			}
		}
		_, err = io.WriteString(in.Stdout, list)
		return err
	}
	return ask
}

// renderCommand is what format-output.sh calls.
var renderCommand = command{
	name: "render", args: "[FILE | JSON]", maxWords: 1, hidden: true,
	summary: "turn the JSON of --format rounds into Markdown", examples: []string{"render < answers.json"},
	run: func(ctx context.Context, in *invocation) (err error) {
		data := []byte(in.word(0))
		switch source := strings.TrimSpace(in.word(0)); {
		case source == "" || source == "-":
			data, err = in.readStdin(ctx, "the JSON", app.MaxInputBytes)
		case !strings.HasPrefix(source, "{"):
			data, err = in.readRoundsFile(source)
		}
		if err != nil {
			return err
		}
		content, _ := text.Decode(data)
		transcript, err := report.Transcript(content)
		if err == nil {
			_, err = io.WriteString(in.Stdout, transcript)
		}
		return err
	},
}

func (in *invocation) readRoundsFile(path string) ([]byte, error) {
	data, err := sizelimit.ReadFile(in.cfg.Resolve(path), app.MaxInputBytes)
	if errors.As(err, new(*sizelimit.TooLargeError)) {
		return nil, fault.New(fault.TooLarge, "%s: %w", path, err).Hint("give what query-council.sh prints")
	}
	if err != nil {
		return nil, fault.New(fault.BadArg, "%w", err).Hint("give a file, the JSON itself, or pipe it in")
	}
	return data, nil
}
