package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/app"

	urfave "github.com/urfave/cli/v2"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// command is one subcommand. Its constructor binds its flags to the fields of an options struct, which run then reads.
type command struct {
	name, summary string
	// aliases are the names that other council tools have for it.
	aliases []string
	// group is the heading under which help lists it.
	group string
	// args shows its arguments in help, and maxWords limits their number.
	args     string
	maxWords int
	// tooMany is the next step after more words than that, if an example will not do.
	tooMany string
	// examples are command lines without the program's name.
	examples []string
	flags    []flags.Spec
	// requestFlags lists the flags that go into a request, if it starts a run. cfg is nil where they are only listed.
	requestFlags func(ctx context.Context, cfg *config.Config) []flags.Spec
	hidden       bool
	// opens has the council opened with this privilege before run is called.
	opens privilege
	run   runFunc
}

type runFunc func(ctx context.Context, in *invocation) error

const anyWords = math.MaxInt

// commands lists all commands. Help sorts their groups by name.
func commands() []command {
	return slices.Concat(
		inGroup("Convene a council", protocolCommands()...),
		inGroup("Follow up on runs", nextCommand(), replyCommand(), resultCommand(), watchCommand(), findingsCommand, dismissCommand(), statsCommand),
		inGroup("Set up", statusCommand(), modelsCommand, evalCommand(), trustCommand, gateCommand(), completionCommand, versionCommand),
		inGroup("Used by hosts and scripts", runCommand(), stageCommand, ciCommand, hookCommand(), mcpCommand, renderCommand, jobCommand(), completeCommand(), referenceCommand()))
}

// inGroup sets the heading under which help lists the commands.
func inGroup(group string, commands ...command) []command {
	for i := range commands {
		commands[i].group = group
	}
	return commands
}

func commandNames() []string {
	return slice.Map(commands(), func(c command) string { return c.name })
}

var (
	contractFlag = flags.Spec{Name: "skill-contract", Arg: "N", Hidden: true}
	helpFlag     = flags.Spec{Name: "help", Aliases: []string{"h"}, Hidden: true}
	// plainFormat is --format for the commands that print no run.
	plainFormat = flags.Spec{
		Name: request.FormatFlag.Name, Arg: request.FormatFlag.Arg, Usage: "print markdown, json or toon",
		Choices: []string{"markdown", "json", "toon"}, Default: "text for a person",
	}
	formatOnly = []flags.Spec{plainFormat}
)

// seatsFlag is --providers for a command that starts no run.
func seatsFlag(usage string) flags.Spec {
	spec := request.ProvidersFlag
	return flags.Spec{Name: spec.Name, Aliases: spec.Aliases, Arg: spec.Arg, Usage: usage, Default: "those that a run would get"}
}

// specs lists every flag that the command takes.
func (c command) specs(ctx context.Context, cfg *config.Config) (specs []flags.Spec) {
	if c.requestFlags != nil {
		specs = c.requestFlags(ctx, cfg)
	}
	return slices.Concat(specs, c.flags, []flags.Spec{contractFlag, helpFlag})
}

// execute parses a command's arguments into its options, and runs it or shows its help.
func (in *invocation) execute(ctx context.Context, c command, args []string) error {
	cfg, err := config.Locate("", in.Environ)
	if err != nil {
		return err
	}
	in.given, in.words, err = flags.Parse(c.specs(ctx, cfg), args)
	if err != nil {
		return err
	}
	format := in.given.Get(request.FormatFlag.Name)
	in.cfg, in.command, in.format = cfg, c.name, request.FormatName(format)
	switch {
	case !c.hidden && slices.Contains(in.words, ""):
		// An unset shell variable must not turn `review "$BRANCH"` into a review of something else.
		return fault.New(fault.BadArg, "%s was given an empty argument", c.name).Hint("leave it out; if it comes from a variable, check that it is set")
	case len(in.words) > c.maxWords:
		return fault.New(fault.BadArg, "%s does not take %q", c.name, text.Clip(in.words[c.maxWords], 80)).
			Hint("%s", cmp.Or(c.tooMany, "write, for example: council "+c.examples[0]))
	case in.given.Get(helpFlag.Name) == "true":
		urfave.HelpPrinter(in.Stdout, in.boldHeadings(commandHelp), in.urfaveCommand(c))
		return nil
	case format != "" && !slices.Contains(request.Formats, in.format):
		return flags.Invalid(request.FormatFlag.Name, format, errors.New("one of "+strings.Join(request.Formats, ", ")))
	}
	if err := flags.Store(c.flags, in.given); err != nil {
		return err
	}
	if c.opens != unopened {
		if err := in.open(ctx, c.opens); err != nil {
			return err
		}
	}
	return c.run(ctx, in)
}

