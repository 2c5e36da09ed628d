package pull

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// decision is a person's dismissal of a finding, their undoing of one, or an objection that is neither.
type decision struct {
	// key names it in State.Heard.
	key, finding string
	stance       stance
	// by is nil for the reopening of a thread, since a forge does not say who did that.
	by     *forge.User
	reason string
	// inThread is set if it was made in the finding's own thread, and answered if we have said there since where the finding stands.
	inThread, answered bool
}

// Hear returns the state with the decisions that people with write access have made since. clean redacts their reasons.
func (c Conversation) Hear(ctx context.Context, f forge.Forge, s State, clean func(string) string) (State, error) {
	s.Memory.Findings, s.Heard = slices.Clone(s.Memory.Findings), slices.Clone(s.Heard)
	// A finding's thread and the other comments are each in order. Between the two it is not known what came last, so a reopening wins.
	type source struct {
		finding  string
		inThread bool
	}
	last := map[source]stance{}
	for _, d := range c.decisions(s) {
		found, err := s.Memory.Find(d.finding)
		if err != nil || d.stance == objects || s.hasHeard(d.key) {
			continue
		}
		if d.by != nil {
			if may, err := f.CanWrite(ctx, *d.by); err != nil {
				return s, err
			} else if !may {
				continue
			}
		}
		s.Heard, last[source{d.finding, d.inThread}] = append(s.Heard, d.key), d.stance
		// A finding that is in no state for the decision is left as it is.
		if d.stance == reopens || last[source{d.finding, !d.inThread}] == reopens {
			_, _ = s.Memory.Undismiss(d.finding)
		} else if found.Dismissal == nil || d.reason != resolvedReason {
			_, _ = s.Memory.Dismiss(d.finding, record.Dismissal{By: d.by.Login, Reason: text.Clip(text.Line(clean(d.reason)), 300)})
		}
	}
	return s, nil
}

const resolvedReason = "the thread was resolved"

// decisions lists all that anyone has decided, whether or not they may.
func (c Conversation) decisions(s State) (all []decision) {
	findingOf := map[string]string{}
	for id, t := range c.threads {
		findingOf[t.ID] = id
	}
	for _, t := range c.all {
		id := findingOf[t.ID]
		switch own := c.threads[id]; {
		case id == "":
		case own.isResolvedToDismiss():
			all = append(all, decision{key: own.resolutionKey(), finding: id, stance: dismisses, by: &t.ResolvedBy, reason: resolvedReason, inThread: true})
		case !t.Resolved && (own.said == dismissedMark || s.hasHeard(own.resolutionKey())):
			all = append(all, decision{key: own.reopeningKey(), finding: id, stance: reopens, inThread: true})
		}
		for i, comment := range t.Comments {
			if m, _ := markOf(comment); m != "" || comment.EditedByOther || strings.HasSuffix(comment.Author.Login, "[bot]") {
				continue
			}
			for _, d := range decisionsIn(comment.Body, id, s) {
				d.key, d.by, d.inThread = t.ID+"/"+comment.ID+"/"+d.finding, &comment.Author, d.finding == id
				d.reason, d.answered = cmp.Or(d.reason, "no reason was given"), d.inThread && i < c.threads[id].saidAt
				all = append(all, d)
			}
		}
	}
	return all
}

// decisionsIn reads a comment for orders that name a finding. Without any, it is about the finding of its thread, if that has one.
func decisionsIn(comment, finding string, s State) (all []decision) {
	words, opening := ownWords(comment), true
	for line := range strings.SplitSeq(words, "\n") {
		stance, id, reason := orderIn(line)
		// Only the lines that a comment opens with dismiss. Further down they may be an example.
		opening = opening && (id != "" || strings.TrimSpace(line) == "")
		_, unknown := s.Memory.Find(id)
		// A word such as "facade" has the form of an id.
		if isID := unknown == nil || strings.ContainsAny(id, "0123456789"); isID && (opening || stance == reopens) {
			all = append(all, decision{finding: id, stance: stance, reason: reason})
		}
	}
	if stance := stanceOf(words); len(all) == 0 && finding != "" && stance != undecided && stance != accepts {
		first, rest, _ := strings.Cut(words, "\n")
		all = append(all, decision{finding: finding, stance: stance, reason: strings.TrimSpace(order().ReplaceAllString(first, "$2 $3") + "\n" + rest)})
	}
	return all
}

// resolutionKey names the resolving of a thread after our last comment in it. Once we have reopened it, resolving it is a new decision.
func (t thread) resolutionKey() string {
	return fmt.Sprintf("%s/%s/resolved", t.ID, t.Comments[t.saidAt].ID)
}

// reopeningKey names the undoing of that, or of our own resolving.
func (t thread) reopeningKey() string {
	return fmt.Sprintf("%s/%s/reopened", t.ID, t.Comments[t.saidAt].ID)
}

// isResolvedToDismiss reports whether someone resolved the thread after we left it open, and not with a word that the fault is real.
func (t thread) isResolvedToDismiss() bool {
	last := undecided
	for _, comment := range t.Comments[t.saidAt+1:] {
		if m, _ := markOf(comment); m == "" && comment.Author.Login == t.ResolvedBy.Login {
			last = cmp.Or(stanceOf(comment.Body), last)
		}
	}
	leftOpen := t.said == findingMark || t.said == openMark || t.said == unresolvedMark
	return t.Resolved && t.ResolvedBy.Login != "" && leftOpen && last != accepts && last != reopens
}
