package pull

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

const howToDismiss = "If it is no problem, someone with write access can reply `dismiss` with the reason."

// updateThreads answers, resolves and reopens the threads that earlier reviews opened.
func (p *poster) updateThreads(ctx context.Context) error {
	latest, err := p.there.Hear(ctx, p.forge, p.State, p.Clean)
	if err != nil {
		return err
	}
	decisions := p.there.decisions(p.State)
	for _, f := range p.findings() {
		t, exists := p.there.threads[f.ID]
		// What someone decided while the review ran is left for the next one to hear.
		if now, _ := latest.Memory.Find(f.ID); !exists || now.State != f.State {
			continue
		}
		switch f.State {
		case record.StateOpen:
			err = p.keepOpen(ctx, f, t, reactionTo(slice.Filter(decisions, func(d decision) bool { return d.finding == f.ID && !d.answered }), latest))
		case record.StateFixed:
			err = p.closeFixed(ctx, f, t)
		case record.StateDismissed:
			err = p.closeDismissed(ctx, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// closeFixed answers a thread and then resolves it. In the other order, an interrupted run would leave what looks like a dismissal.
func (p *poster) closeFixed(ctx context.Context, f record.Finding, t thread) error {
	if t.said != fixedMark {
		why := "the code in question is gone."
		if f.Standing == record.Refuted {
			why = "a check of the new code no longer finds it."
		}
		if err := p.say(ctx, t, fixedMark, "Fixed as of "+p.commit()+": "+why); err != nil {
			return err
		}
	}
	return p.setResolved(ctx, t, true)
}

// closeDismissed resolves a thread and then answers it. In the other order, an interrupted run would leave what looks like a reopening.
func (p *poster) closeDismissed(ctx context.Context, t thread) error {
	if t.Resolved && !t.ResolvedBy.Us && p.State.hasHeard(t.resolutionKey()) {
		return nil // whoever resolved it needs no answer
	}
	if err := p.setResolved(ctx, t, true); err != nil {
		return err
	}
	m, undo := dismissedMark, "reopen this thread or reply `reopen`."
	if !t.Resolved && p.Denied != nil {
		m, undo = unresolvedMark, "reply `reopen`."
	}
	if t.said == m && !p.State.hasHeard(t.reopeningKey()) {
		return nil
	}
	return p.say(ctx, t, m, "Dismissed. It will not come up again unless this code changes. To undo that, "+undo)
}

// reaction sums up what people have made of a finding since we last said where it stands.
type reaction struct {
	dismissed, reopened bool
	// refused is set for a dismissal without write access, and unclear for a reply that may have been meant as one.
	refused, unclear bool
}

func reactionTo(decisions []decision, s State) (r reaction) {
	for _, d := range decisions {
		switch heard := s.hasHeard(d.key); {
		case d.stance == reopens:
			r.reopened = r.reopened || heard
		case !d.inThread:
		case d.stance == objects:
			r.unclear = true
		case heard:
			r.dismissed = true
		default:
			r.refused = true
		}
	}
	return r
}

// keepOpen reopens a thread and then says why. In the other order, an interrupted run would leave what looks like a dismissal.
func (p *poster) keepOpen(ctx context.Context, f record.Finding, t thread, r reaction) error {
	if err := p.setResolved(ctx, t, false); err != nil {
		return err
	}
	m := openMark
	if t.Resolved && p.Denied != nil {
		m = stuckMark
	}
	wasDismissed := r.dismissed || t.said == dismissedMark || t.said == unresolvedMark || p.State.hasHeard(t.resolutionKey())
	var why, refusal string
	if r.refused {
		refusal = "A dismissal counts only from someone with write access."
	}
	switch head := p.commit(); {
	case t.said == fixedMark:
		why = "This is back as of " + head + "."
	case wasDismissed && r.reopened:
		why = "The dismissal was taken back, so this is open again as of " + head + "."
	case wasDismissed:
		why = "The dismissal has ended, because this code changed. The finding still stands as of " + head + "."
	case t.Resolved && (m != stuckMark || t.said != stuckMark):
		why = "This still stands as of " + head + "."
	case (r.refused || r.unclear) && !t.hinted:
		m, why = hintMark, "This stays open."
		refusal = cmp.Or(refusal, "No reply here was a clear dismissal.")
	default:
		return nil
	}
	moved := ""
	if f.Path != t.Path || t.Line < f.Line || t.Line > max(f.Line, f.EndLine) {
		moved = "It is at " + p.place(f) + " now."
	}
	return p.say(ctx, t, m, slice.NonEmpty(why, moved, refusal, howToDismiss)...)
}

func (p *poster) say(ctx context.Context, t thread, m mark, sentences ...string) error {
	p.Replied++
	return p.forge.Reply(ctx, t.Thread, m.body("", strings.Join(sentences, " ")))
}

// setResolved notes a refusal and goes on, since many teams give a token the right to comment and no more.
func (p *poster) setResolved(ctx context.Context, t thread, resolved bool) error {
	if p.Denied != nil || t.Resolved == resolved {
		return nil
	}
	err := p.forge.SetResolved(ctx, t.Thread, resolved)
	if errors.Is(err, forge.ErrDenied) {
		p.Denied, err = fault.From(err), nil
	}
	return err
}
