package cli

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/hook"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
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
				// bash inserts an offer as it is, and a branch's name may hold $( ).
				if strings.HasPrefix(candidate, in.word(last)) && plainOffer().MatchString(candidate) {
					fmt.Fprintln(in.Stdout, candidate)
				}
			}
			return nil
		},
	}
}

var plainOffer = text.Pattern(`^[\pL\pN_./@:,=+-]+$`)

// candidates lists what may follow the words before: commands, flags, the values of a flag, or a command's own words.
func (in *invocation) candidates(ctx context.Context, before []string, typed string) []string {
	before = commandFirst(before)
	if len(before) == 0 || len(before) == 1 && before[0] == "help" {
		return slice.Map(slice.Filter(commands(), func(c command) bool { return !c.hidden }), func(c command) string { return c.name })
	}
	c, known := slice.Find(commands(), func(c command) bool { return c.name == before[0] })
	if !known {
		return nil
	}
	specs, last := c.specs(ctx, in.cfg), before[len(before)-1]
	name, value, joined := strings.Cut(typed, "=")
	if spec, found := flags.Find(specs, name); found && joined && flags.IsFlag(name) {
		return withPrefix(name+"=", in.flagValues(ctx, spec, value))
	}
	if strings.HasPrefix(typed, "-") {
		listed := slice.Map(slices.Concat(groupFlags(specs)...), func(s flags.Spec) string { return "--" + s.Name })
		return append(listed, "--"+helpFlag.Name)
	}
	if spec, found := flags.Find(specs, last); found && spec.Arg != "" && flags.IsFlag(last) && !strings.Contains(last, "=") {
		return in.flagValues(ctx, spec, typed)
	}
	given, words, _ := flags.Parse(specs, before[1:])
	return in.nextWords(ctx, c, words, given)
}

// nextWords lists what may follow the words that a command has so far.
func (in *invocation) nextWords(ctx context.Context, c command, words []string, given flags.Values) []string {
	switch line := strings.Join(append([]string{c.name}, words...), " "); {
	case line == "result":
		return append(in.runIDs(ctx), "cancel")
	case slices.Contains([]string{"next", "reply", "watch", "result cancel", "debate turn", "debate stop", "debate abort"}, line):
		return in.runIDs(ctx)
	case c.name == "next" && len(words) == 1:
		return []string{view.Again, view.Recheck}
	case line == "debate":
		return []string{"turn", "stop", "abort"}
	case line == "dismiss" && given.Get("undo") == "true":
		return in.findingIDs(ctx, record.StateDismissed)
	case line == "dismiss":
		return in.findingIDs(ctx, record.StateOpen)
	case line == "gate":
		return []string{"on", "off", "status"}
	case line == "gate on", line == "gate off":
		return []string{"plans", "changes"}
	case line == "hook":
		return hook.Events
	case line == "completion":
		return []string{"bash", "zsh", "fish"}
	default:
		return nil
	}
}

// flagValues lists the values that a flag may take. In a comma-separated list, the last item is completed.
func (in *invocation) flagValues(ctx context.Context, spec flags.Spec, typed string) (values []string) {
	switch {
	case spec.Arg == "RUN":
		return in.runIDs(ctx)
	case spec.Name == "base" && in.cfg.Repo != nil:
		return in.cfg.Repo.Branches(ctx)
	case spec.Name == "domain":
		return slice.Map(catalog.Domains(), func(d catalog.Domain) string { return d.Name })
	case spec.Arg == "ROLES":
		values = slice.Map(catalog.Roles(), func(role catalog.Role) string { return role.ID })
		values = slices.AppendSeq(values, maps.Keys(catalog.Presets()))
		if in.cfg.Load(ctx) == nil {
			values = slices.AppendSeq(values, maps.Keys(in.cfg.CustomRoles()))
		}
	case spec.Arg == "SEAT", spec.Arg == "SEATS":
		if checkup, err := in.findProviders(ctx); err == nil {
			values = slice.Map(checkup.Providers, func(p roster.Status) string { return p.Name })
		}
		if spec.Arg == "SEATS" && in.cfg.Load(ctx) == nil {
			values = slices.AppendSeq(values, maps.Keys(in.cfg.Rosters()))
		}
	default:
		return spec.Choices
	}
	return withPrefix(typed[:strings.LastIndexByte(typed, ',')+1], values)
}

func withPrefix(prefix string, values []string) []string {
	return slice.Map(values, func(value string) string { return prefix + value })
}

// runIDs lists each run by its id, and by the end of it once something has been typed.
func (in *invocation) runIDs(ctx context.Context) []string {
	ids := []string{store.Last}
	if in.open(ctx, unconfined) != nil {
		return ids
	}
	for _, run := range in.council.List().Runs {
		if ids = append(ids, run.ID); in.word(len(in.words)-1) != "" {
			ids = append(ids, record.ShortID(run.ID))
		}
	}
	return ids
}

func (in *invocation) findingIDs(ctx context.Context, state record.State) (ids []string) {
	if in.open(ctx, unconfined) != nil {
		return nil
	}
	found, _ := in.council.Findings(ctx) // completion has nowhere to show an error
	for _, f := range found.Findings {
		if f.State == state {
			ids = append(ids, f.ID)
		}
	}
	return ids
}
