package cli

import (
	"context"
	"fmt"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/hook"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

var findingsCommand = command{
	name: "findings", summary: "list this branch's open, dismissed and fixed findings",
	examples: []string{"findings", "findings --format json"}, flags: formatOnly,
	opens: unconfined, tooMany: "`council findings` lists those of the checked-out branch, and `council review NUMBER` those of a pull request",
	run: func(ctx context.Context, in *invocation) error {
		findings, err := in.council.Findings(ctx)
		if err != nil {
			return err
		}
		return in.print(findings)
	},
}

const dismissExample = `dismiss 3f9a1c "the caller checks for an empty cart"`

type dismissOptions struct{ undo bool }

func dismissCommand() command {
	opts := new(dismissOptions)
	return command{
		name: "dismiss", args: "ID REASON", maxWords: anyWords, summary: "keep a finding from blocking until its code changes; for the user, not for an agent",
		examples: []string{dismissExample, "dismiss --undo 3f9a1c"},
		flags:    []flags.Spec{plainFormat, flags.Bool(&opts.undo, "undo", "open a dismissed finding again")},
		opens:    unconfined,
		run:      printShort(opts.run),
	}
}

func (opts *dismissOptions) run(ctx context.Context, in *invocation) (shortOutput, error) {
	if len(in.words) == 0 {
		return shortOutput{}, fault.New(fault.BadArg, "the finding's id is missing").Hint("`council findings` lists the ids; then write, for example: council %s", dismissExample)
	}
	id, reason := in.word(0), strings.TrimSpace(strings.Join(in.words[1:], " "))
	switch {
	case opts.undo && reason != "":
		return shortOutput{}, fault.New(fault.BadArg, "--undo takes one id, and no reason").Hint("write, for example: council dismiss --undo 3f9a1c")
	case opts.undo:
		f, err := in.council.Undismiss(ctx, id)
		return shortOutput{f, fmt.Sprintf("Open again: %s\n", findingSummary(f))}, err
	case strings.EqualFold(id, "undo"):
		return shortOutput{}, fault.New(fault.BadArg, "undo is a flag").Hint("write: council dismiss --undo ID")
	case reason == "":
		return shortOutput{}, missingArg("the reason", dismissExample)
	}
	if err := hook.CheckMayDismiss(in.cfg); err != nil {
		return shortOutput{}, err
	}
	if err := in.checkOneFinding(ctx); err != nil {
		return shortOutput{}, err
	}
	f, err := in.council.Dismiss(ctx, id, reason)
	return shortOutput{f, fmt.Sprintf("Dismissed: %s\nThat lasts until %s.\nTo undo it: `council dismiss --undo %s`\n", findingSummary(f), dismissalEnd(f), f.ID)}, err
}

// dismissalEnd says what opens a dismissed finding again.
func dismissalEnd(f record.Finding) string {
	switch {
	case f.Line > 0:
		return "you edit its lines, the three above or an enclosing heading, or move it out of its block"
	case f.Path != "":
		return "you edit its file"
	default:
		return "you edit the change"
	}
}

// findingSummary is a finding's id, place and title, on one line.
func findingSummary(f record.Finding) string {
	return text.Line(f.ID + " " + f.Where() + " " + f.Title)
}
