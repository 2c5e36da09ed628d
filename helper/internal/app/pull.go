package app

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/pull"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// pullRequest is a pull request that is about to be reviewed.
type pullRequest struct {
	forge.PullRequest
	conversation pull.Conversation
	record       record.Pull
	// from is the merge base, where its change starts.
	from string
}

// turnToPull makes req a review of the pull request that it names. It returns the council for that review, which has the
// settings of the request's base and the memory of its comments. If req names none, it returns c and nil.
func (c *Council) turnToPull(ctx context.Context, req *request.Request) (*Council, *pullRequest, error) {
	if err := (request.Subject{Config: c.cfg}).FindPull(ctx, req); err != nil || req.Pull == "" {
		return c, nil, err
	}
	f, target, err := c.findForge(ctx, req.Pull)
	if err != nil {
		return nil, nil, err
	}
	p := new(pullRequest)
	if p.PullRequest, err = f.PullRequest(ctx); err != nil {
		return nil, nil, err
	}
	p.record = record.Pull{URL: target.URL(), Base: p.Base.SHA, Head: p.Head.SHA}
	if p.from, err = c.fetch(ctx, f, target, p.record); err != nil {
		return nil, nil, err
	}
	p.record.Branch, p.record.Unpushed = c.checkoutOf(ctx, p.PullRequest)
	if c, err = c.withSettingsOf(ctx, p.Base.SHA, req); err != nil {
		return nil, nil, err
	}
	req.Pull, req.Diff, req.Range = p.record.URL, true, p.from+".."+p.Head.SHA
	threads, err := f.Threads(ctx)
	if errors.Is(err, forge.ErrDenied) && !req.Post {
		req.Warnings = append(req.Warnings, "The pull request's comments were not read, so its earlier findings and dismissals are not known: "+text.Line(err.Error()))
	} else if err != nil {
		return nil, nil, err
	}
	p.conversation = pull.NewConversation(threads)
	state, err := c.stateOf(p)
	if err == nil {
		state, err = p.conversation.Recover(ctx, f, state)
	}
	if err == nil {
		state, err = p.conversation.Hear(ctx, f, state, c.cleaner())
	}
	p.record.Continues, p.record.Heard = p.conversation.Digest(), state.Heard
	return c.WithMemory(state.Memory), p, err
}

// findForge finds a pull request of this repository by its number or address.
func (c *Council) findForge(ctx context.Context, name string) (forge.Forge, forge.Target, error) {
	if c.cfg.Repo == nil {
		return nil, forge.Target{}, fault.New(fault.NotARepo, "a pull request is reviewed in a clone of its repository, and %s is not in one", c.cfg.Dir).
			Hint("run it in a clone; one of depth 1 will do")
	}
	f, target, err := forge.Find(ctx, c.cfg, strings.TrimPrefix(name, request.PullOfEvent), c.notify)
	// Another project's code does not belong in this clone or under its settings, and a host must not choose what server is called.
	if err == nil && target.Remote == "" && (c.options.Confined || !c.cfg.Env.InCI()) {
		err = fault.New(fault.BadArg, "no remote of this clone is %s", target.CloneURL()).
			Hint("run it in a clone of that repository; in a fork, run `git remote add upstream %s`", target.CloneURL())
	}
	return f, target, err
}

// fetch gets a pull request's commits, with the forge's token or else with git's own credentials, and returns their merge base.
func (c *Council) fetch(ctx context.Context, f forge.Forge, target forge.Target, p record.Pull) (string, error) {
	sources := slice.NonEmpty(target.Remote, target.CloneURL())
	from, err := f.Authorize(*c.cfg.Repo).FetchMergeBase(ctx, sources, p.Base, p.Head)
	if err != nil {
		return c.cfg.Repo.FetchMergeBase(ctx, sources[:1], p.Base, p.Head)
	}
	return from, nil
}

// withSettingsOf returns the council with the settings files and attributes of a commit, and puts those settings in place of
// the checkout's in req. In CI the checkout is often the pull request itself, which must not choose how it is reviewed.
func (c *Council) withSettingsOf(ctx context.Context, commit string, req *request.Request) (_ *Council, err error) {
	base := *c
	if base.cfg, err = c.cfg.AtCommit(ctx, commit, c.options.TrustBase); err != nil {
		return nil, err
	}
	base.roster = roster.New(base.cfg, c.options.Providers)
	if reflect.DeepEqual(base.cfg.Projects, c.cfg.Projects) {
		return &base, nil
	}
	before, err := c.rebuild(*req)
	if err != nil {
		return nil, err
	}
	after, err := base.rebuild(*req)
	if err != nil {
		return nil, err
	}
	after.CopyChanges(before, *req)
	*req = after
	return &base, nil
}

func (c *Council) rebuild(req request.Request) (request.Request, error) {
	req, err := req.Rebuild(c.cfg)
	if err != nil {
		return req, err
	}
	return c.applyLimits(req)
}

// stateOf is the state in a pull request's summary. A review on this machine that went on from there and was not posted
// takes its place, so that nothing is paid for twice.
func (c *Council) stateOf(p *pullRequest) (pull.State, error) {
	var latest *record.Run
	for _, dir := range c.store.List() {
		run, err := dir.Load()
		if err != nil || checkPostable(run) != nil || run.Pull.URL != p.record.URL || run.Pull.Continues != p.conversation.Digest() {
			continue
		}
		if latest == nil || run.StartedAt.After(latest.StartedAt) {
			latest = run
		}
	}
	if latest != nil {
		if state, err := c.stateAfter(latest); err == nil {
			return state, nil
		}
	}
	return p.conversation.State()
}

func (c *Council) stateAfter(run *record.Run) (pull.State, error) {
	memory, err := c.MemoryAfter(run)
	return pull.State{Head: run.Pull.Head, Memory: memory, Heard: run.Pull.Heard}, err
}

// noteIn records the pull request in a job whose material is gathered. It does nothing if p is nil.
func (p *pullRequest) noteIn(j *job) {
	if p == nil {
		return
	}
	m := &j.input.Material
	j.run.Pull, m.Sources.Rules, m.Manifest.Range = &p.record, p.Base.SHA, fmt.Sprintf("%.10s..%.10s", p.from, p.Head.SHA)
}

// addPullText shows the judges what people wrote on the pull request, as part of the background.
func (c *Council) addPullText(ctx context.Context, j *job, p *pullRequest) {
	if p == nil || j.run.Request.NamedOnly || len(j.run.Seats) == 0 {
		return
	}
	project, err := c.project(ctx, j)
	if err == nil {
		err = project.AddPullText(ctx, &j.input.Material, text.Line(p.Head.Branch), func(mayShow func(string) bool, clean func(string) string) string {
			return p.conversation.Evidence(p.PullRequest, mayShow, clean)
		})
	}
	if err != nil {
		j.run.Warn("The seats do not see the pull request's description: " + text.Line(err.Error()))
	}
}

// checkPostAllowed refuses --post where the user may not have asked for it. A comment is public, and in their name.
func (c *Council) checkPostAllowed() error {
	switch {
	case c.options.Confined:
		return fault.New(fault.NotAllowed, "this command posts nothing").
			Hint("if the user asked for it, use `council review NUMBER --post`, which the host asks them to approve")
	case c.cfg.Host != config.Terminal && !c.cfg.User.AllowPost:
		return fault.New(fault.NotAllowed, "under a host, --post needs the user's own consent").
			Hint("the user can run this in a terminal, or put `allow-post: true` in %s", c.cfg.UserFile())
	default:
		return nil
	}
}
