package pull

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/patch"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Review is a finished review, as it is to stand on its pull request.
type Review struct {
	Result  *record.Review
	Omitted []material.Omission
	// Failures has, by seat, the kind of failure that left it without an answer.
	Failures map[string]provider.Kind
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
		// The result has the last word on what it covers. A blocker in another file is a blocker still.
		if now, covered := slice.Find(r.Result.Findings, func(now record.Finding) bool { return now.ID == f.ID }); covered {
			all[i].Blocks = now.Blocks
		}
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
		if err := p.putSummary(ctx, summaryMark.body(packed, p.summary(unthreaded))); err != nil {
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
	if body := summaryMark.body(packed, p.summary(unthreaded, notes...)); body != strings.TrimSpace(p.there.summary.Body) {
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
	case posted.Head == p.State.Head && posted.blocks() == p.State.blocks():
		return "another review of this commit was posted meanwhile", nil
	default:
		return "", fault.New(fault.BadRecord, "the pull request holds another review, which this one did not know of").
			Hint("`council review %s --post` goes on from that", pr.URL)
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
