package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Review is a finished review, as it is to stand on its pull request.
type Review struct {
	Result  *record.Review
	Omitted []material.Omission
	// State is what it leaves, and Continues the digest of the state that it went on from.
	State     State
	Continues string
	// Diff holds each changed file's patch, by its new path.
	Diff map[string]*patch.File
	// Clean takes secrets and this machine's paths out of a text.
	Clean func(string) string
}

// findings are those that are open, dismissed or fixed, the gravest first.
func (r Review) findings() []record.Finding {
	all := slice.Map(r.State.Memory.Findings, func(f record.Remembered) record.Finding { return f.Finding })
	all = slices.DeleteFunc(all, func(f record.Finding) bool { return f.State == "" })
	for i, f := range all {
		// The result has the last word on what blocks.
		all[i].Blocks = slices.ContainsFunc(r.Result.Findings, func(now record.Finding) bool { return now.ID == f.ID && now.Blocks })
	}
	slices.SortStableFunc(all, byGravity)
	return all
}

// Receipt says what Post did.
type Receipt struct {
	// Superseded says why nothing was posted, if a later push or review has taken this one's place.
	Superseded string
	// Digest is that of the state that the summary now holds, if it is this review's.
	Digest          string
	Opened, Replied int
	// Denied is set if threads could not be resolved or reopened.
	Denied *fault.Error
}

// poster is one call of Post.
type poster struct {
	Review
	Receipt
	forge forge.Forge
	there Conversation
}

// Post makes the pull request's comments say what a review says. It compares them with what is there, and writes only the
// difference, so it can be called again after it was cut off anywhere. The state goes first: from then on, any later run
// knows these findings by their ids, and finishes the work.
func Post(ctx context.Context, f forge.Forge, r Review) (Receipt, error) {
	threads, err := f.Threads(ctx)
	if err != nil {
		return Receipt{}, err
	}
	pr, err := f.PullRequest(ctx)
	if err != nil {
		return Receipt{}, err
	}
	p, packed := &poster{Review: r, forge: f, there: NewConversation(threads)}, r.State.encode()
	if p.Superseded, err = p.whySuperseded(pr, packed); p.Superseded != "" || err != nil {
		return p.Receipt, err
	}
	drafts, drafted, unthreaded := p.missingThreads()
	if p.there.packed != packed {
		if err := p.putSummary(ctx, summaryMark.body(packed, r.summary(unthreaded))); err != nil {
			return p.Receipt, err
		}
	}
	p.Digest = digestOf(packed)
	if len(drafts) > 0 {
		refused, err := f.Open(ctx, pr, drafts)
		if err != nil {
			return p.Receipt, err
		}
		p.Opened, unthreaded = len(drafts)-len(refused), append(unthreaded, slice.Map(refused, func(i int) string { return drafted[i] })...)
	}
	if err := p.updateThreads(ctx); err != nil {
		return p.Receipt, err
	}
	var notes []string
	if p.Denied != nil {
		notes = append(notes, "Threads could not be resolved or reopened: "+p.Denied.Help+".")
	}
	if body := summaryMark.body(packed, r.summary(unthreaded, notes...)); body != strings.TrimSpace(p.there.summary.Body) {
		// Opening threads takes a while, in which a later run may have written its summary.
		if pr, err = f.PullRequest(ctx); err == nil && pr.Head.SHA == r.State.Head {
			err = p.putSummary(ctx, body)
		}
	}
	return p.Receipt, err
}

// whySuperseded says why this review must not replace what is there, or returns "".
func (p *poster) whySuperseded(pr forge.PullRequest, packed string) (string, error) {
	posted, err := p.there.State()
	switch {
	case pr.Head.SHA != p.State.Head:
		return fmt.Sprintf("the pull request has moved on to %.10s since %s was reviewed", pr.Head.SHA, p.commit()), nil
	case err != nil, p.there.summary == nil, p.there.Digest() == p.Continues, p.there.packed == packed:
		return "", err
	case posted.Head == p.State.Head:
		return "another review of this commit was posted meanwhile", nil
	default:
		return "", fault.New(fault.BadRecord, "the pull request holds findings that this review did not know of").
			Hint("`council review %s --post` goes on from those", pr.URL)
	}
}

