package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/fatih/color"
	urfave "github.com/urfave/cli/v2"

	plugin "claude-council"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/text"
)

// urfaveApp leaves the choice of a command, and all help, to urfave/cli.
func (in *invocation) urfaveApp() *urfave.App {
	root := &urfave.App{
		Name: "council", Usage: "put a question, plan or diff before models from several vendors",
		UsageText: "council COMMAND [flags] [words]", Version: plugin.Version(),
		Writer: in.Stdout, ErrWriter: in.Stderr, Action: in.overview,
		CustomAppHelpTemplate: in.boldHeadings(urfave.AppHelpTemplate),
		ExitErrHandler:        func(*urfave.Context, error) {},
		OnUsageError: func(_ *urfave.Context, err error, _ bool) error {
			return fault.New(fault.BadArg, "%w", err).Hint("name a command first; `council --help` lists them")
		},
		CommandNotFound: func(_ *urfave.Context, name string) {
			in.exit = exitUsage
			in.printError(context.Background(), unknownCommand(name))
		},
	}
	for _, c := range commands() {
		root.Commands = append(root.Commands, in.urfaveCommand(c))
	}
	return root
}

// urfaveCommand registers c with urfave/cli. The flags are only listed there, since its parser stops at the first word.
func (in *invocation) urfaveCommand(c command) *urfave.Command {
	registered := &urfave.Command{
		Name: c.name, Aliases: c.aliases, Category: c.group, Usage: c.summary, Hidden: c.hidden, SkipFlagParsing: true, HideHelp: true,
		UsageText:          strings.TrimSpace("council " + c.name + " [flags] " + c.args),
		Description:        "council " + strings.Join(c.examples, "\n  council "),
		CustomHelpTemplate: in.boldHeadings(commandHelp),
		Action:             func(call *urfave.Context) error { return in.execute(call.Context, c, call.Args().Slice()) },
	}
	for _, spec := range c.specs(context.Background(), nil) {
		registered.Flags = append(registered.Flags, listedFlag{spec})
	}
	return registered
}

const commandHelp = `council {{.Name}}: {{.Usage}}

Usage:
  {{.UsageText}}

Examples:
  {{.Description}}

Flags:{{range .VisibleFlags}}
  {{.}}{{end}}
`

var helpHeading = text.Pattern(`(?m)^[A-Z][A-Za-z ]+:`)

// boldHeadings styles a help template for a terminal.
func (in *invocation) boldHeadings(template string) string {
	if !in.hasColor(in.Stdout) {
		return template
	}
	return helpHeading().ReplaceAllString(template, in.colored(in.Stdout, "${0}", color.Bold))
}

// unlisted keeps a flag out of help: it is internal, or is listed already as a flag of the request.
func unlisted(spec flags.Spec) flags.Spec {
	spec.Hidden = true
	return spec
}

// listedFlag shows a flag in help.
type listedFlag struct{ flags.Spec }

func (f listedFlag) Apply(*flag.FlagSet) error { return nil }
func (f listedFlag) Names() []string           { return []string{f.Name} }
func (f listedFlag) IsSet() bool               { return false }
func (f listedFlag) IsVisible() bool           { return !f.Hidden }

func (f listedFlag) String() string {
	names := []string{"--" + f.Name}
	for _, alias := range f.Aliases {
		names = append(names, strings.Repeat("-", min(2, len(alias)))+alias)
	}
	return fmt.Sprintf("%s %s\t%s", strings.Join(names, ", "), f.Arg, f.Usage)
}

// overview answers a command line without a command: it lists the providers found, and the commands.
func (in *invocation) overview(call *urfave.Context) error {
	if call.Args().Present() {
		return unknownCommand(call.Args().First(), call.Args().Tail()...)
	}
	checkup, err := in.findProviders(call.Context)
	if err != nil {
		return err
	}
	found := cmp.Or(strings.Join(checkup.Seated(), ", "), "none; `council status` shows how to add one")
	fmt.Fprintf(in.Stdout, "Providers found: %s\n\n", found)
	return urfave.ShowAppHelp(call)
}

// plainWords need no quotes in a shell.
var plainWords = text.Pattern(`^\w[\w ./-]{0,80}$`)

func unknownCommand(name string, args ...string) error {
	unknown := fault.New(fault.BadArg, "unknown command %q", text.Clip(name, 80))
	if name == "search" || name == "find" {
		words := strings.Join(args, " ")
		if !plainWords().MatchString(words) {
			words = "WORDS"
		}
		return unknown.Hint("to search your runs, write: council result %s", words)
	}
	return unknown.Hint("to ask a question, write: council ask \"…\"; `council --help` lists the commands").
		Suggest(strings.ToLower(name), commandNames())
}
