package cli

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
)

//go:embed completion
var completionScripts embed.FS

var completionCommand = command{
	name: "completion", args: "bash|zsh|fish", maxWords: 1, summary: "print a shell's completion script",
	examples: []string{"completion bash >> ~/.bashrc", "completion zsh >> ~/.zshrc", "completion fish > ~/.config/fish/completions/council.fish"},
	run: func(_ context.Context, in *invocation) error {
		script, err := completionScripts.ReadFile("completion/council." + strings.ToLower(in.word(0)))
		if err != nil {
			return fault.New(fault.BadArg, "there is no completion for %q", in.word(0)).Hint("name bash, zsh or fish")
		}
		_, err = in.Stdout.Write(script)
		return err
	},
}

// completeCommand prints completions for the shell scripts, which so never go out of date. If it prints none, they complete file names.
func completeCommand() command {
	return command{
		name: "complete", args: "-- WORDS", maxWords: anyWords, hidden: true, summary: "print what the last word may become",
		examples: []string{"complete -- ask --form"},
		run: func(ctx context.Context, in *invocation) error {
			last := max(len(in.words)-1, 0)
			for _, candidate := range in.candidates(ctx, in.words[:last], in.word(last)) {
				if strings.HasPrefix(candidate, in.word(last)) {
					fmt.Fprintln(in.Stdout, candidate)
				}
			}
			return nil
		},
	}
}

// candidates lists what may follow the words before: commands, run ids, flags or the values of a flag.
func (in *invocation) candidates(ctx context.Context, before []string, typed string) (found []string) {
	var specs []flags.Spec
	for _, c := range commands() {
		if len(before) == 0 && !c.hidden {
			found = append(found, c.name)
		} else if len(before) > 0 && c.name == before[0] {
			specs = c.specs(ctx, nil)
			if strings.Contains(c.args, "RUN") {
				found = in.runIDs(ctx)
			} else if strings.Contains(c.args, "|") {
				found = choicesAfter(c.args, before)
			}
		}
	}
	for _, spec := range specs {
		last := before[len(before)-1]
		if spec.Arg != "" && strings.HasPrefix(last, "-") && spec.HasName(strings.TrimLeft(last, "-")) {
			return in.flagValues(ctx, spec, typed)
		}
		if strings.HasPrefix(typed, "-") && !spec.Hidden {
			found = append(found, "--"+spec.Name)
		}
	}
	return found
}

// choicesAfter lists the first group of choices in a usage such as "on | off [plans | changes]" of which none has been typed.
func choicesAfter(usage string, typed []string) []string {
	for group := range strings.FieldsSeq(strings.ReplaceAll(usage, " | ", "|")) {
		choices := strings.Split(strings.Trim(group, "[]"), "|")
		if !slices.ContainsFunc(choices, func(choice string) bool { return slices.Contains(typed, choice) }) {
			return choices
		}
	}
	return nil
}

// flagValues lists the values that a flag may take. In a comma-separated list, the last item is completed.
func (in *invocation) flagValues(ctx context.Context, spec flags.Spec, typed string) (values []string) {
	switch spec.Arg {
	case "FORMAT":
		return request.Formats
	case "RUN":
		return in.runIDs(ctx)
	case "ROLES":
		values = slice.Map(catalog.Roles(), func(role catalog.Role) string { return role.ID })
		values = slices.AppendSeq(values, maps.Keys(catalog.Presets()))
	case "SEAT", "SEATS":
		if checkup, err := in.findProviders(ctx); err == nil {
			for _, p := range checkup.Providers {
				values = append(values, p.Name)
			}
		}
	}
	for i := range values {
		values[i] = typed[:strings.LastIndexByte(typed, ',')+1] + values[i]
	}
	return values
}

func (in *invocation) runIDs(ctx context.Context) []string {
	ids := []string{"last"}
	if c, err := app.Open(ctx, app.Options{Environ: in.Environ}); err == nil {
		for _, run := range c.List().Runs {
			ids = append(ids, run.ID)
		}
	}
	return ids
}
