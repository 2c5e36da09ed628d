package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/ci"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// ciFlagsVariable holds a job's flags as one text, which is all that an action's input or a pipeline's variable can be.
const ciFlagsVariable = "COUNCIL_FLAGS"

var ciCommand = command{
	name: "ci", args: "[NUMBER]", maxWords: 1,
	summary:  "review the pull request of a GitHub or GitLab job, post the result, and write the job's reports",
	examples: []string{"ci", "ci 42"},
	run:      runCI,
}

// runCI publishes a result however the review ends, and fails if there was none.
func runCI(ctx context.Context, in *invocation) error {
	dir, err := os.MkdirTemp(in.env.Get("RUNNER_TEMP"), "council-ci-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var run *record.Run
	job, err := ci.Prepare(ctx, dir, in.Environ, in.word(0))
	if err == nil {
		run, err = in.reviewForCI(ctx, dir, job.Target.URL())
	}
	onGitHub := in.env.Get("GITHUB_ACTIONS") != ""
	// Annotations would only repeat the threads, if those were posted.
	if onGitHub && run != nil && (err != nil || !run.Request.Post) {
		in.format = cmp.Or(in.format, "github")
	}
	err = in.show(run, err)
	if ci.OutcomeOf(run) == ci.Unreviewed {
		in.exit = record.ExitUnconfirmed
		if err != nil {
			err = job.WhyUnreviewed(ctx, run, err)
		}
	}
	var failure *fault.Error
	if err != nil {
		failure = fault.From(err)
		// A stored run ends with its runner, so advice to go on from it is of no use.
		failure.Help, _, _ = strings.Cut(failure.Help, "; `council result ")
	}
	if onGitHub && failure != nil {
		report.WriteGitHubError(in.Stdout, failure)
	}
	return cmp.Or(err, ci.Publish(in.cfg, run, failure))
}

// reviewForCI reviews a pull request from the repository in dir. Unless flags say otherwise, it posts, and a blocker fails it.
func (in *invocation) reviewForCI(ctx context.Context, dir, pullURL string) (*record.Run, error) {
	specs := request.Flags(ctx, in.cfg, request.Review)
	given, rest, _, err := flags.Leading(specs, in.env.Get(ciFlagsVariable))
	if err != nil {
		return nil, err
	}
	if rest != "" {
		return nil, fault.New(fault.BadArg, "the job's flags have %q, which is no flag of a review", text.Clip(rest, 80)).Hint("`council review --help` lists them")
	}
	if err := in.openWith(ctx, app.Options{Dir: dir, Environ: in.Environ, TrustBase: true, Observe: in.observer(ctx)}); err != nil {
		return nil, err
	}
	defaults := flags.Values{{Name: "post", Text: "true"}, {Name: "fail-on-block", Text: "true"}}
	req, err := in.council.NewRequest(request.Review, pullURL, slices.Concat(defaults, given)...)
	if err != nil {
		return nil, err
	}
	if req.DryRun || req.Async {
		return nil, fault.New(fault.BadArg, "with --dry-run or --async the job would end without a review").Hint("leave it out; --post=false reviews and posts nothing")
	}
	if req.Output != "" {
		req.Output = in.cfg.Resolve(req.Output) // dir is about to be removed
	}
	in.format = req.Format
	return in.council.Start(ctx, req)
}