// word returns the ith argument that is not a flag, or "".
func (in *invocation) word(i int) string {
	if i >= len(in.words) {
		return ""
	}
	return in.words[i]
}

// requestFlags are the flags that were given for the request, without those of the command itself.
func (in *invocation) requestFlags() flags.Values {
	return slices.DeleteFunc(slices.Clone(in.given), func(v flags.Value) bool { return !request.IsFlag(v.Name) && v.Name != request.AsFlag.Name })
}

// allowOnlyFlags refuses every flag but --format and the named ones. It is for a subcommand such as `result cancel`.
func (in *invocation) allowOnlyFlags(own ...string) error {
	for _, given := range in.given {
		if !slices.Contains(own, given.Name) && given.Name != request.FormatFlag.Name && given.Name != contractFlag.Name {
			return fault.New(fault.BadArg, "--%s does not apply to %s", given.Name, strings.TrimSpace(in.command+" "+in.word(0))).
				Hint("leave it out; --help shows where it belongs")
		}
	}
	return nil
}

// missingArg is the error for an argument that a command needs and did not get.
func missingArg(what, example string) error {
	return fault.New(fault.BadArg, "%s is missing", what).Hint("write, for example: council %s", example)
}

// byHost reports whether a host runs the command, as its environment or the plugin's flag shows.
func (in *invocation) byHost() bool {
	return in.env.Host() != config.Terminal || in.given.Get(contractFlag.Name) != ""
}

// privilege says how much a command's council may read and write.
type privilege int

const (
	// unopened is for the commands that need no council, or open it themselves.
	unopened privilege = iota
	// unconfined is for those that a host has to ask its user about.
	unconfined
	// confined is for those that a host may run without asking. They stay within the project and the user's settings.
	confined
)

// open sets in.council to the project's council, with this command's progress display and confirmation prompt.
func (in *invocation) open(ctx context.Context, p privilege) (err error) {
	if _, err := in.env.CommandWait(); err != nil {
		return err
	}
	options := app.Options{Environ: in.Environ, Confined: p == confined, Observe: in.observer(ctx)}
	if in.isInteractive() {
		options.Confirm = in.confirm
	}
	return in.openWith(ctx, options)
}

func (in *invocation) openWith(ctx context.Context, options app.Options) error {
	council, err := app.Open(ctx, options)
	if err == nil {
		in.council = council.WithNotices(func(notice string) { in.notify("%s", notice) })
	}
	return err
}

// commandFirst moves the command to the front, so that flags may stand before it. The command is
// the first word that is not the value of a flag. If there is none, or it is in doubt, args stay as they are.
func commandFirst(args []string) []string {
	if len(args) == 0 || !flags.IsFlag(args[0]) {
		return args
	}
	var specs []flags.Spec
	for _, c := range commands() {
		specs = append(specs, c.specs(context.Background(), nil)...)
	}
	// Of flags that share a name, the one that can take a value decides.
	slices.SortStableFunc(specs, func(a, b flags.Spec) int { return len(b.Arg) - len(a.Arg) })
	names := commandNames()
	isCommand := func(i int) bool { return i < len(args) && slices.Contains(names, args[i]) }
	for i := 0; i < len(args); i++ {
		if isCommand(i) {
			return slices.Concat(args[i:i+1], args[:i], args[i+1:])
		}
		if !flags.IsFlag(args[i]) {
			break
		}
		spec, _ := flags.Find(specs, args[i])
		wordFollows := i+1 < len(args) && !flags.IsFlag(args[i+1])
		switch {
		case spec.Arg == "" || strings.Contains(args[i], "=") || !wordFollows: // the next word is not its value
		case spec.Takes == nil || !isCommand(i+1):
			i++ // skip its value
		case isCommand(i + 2):
			return args // "--diff plan review" may name a branch or a command
		}
	}
	return args
}
