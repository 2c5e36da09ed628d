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
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// urfaveApp leaves the choice of a command, and all help, to urfave/cli.
func (in *invocation) urfaveApp() *urfave.App {
	root := &urfave.App{
		Name: "council", Usage: "put a question, plan or diff before models from several vendors",
		UsageText: "council COMMAND [flags] [words]", Version: plugin.Version(),
		Writer: in.Stdout, ErrWriter: in.Stderr, Action: in.overview,
		CustomAppHelpTemplate: in.boldHeadings(mainHelp),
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
		UsageText:          c.usage(),
		Description:        "council " + strings.Join(c.examples, "\n  council "),
		CustomHelpTemplate: in.boldHeadings(commandHelp),
		Action:             func(call *urfave.Context) error { return in.execute(call.Context, c, call.Args().Slice()) },
	}
	for _, group := range groupFlags(c.specs(context.Background(), nil)) {
		heading := "\n" + in.colored(in.Stdout, cmp.Or(group[0].Group, "Flags")+":", color.Bold) + "\n"
		for _, spec := range group {
			registered.Flags, heading = append(registered.Flags, listedFlag{spec, heading}), ""
		}
	}
	return registered
}

func (c command) usage() string { return strings.TrimSpace("council " + c.name + " [flags] " + c.args) }

// groupFlags divides the flags that help shows by their headings. A command's own come first.
func groupFlags(specs []flags.Spec) (groups [][]flags.Spec) {
	specs = slice.Filter(specs, func(s flags.Spec) bool { return !s.Hidden })
	for _, name := range slice.Unique(append([]string{""}, slice.Map(specs, func(s flags.Spec) string { return s.Group })...)) {
		if group := slice.Filter(specs, func(s flags.Spec) bool { return s.Group == name }); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

const mainHelp = `council: {{.Usage}}

Start here:
  council status	see which models you can ask, and how to add more
  council review	have them review what you have changed
  council ask "UUID or BIGINT keys?"	get their answers to a question
  git log -5 | council ask "Any risks?"	attach what a command prints
{{range .VisibleCategories}}{{if .Name}}
{{.Name}}:{{range .VisibleCommands}}
  {{.Name}}	{{.Usage}}{{end}}
{{end}}{{end}}
For the examples and flags of a command, write: council COMMAND --help
`

const commandHelp = `council {{.Name}}: {{.Usage}}

Examples:
  {{.Description}}

Usage:
  {{.UsageText}}
{{range .VisibleFlags}}{{if ne (index .Names 0) "help"}}{{.}}
{{end}}{{end}}`

var helpHeading = text.Pattern(`(?m)^(?:[A-Z][A-Za-z ]+|\{\{\.Name\}\}):`)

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

// listedFlag shows a flag in help, after the heading of its group if it is the first of that.
type listedFlag struct {
	flags.Spec
	heading string
}

func (f listedFlag) Apply(*flag.FlagSet) error { return nil }
func (f listedFlag) Names() []string           { return []string{f.Name} }
func (f listedFlag) IsSet() bool               { return false }
func (f listedFlag) IsVisible() bool           { return !f.Hidden }

func (f listedFlag) String() string {
	line := fmt.Sprintf("%s  %s\t%s", f.heading, spelling(f.Spec), f.Usage)
	if f.Default != "" {
		line += " (default: " + f.Default + ")"
	}
	return line
}

// spelling writes a flag with its other names and its value, as in "--file, -f PATH".
func spelling(spec flags.Spec) string {
	names := []string{"--" + spec.Name}
	for _, alias := range spec.Aliases {
		names = append(names, strings.Repeat("-", min(2, len(alias)))+alias)
	}
	return strings.TrimSpace(strings.Join(names, ", ") + " " + spec.Arg)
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
