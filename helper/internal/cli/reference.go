package cli

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

//go:embed reference.md
var referenceTemplate string

func referenceCommand() command {
	return command{
		name: "reference", hidden: true, summary: "print every command, flag, setting and variable as Markdown",
		examples: []string{"reference > docs/reference.md"}, run: writeReference,
	}
}

// describedCommand is a command as the reference shows it.
type describedCommand struct {
	Name, Summary, Usage string
	Flags                []flags.Spec
	// Also names its flags that are described elsewhere on the page.
	Also string
}

func writeReference(ctx context.Context, in *invocation) error {
	page, err := template.New("").Funcs(template.FuncMap{"sentence": sentence, "spelling": spelling}).Parse(referenceTemplate)
	if err != nil {
		return err
	}
	shared := slice.Filter(request.Flags(ctx, nil, request.Ask), func(s flags.Spec) bool { return s.Group != "" && !s.Hidden })
	var described []describedCommand
	for _, c := range commands() {
		if !c.hidden {
			described = append(described, describe(ctx, c, shared))
		}
	}
	return page.Execute(in.Stdout, map[string]any{
		"Commands": described, "Shared": groupFlags(shared), "Settings": config.Keys, "Endpoint": config.EndpointKeys,
		"APIs": catalog.APIs(), "Gate": config.GateKeys(), "Variables": config.Variables(),
	})
}

// describe lists a command's own flags, and only names those that it shares.
func describe(ctx context.Context, c command, shared []flags.Spec) describedCommand {
	d := describedCommand{Name: c.name, Summary: c.summary, Usage: c.usage()}
	specs := slices.Concat(groupFlags(c.specs(ctx, nil))...)
	isIn := func(list []flags.Spec, s flags.Spec) bool {
		return slices.ContainsFunc(list, func(other flags.Spec) bool { return other.Name == s.Name && other.Usage == s.Usage })
	}
	names := func(list []flags.Spec) string {
		return strings.Join(slice.Map(list, func(s flags.Spec) string { return "`--" + s.Name + "`" }), ", ")
	}
	has := slice.Filter(shared, func(s flags.Spec) bool { return isIn(specs, s) })
	lacks := slice.Filter(shared, func(s flags.Spec) bool { return !isIn(specs, s) })
	switch {
	case c.name == "run":
		d.Also, shared = "the flags of every command that convenes a council", request.Flags(ctx, nil, "")
	case c.requestFlags == nil:
		shared = nil // no setting applies to them here
	case len(lacks) == 0:
		d.Also = "the [shared flags](#shared-flags)"
	case len(lacks) < len(has):
		d.Also = "the [shared flags](#shared-flags), but for " + names(lacks)
	default:
		d.Also = "the [shared flags](#shared-flags) " + names(has)
	}
	for _, s := range slice.Filter(specs, func(s flags.Spec) bool { return !isIn(shared, s) }) {
		if s.Group == request.CodeReviewGroup && s.Name != "mode" {
			s.Usage += "; it needs --mode code-review"
		}
		d.Flags = append(d.Flags, s)
	}
	return d
}

var flagInProse = text.Pattern(`--[a-z][a-z-]+|\S*\[:model\][^\s,]*`)

// sentence turns a usage into a sentence of Markdown.
func sentence(usage string) string {
	return strings.ToUpper(usage[:1]) + flagInProse().ReplaceAllString(usage[1:], "`${0}`") + "."
}
