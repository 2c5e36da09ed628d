package pull

import (
	"context"
	"html"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// earlierReview stands for the judges who raised a finding of which only the thread is left.
const earlierReview = "an earlier review"

var escapedMark = text.Pattern(`\\([[:punct:]])`)

// Recover adds the open blockers that have a thread of ours and that the state has lost, as when the summary was deleted.
// They have no anchor, so the next review puts each of them to its checkers.
func (c Conversation) Recover(ctx context.Context, f forge.Forge, s State) (State, error) {
	known := len(s.Memory.Findings)
	s.Memory.Findings, s.Heard = slices.Clone(s.Memory.Findings), slices.Clone(s.Heard)
	decisions := c.decisions(s)
	for _, id := range slices.Sorted(maps.Keys(c.threads)) {
		t := c.threads[id]
		blocker, isBlocker := t.blocker(id)
		if _, err := s.Memory.Find(id); err == nil || !isBlocker || t.said == fixedMark {
			continue
		}
		s.Memory.Findings = append(s.Memory.Findings, record.Remembered{Finding: blocker})
		// A dismissal from before we last called the finding open has ended, and must not act again.
		for _, d := range decisions {
			if d.finding == id && (t.said == openMark || t.said == stuckMark) && (d.answered || !d.inThread) {
				s.Heard = append(s.Heard, d.key)
			}
		}
	}
	if len(s.Memory.Findings) == known {
		return s, nil
	}
	// Without its lines nothing can tell how long a dismissal holds, so a dismissed blocker stays forgotten.
	heard, err := c.Hear(ctx, f, s, text.Line)
	open := slices.DeleteFunc(heard.Memory.Findings[known:], func(f record.Remembered) bool { return f.State != record.StateOpen })
	s.Memory.Findings = append(s.Memory.Findings[:known], open...)
	return s, err
}

// blocker reads a finding back from the comment that opened its thread. It reports false if that was no blocker.
func (t thread) blocker(id string) (record.Finding, bool) {
	opening, _, _ := strings.Cut(strings.TrimSpace(marker().ReplaceAllString(t.Comments[0].Body, "")), "\n")
	title, isBlocker := strings.CutPrefix(opening, "**"+blockerLabel+":** ")
	title, place := html.UnescapeString(escapedMark().ReplaceAllString(title, "$1")), record.Place{Path: t.Path, Line: t.Line}
	return record.Finding{
		ID: id, State: record.StateOpen, Title: title, Severity: record.SeverityHigh, Place: place, Standing: record.Unchecked, Blocks: true,
		Seats: []string{earlierReview}, Claims: []record.Claim{{Seat: earlierReview, Title: title, Severity: record.SeverityHigh, Place: place}},
	}, isBlocker
}