// missingThreads drafts a thread for each open finding that has none. drafted has their ids, and unthreaded those of the
// findings that cannot have one.
func (p *poster) missingThreads() (drafts []forge.Draft, drafted, unthreaded []string) {
	for _, f := range p.findings() {
		if _, exists := p.there.threads[f.ID]; exists || f.State != record.StateOpen {
			continue
		}
		if d, ok := p.draft(f); ok {
			drafts, drafted = append(drafts, d), append(drafted, f.ID)
		} else {
			unthreaded = append(unthreaded, f.ID)
		}
	}
	return drafts, drafted, unthreaded
}

func (p *poster) putSummary(ctx context.Context, body string) error {
	if p.there.summary == nil {
		comment, err := p.forge.Comment(ctx, body)
		comment.Body, p.there.summary = body, &comment
		return err
	}
	err := p.forge.Edit(ctx, *p.there.summary, body)
	p.there.summary.Body = body
	return err
}

// updateThreads answers, resolves and reopens the threads that earlier reviews opened.
func (p *poster) updateThreads(ctx context.Context) error {
	latest, err := p.there.Hear(ctx, p.forge, p.State, p.Clean)
	if err != nil {
		return err
	}
	for _, f := range p.findings() {
		t, exists := p.there.threads[f.ID]
		// What someone decided while the review ran is left for the next one to hear.
		if now, _ := latest.Memory.Find(f.ID); !exists || now.State != f.State {
			continue
		}
		if f.State == record.StateOpen {
			err = p.keepOpen(ctx, f, t)
		} else {
			err = p.close(ctx, f, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// close answers a thread and then resolves it. In the other order, an interrupted run would leave what looks like a dismissal.
func (p *poster) close(ctx context.Context, f record.Finding, t thread) error {
	m := fixedMark
	if f.State == record.StateDismissed {
		m = dismissedMark
	}
	// Whoever resolved a thread to dismiss it needs no answer.
	if t.said != m && (m == fixedMark || !t.Resolved) {
		if err := p.say(ctx, m, f, t); err != nil {
			return err
		}
	}
	if t.Resolved {
		return nil
	}
	return p.setResolved(ctx, t, true)
}

// keepOpen reopens a thread and then says why, for the same reason.
func (p *poster) keepOpen(ctx context.Context, f record.Finding, t thread) error {
	m := openMark
	if t.Resolved {
		if err := p.setResolved(ctx, t, false); err != nil {
			return err
		}
		if p.Denied != nil {
			m = stuckMark
		}
	}
	wasClosed := t.Resolved || t.said == fixedMark || t.said == dismissedMark || slices.Contains(p.State.Heard, t.resolutionKey())
	if !wasClosed || m == stuckMark && t.said == stuckMark {
		return nil
	}
	return p.say(ctx, m, f, t)
}

func (p *poster) say(ctx context.Context, m mark, f record.Finding, t thread) error {
	p.Replied++
	return p.forge.Reply(ctx, t.Thread, p.reply(m, f, t))
}

// setResolved notes a refusal and goes on, since many teams give a token the right to comment and no more.
func (p *poster) setResolved(ctx context.Context, t thread, resolved bool) error {
	if p.Denied != nil {
		return nil
	}
	err := p.forge.SetResolved(ctx, t.Thread, resolved)
	if errors.Is(err, forge.ErrDenied) {
		p.Denied, err = fault.From(err), nil
	}
	return err
}

// String says in a sentence what was done.
func (r Receipt) String() string {
	if r.Superseded != "" {
		return "Nothing was posted, because " + r.Superseded + "."
	}
	done := []string{"The summary there is up to date"}
	if r.Opened > 0 {
		done = append(done, text.Count(r.Opened, "new thread")+" opened")
	}
	if r.Replied > 0 {
		done = append(done, text.Count(r.Replied, "thread")+" answered")
	}
	return strings.Join(done, "; ") + "."
}
