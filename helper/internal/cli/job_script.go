package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// exitJobRunning is how run-council.sh says that a job has no result yet.
const exitJobRunning = 2

type jobOptions struct {
	list           bool
	result, cancel string
}

// jobCommand is what scripts/run-council.sh calls. It keeps the interface of that script in the tool that this one replaces.
func jobCommand() command {
	opts := new(jobOptions)
	return command{
		name: "job", args: "QUESTION", maxWords: anyWords, hidden: true,
		summary: "ask, and print the path of the report", examples: []string{`job --async "UUID or BIGINT keys?"`, "job --jobs"},
		requestFlags: func(ctx context.Context, cfg *config.Config) []flags.Spec {
			return request.Flags(ctx, cfg, request.Ask)
		},
		flags: []flags.Spec{
			flags.Bool(&opts.list, "jobs", "list the runs"),
			flags.String(&opts.result, "result", "RUN", "print the path of a run's report"),
			flags.String(&opts.cancel, "cancel", "RUN", "cancel a run"),
		},
		opens: unconfined,
		run:   opts.run,
	}
}

func (opts *jobOptions) run(ctx context.Context, in *invocation) error {
	switch {
	case opts.list:
		for _, run := range in.council.List().Runs {
			fmt.Fprintf(in.Stdout, "%s\t%s\t%s\n", run.ID, text.Line(string(run.Status)), run.StartedAt.UTC().Format(time.RFC3339))
		}
		return nil
	case opts.cancel != "":
		return in.cancel(ctx, opts.cancel)
	case opts.result != "":
		return in.printReportPath(in.council.Result(ctx, opts.result))
	}
	req, err := in.council.NewRequest(request.Ask, strings.Join(in.words, " "), in.requestFlags()...)
	if err != nil {
		return err
	}
	if req.Async || req.DryRun || req.Stdin {
		return in.startWithInput(ctx, req)
	}
	return in.printReportPath(in.council.Start(ctx, req))
}

func (in *invocation) printReportPath(run *record.Run, err error) error {
	switch {
	case err != nil:
		return err
	case run.Status == record.Running || run.Status == record.Waiting:
		in.exit = exitJobRunning
		in.notify("run %s is %s", run.ID, run.Status)
		return nil
	}
	_, err = fmt.Fprintln(in.Stdout, text.Line(filepath.Join(run.Dir, record.ReportFile)))
	return err
}
