package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

type nextOptions struct {
	app.NextOptions
	batched, simulated bool
}

func nextCommand() command {
	opts := new(nextOptions)
	quorum := flags.Spec{Name: "quorum", Arg: "N", Usage: "go on with N answers, without the seats that the run was waiting for"}
	return command{
		name: "next", args: "RUN [again | recheck]", maxWords: 2, summary: "continue a run, ask its failed seats again, or check the fixes to a review",
		examples: []string{"next last", "next last --budget 2.50", "next last --quorum 2", "next last recheck"},
		flags: []flags.Spec{
			request.FormatFlag,
			request.BudgetFlag.WithDefault("the run's own").Func(func(usd string) (err error) { opts.Budget, err = request.ParseBudget(usd); return err }),
			quorum.Func(func(n string) (err error) { opts.Quorum, err = config.ParseCount(n, 1); return err }),
			flags.Bool(&opts.batched, "batched", "record that the host ran its subagents a few at a time"),
			flags.Bool(&opts.simulated, "simulated", "record that the host has no subagents, and wrote every reply itself"),
		},
		opens: unconfined,
		run:   opts.run,
	}
}

func (opts *nextOptions) run(ctx context.Context, in *invocation) error {
	switch {
	case len(in.words) == 0:
		return missingArg("the run", "next last")
	case strings.EqualFold(in.word(1), view.Recheck):
		return in.recheck(ctx)
	case len(in.words) == 2 && !strings.EqualFold(in.word(1), view.Again):
		return fault.New(fault.BadArg, "next does not take %q", text.Clip(in.word(1), 80)).Hint("write, for example: council next last")
	case opts.simulated:
		opts.Execution = record.OneContext
	case opts.batched:
		opts.Execution = record.Batched
	}
	opts.Again = len(in.words) == 2 || opts.meansAgain(ctx, in)
	return in.show(in.council.Next(ctx, in.word(0), opts.NextOptions))
}

// recheck starts the next round of a review. A host may call next without asking, so for one the new run is confined.
func (in *invocation) recheck(ctx context.Context) error {
	if err := in.allowOnlyFlags(); err != nil {
		return err
	}
	if in.byHost() {
		if err := in.open(ctx, confined); err != nil {
			return err
		}
	}
	req, err := in.council.Recheck(ctx, in.word(0))
	if err != nil {
		return err
	}
	req.Format = in.format
	return in.start(ctx, req)
}

// meansAgain reports whether a bare `next` can only be a wish to ask a run's failed seats again. A host calls it after
// its tasks whether or not the run has ended meanwhile, and --quorum asks for the opposite.
func (opts *nextOptions) meansAgain(ctx context.Context, in *invocation) bool {
	if opts.Quorum != 0 || opts.Execution != "" || in.given.Get(contractFlag.Name) != "" {
		return false
	}
	run, _ := in.council.Result(ctx, in.word(0)) // Next reports any error
	return run != nil && len(run.RetrySeats()) > 0 && !in.council.Reader().MustSayAgain(run)
}

type replyOptions struct{ model, failed string }

func replyCommand() command {
	opts := new(replyOptions)
	return command{
		name: "reply", args: "RUN TASK", maxWords: 2, summary: "store standard input as a task's reply, and continue the run",
		examples: []string{"reply last answer.host < answer.md", `reply last answer.host --failed "the model is not available"`},
		flags: []flags.Spec{
			request.FormatFlag,
			flags.String(&opts.model, "model", "ID", "record the model that really ran").WithDefault("the one that was asked for"),
			flags.String(&opts.failed, "failed", "WHY", "record that the task got no answer, and why"),
		},
		opens: unconfined,
		run:   opts.run,
	}
}

func (opts *replyOptions) run(ctx context.Context, in *invocation) error {
	if len(in.words) < 2 {
		return missingArg("the run or the task", "reply last answer.host < answer.md")
	}
	submission := record.Submission{Model: text.Line(opts.model), Failure: opts.failed}
	// With --model alone, the text may be in the task's reply file.
	if submission.Failure == "" && (submission.Model == "" || !isTerminal(in.Stdin)) {
		data, err := in.readStdin(ctx, "the reply", provider.MaxAnswerBytes)
		if err != nil {
			return err
		}
		submission.Text, _ = text.Decode(data)
	}
	return in.show(in.council.Reply(ctx, in.word(0), in.word(1), submission))
}

