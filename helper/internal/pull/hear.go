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

// decision is a person's dismissal of a finding, or their undoing of one.
type decision struct {
	// key names it in State.Heard.
	key, finding string
	stance       stance
	by           forge.User
	reason       string
}

// Hear returns the state with the decisions that people with write access have made since. clean redacts their reasons.
func (c Conversation) Hear(ctx context.Context, f forge.Forge, s State, clean func(string) string) (State, error) {
	s.Memory.Findings, s.Heard = slices.Clone(s.Memory.Findings), slices.Clone(s.Heard)
	for id, t := range c.threads {
		if !t.Resolved && slices.Contains(s.Heard, t.resolutionKey()) {
			_, _ = s.Memory.Undismiss(id) // it may be open already
		}
	}
	for _, d := range c.decisions() {
		if _, err := s.Memory.Find(d.finding); err != nil || slices.Contains(s.Heard, d.key) {
			continue
		}
		if may, err := f.CanWrite(ctx, d.by); err != nil {
			return s, err
		} else if !may {
			continue
		}
		// A finding that is in no state for the decision is left as it is.
		if s.Heard = append(s.Heard, d.key); d.stance == reopens {
			_, _ = s.Memory.Undismiss(d.finding)
		} else {
			_, _ = s.Memory.Dismiss(d.finding, record.Dismissal{By: d.by.Login, Reason: text.Clip(text.Line(clean(d.reason)), 300)})
		}
	}
	return s, nil
}

// decisions lists all that anyone has decided, whether or not they may.
func (c Conversation) decisions() (all []decision) {
	findingOf := map[string]string{}
	for id, t := range c.threads {
		findingOf[t.ID] = id
	}
	for _, t := range c.all {
		id := findingOf[t.ID]
		if own := c.threads[id]; id != "" && own.isResolvedToDismiss() {
			all = append(all, decision{own.resolutionKey(), id, dismisses, t.ResolvedBy, "the thread was resolved"})
		}
		for _, comment := range t.Comments {
			if m, _ := markOf(comment); m == "" && !comment.EditedByOther && !strings.HasSuffix(comment.Author.Login, "[bot]") {
				all = append(all, decisionsIn(comment, t.ID+"/"+comment.ID, id)...)
			}
		}
	}
	return all
}

// decisionsIn reads a comment for orders that name a finding. Without any, it is about the finding of its thread, if that has one.
func decisionsIn(comment forge.Comment, key, finding string) (all []decision) {
	words := ownWords(comment.Body)
	for _, match := range order().FindAllStringSubmatch(words, -1) {
		if id := strings.ToLower(match[2]); id != "" {
			all = append(all, decision{key + "/" + id, id, stanceOfOrder(match), comment.Author, cmp.Or(match[3], "no reason was given")})
		}
	}
	if s := stanceOf(words); len(all) == 0 && finding != "" && (s == dismisses || s == reopens) {
		reason := strings.TrimSpace(order().ReplaceAllString(words, "$3"))
		all = append(all, decision{key, finding, s, comment.Author, cmp.Or(reason, "no reason was given")})
	}
	return all
}

// resolutionKey names the resolving of a thread after our last comment in it. Once we have reopened it, resolving it is a new decision.
func (t thread) resolutionKey() string {
	return fmt.Sprintf("%s/%s/resolved", t.ID, t.Comments[t.saidAt].ID)
}

// isResolvedToDismiss reports whether the thread was resolved while we held it open, and not with a word that the fault is fixed or will be.
func (t thread) isResolvedToDismiss() bool {
	last := undecided
	for _, comment := range t.Comments[t.saidAt+1:] {
		if comment.Author.Login == t.ResolvedBy.Login {
			last = cmp.Or(stanceOf(comment.Body), last)
		}
	}
	return t.Resolved && (t.said == findingMark || t.said == openMark) && last != accepts && last != reopens
}
