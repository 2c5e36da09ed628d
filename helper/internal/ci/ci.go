// Package ci is what a job of GitHub Actions or GitLab CI needs around the review of its pull request:
// a repository to work in, and the files from which the runner takes the result.
package ci

import (
	"context"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/record"
)

// Job is the review of one pull request. It works in an empty repository of its own. So it needs
// no checkout, and reads no setting, hook or filter that the pull request has put into one.
type Job struct {
	Target forge.Target
	forge  forge.Forge
	event  string
}

// Prepare finds the pull request that pull names, or with "" the one that the runner's variables do, and makes the repository in dir.
func Prepare(ctx context.Context, dir string, environ []string, pull string) (job Job, err error) {
	if err := git.Init(ctx, dir, environ); err != nil {
		return job, err
	}
	cfg, err := config.Locate(dir, environ)
	if err != nil {
		return job, err
	}
	job.event = cfg.Env.Get("GITHUB_EVENT_NAME")
	if job.forge, job.Target, err = forge.Find(ctx, cfg, pull, nil); err != nil {
		return job, err
	}
	_, _, err = cfg.Repo.Exec(ctx, "", "remote", "add", "origin", job.Target.CloneURL())
	// GitLab's runner names its server's authority only to the checkout that it makes itself.
	if authority := cfg.Env.Get("CI_SERVER_TLS_CA_FILE"); err == nil && authority != "" {
		_, _, err = cfg.Repo.Exec(ctx, "", "config", "http."+job.Target.Origin+".sslCAInfo", authority)
	}
	return job, err
}

// WhyUnreviewed rewords the error of a review that no judge took part in, where a lack of secrets is the likely cause. run may be nil.
func (j Job) WhyUnreviewed(ctx context.Context, run *record.Run, err error) error {
	cause := fault.From(err)
	if run != nil && run.Error != nil {
		cause = run.Error // err may only say that this could not be posted
	}
	if cause.Code != fault.NoProviders && cause.Code != fault.NoQuorum {
		return err
	}
	// Under pull_request_target a fork's job does have the secrets.
	if pr, _ := j.forge.PullRequest(ctx); pr.Fork && j.event != "pull_request_target" {
		return fault.New(cause.Code, "the change comes from a fork, whose jobs get no secrets, and was not reviewed: %w", cause).
			Hint("someone with a key can run `council review %d --post` in a clone", j.Target.Number)
	}
	if cause.Code == fault.NoProviders {
		return fault.New(cause.Code, "the change was not reviewed: %w", cause).
			Hint("give the job a key such as OPENAI_API_KEY. Dependabot's jobs have secrets of their own, and GitLab keeps protected variables from most branches")
	}
	return err
}