type resultOptions struct {
	wait, quiet, post, dryRun bool
	output                    string
}

func resultCommand() command {
	opts := new(resultOptions)
	return command{
		name: "result", args: "[RUN | WORDS | cancel RUN]", maxWords: anyWords, summary: "list or search the runs, show one, or cancel one",
		examples: []string{"result", "result last --format markdown", "result k3v7qa -o report.html", "result --wait last", "result table lock", "result cancel last"},
		flags: []flags.Spec{
			request.FormatFlag,
			flags.Bool(&opts.wait, "wait", "wait until a running run has ended"),
			flags.Bool(&opts.quiet, "quiet", "show the result without the answers", "q"),
			flags.Bool(&opts.post, "post", "publish the review of a pull request there, without asking any model again"),
			flags.Bool(&opts.dryRun, "dry-run", "with --post, show the comments and post none"),
			flags.String(&opts.output, "output", "PATH", "also write the whole report to this file; in a host, only to a new one in the project", "o"),
		},
		run: opts.run,
	}
}

func (opts *resultOptions) run(ctx context.Context, in *invocation) error {
	// Hosts may run this command without asking, so for them it is confined when it writes a file.
	allowed := unconfined
	if opts.output != "" && in.byHost() {
		allowed = confined
	}
	if err := in.open(ctx, allowed); err != nil {
		return err
	}
	verb := strings.ToLower(in.word(0))
	words := strings.Join(in.words, " ")
	lists := verb == "list" && len(in.words) == 1 || verb == "" && !opts.wait && !opts.post
	// A run among other words is a slip, and so is a flag that is about one run.
	searches := verb != "" && !lists && *opts == (resultOptions{}) && !in.council.NamesRun(ctx, words) && !slices.ContainsFunc(in.words, store.IsID)
	if lists || verb == "cancel" {
		if err := in.allowOnlyFlags(); err != nil {
			return err
		}
	}
	switch {
	case verb == "cancel" && len(in.words) == 2:
		return in.cancel(ctx, in.word(1))
	case verb != "cancel" && searches:
		found, err := in.council.Search(words)
		if err != nil {
			return err
		}
		return in.print(found)
	case verb == "cancel" || len(in.words) > 1:
		return missingArg("one run", "result cancel last")
	case lists:
		return in.print(in.council.List())
	}
	read := in.council.Result
	switch {
	case opts.dryRun && !opts.post, opts.post && (opts.wait || opts.output != ""):
		return fault.New(fault.BadArg, "--dry-run needs --post, and that goes with neither --wait nor --output").Hint("write, for example: council result last --post --dry-run")
	case opts.dryRun:
		preview, err := in.council.PreviewPost(ctx, cmp.Or(in.word(0), "last"))
		if err != nil {
			return err
		}
		return in.print(preview)
	case opts.post:
		read = in.council.Post
	case opts.wait:
		limit, _ := in.env.CommandWait() // open has checked it
		read = func(ctx context.Context, ref string) (*record.Run, error) { return in.council.Wait(ctx, ref, limit) }
	}
	run, err := read(ctx, cmp.Or(in.word(0), "last"))
	if run == nil {
		return err
	}
	run.Request.Quiet = run.Request.Quiet || opts.quiet
	if opts.output != "" {
		if err := in.council.Export(run, opts.output); err != nil {
			return err
		}
	}
	return in.show(run, err)
}

// cancel cancels a run, and says how it then stands.
func (in *invocation) cancel(ctx context.Context, ref string) error {
	run, err := in.council.Cancel(ctx, ref)
	if err != nil {
		return err
	}
	if in.format != "" {
		return in.print(in.council.Subject(run, in.format))
	}
	line := fmt.Sprintf("Run %s is already %s.", run.ID, run.Status)
	switch run.Status {
	case record.Cancelled:
		line = fmt.Sprintf("Cancelled %s. %s", run.ID, report.Participation(run))
	case record.Running:
		line = fmt.Sprintf("Run %s has been told to cancel, and has not stopped yet.", run.ID)
	}
	_, err = fmt.Fprintln(in.Stdout, text.Line(line))
	return err
}

var statsCommand = command{
	name: "stats", summary: "show how each model has done in this project's runs",
	examples: []string{"stats", "stats --format json"}, flags: formatOnly,
	opens: unconfined,
	run:   func(_ context.Context, in *invocation) error { return in.print(in.council.Stats()) },
}
