package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
)

type evalOptions struct{ cases string }

func evalCommand() command {
	opts := new(evalOptions)
	return command{
		name: "eval", summary: "review this repository's past regressions, to see which seats are worth their cost",
		examples:     []string{"eval --dry-run", "eval --cases 60 --budget 30 --providers openai,gemini,anthropic --output eval.html"},
		flags:        []flags.Spec{flags.String(&opts.cases, "cases", "N", "take only the first N cases, of which a third are quiet changes")},
		requestFlags: evalFlags,
		opens:        unconfined,
		run:          opts.run,
	}
}

var evalFormats = []string{"brief", "markdown", "json", "toon", "html"}

// evalFlags are the flags of a review that an eval takes, some with a meaning of their own.
func evalFlags(ctx context.Context, cfg *config.Config) []flags.Spec {
	usage := map[string]string{
		"providers": "", "exclude": "", "output": "",
		"chair":   "have this seat grade the findings",
		"budget":  "spend no more than this on the whole eval, with what this project's evals have already cost",
		"dry-run": "list the cases and the likely cost, and call nobody",
		"format":  "print brief, markdown, json, toon or html",
	}
	var specs []flags.Spec
	for _, spec := range request.Flags(ctx, cfg, request.Review) {
		if own, taken := usage[spec.Name]; taken {
			spec.Usage = cmp.Or(own, spec.Usage)
			switch spec.Name {
			case "chair":
				spec.Default = "the strongest seat"
			case "format":
				spec.Choices = evalFormats
			}
			specs = append(specs, spec)
		}
	}
	return specs
}

func (opts *evalOptions) run(ctx context.Context, in *invocation) (err error) {
	options := app.EvalOptions{Progress: func(line string) { in.notify("%s", line) }}
	if opts.cases != "" {
		if options.Cases, err = config.ParseCount(opts.cases, 1); err != nil {
			return flags.Invalid("cases", opts.cases, errors.New("a whole number from 1"))
		}
	}
	if in.format != "" && !slices.Contains(evalFormats, in.format) {
		return flags.Invalid(request.FormatFlag.Name, in.format, errors.New("one of brief, markdown, json, toon, html"))
	}
	req, err := in.council.NewRequest(request.Review, "", in.requestFlags()...)
	if err != nil {
		return err
	}
	if slices.Contains(evalFormats, req.Format) {
		in.format = req.Format // which may also come from a setting
	}
	result, err := in.council.Eval(ctx, req, options)
	if result == nil {
		return err
	}
	printErr := in.print(report.Eval{Result: result})
	if req.Output != "" {
		printErr = errors.Join(printErr, in.council.ExportEval(result, req.Output))
	}
	return cmp.Or(err, printErr)
}
