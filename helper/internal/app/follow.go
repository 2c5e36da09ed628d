package app

import (
	"context"
	"fmt"
	"slices"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/transcript"
	"claude-council/helper/internal/view"
)

// earlierRun is what a follow-up takes from the run before it. It is zero without --follow.
type earlierRun struct {
	run      *record.Run
	material material.Material
	// lookedUp is what its seats were shown on request.
	lookedUp []material.Excerpt
	history  []record.Exchange
	warnings []string
}

// followed is what a follow-up's record keeps of the earlier run, or nil.
func (e earlierRun) followed() *record.Followed {
	if e.run == nil {
		return nil
	}
	followed := &record.Followed{ID: e.run.ID}
	for _, reply := range e.history[len(e.history)-1].Replies {
		if label := (record.Label{Label: reply.Letter, Seat: reply.Seat}); !slices.Contains(followed.Labels, label) {
			followed.Labels = append(followed.Labels, label)
		}
	}
	return followed
}

// loadEarlier loads the material and the conversation of the run that --follow names, redacted and within the limits.
// ref may be "".
func (c *Council) loadEarlier(ctx context.Context, ref string, redactor *redact.Redactor) (earlierRun, error) {
	if ref == "" {
		return earlierRun{}, nil
	}
	dir, err := c.store.FindOwn(ctx, ref)
	if err != nil {
		return earlierRun{}, err
	}
	run, err := dir.Load()
	if err != nil {
		return earlierRun{}, err
	}
	input, err := dir.LoadInput()
	f, history := earlierRun{run: run, material: input.Material, lookedUp: loadLookedUp(dir, run)}, input.History
	switch {
	case run.Participation().Answered > 0:
		history = append(history, c.exchangeOf(run, input.Material))
	case len(history) == 0:
		return earlierRun{}, fault.New(fault.BadArg, "run %s has no answer to follow", run.ID).
			Hint("leave out --follow, or name another run; `council result` lists them")
	default:
		// A follow-up that failed does not end the conversation.
	}
	if err != nil {
		return earlierRun{}, err
	}
	for i, exchange := range history {
		exchange.Changes = ""
		// An older turn keeps the seats' own words only if nothing sums them up.
		if i < len(history)-1 && exchange.Result+exchange.Conclusion != "" {
			exchange.Replies, exchange.Answers = nil, nil
		}
		// The earlier run may have been made with --no-redact, and a host's words were never redacted.
		history[i] = exchange.WithTexts(func(s string) string {
			s, _ = redactor.Text(s)
			return s
		})
	}
	f.history, f.warnings = limitHistory(history)
	if history[len(history)-1].Conclusion != "" {
		f.warnings = append(f.warnings, "The seats were also shown the message in which the earlier result was presented.")
	}
	return f, nil
}

// exchangeOf reduces a run to what a follow-up is shown, with the conclusion that the host drew from it.
func (c *Council) exchangeOf(run *record.Run, shown material.Material) record.Exchange {
	p, known := registry.Find(run.Protocol)
	if !known {
		p.View = func(*record.Run) view.Outcome { return view.Outcome{} }
	}
	exchange := p.ExchangeOf(run, shown.Render())
	exchange.Conclusion = transcript.Conclusion(c.cfg, run.ID)
	return exchange
}

func loadLookedUp(dir store.Dir, run *record.Run) (excerpts []material.Excerpt) {
	for _, call := range slice.Filter(run.Calls, run.LookedAfter) {
		answers, _ := dir.LoadLookUps(call.ID) // without them, a seat can ask again
		for _, answer := range answers {
			excerpts = append(excerpts, answer.Excerpts...)
		}
	}
	return excerpts
}

// catchUp adds to a follow-up the code that the earlier seats saw, as it is now, and says what has changed since.
func (c *Council) catchUp(ctx context.Context, j *job, earlier earlierRun) {
	if earlier.run == nil {
		return
	}
	m := &j.input.Material
	since := material.Since{Root: c.cfg.Root, Redactor: c.redactor(j.run.Request.NoRedact)}
	since.HideOldLines = earlier.run.Request.NoRedact && !j.run.Request.NoRedact
	since.CompareItems(earlier.material, *m)
	excerpts := earlier.lookedUp
	if m.Review == nil { // a review chooses its background by its subject alone
		excerpts = slices.Concat(excerpts, earlier.material.Background)
	}
	if m.LookUps != nil && len(excerpts) > 0 {
		if project, err := c.newProjectReader(ctx, j).open(); err == nil { // a look-up reports the failure
			since.Refresh(ctx, project, excerpts, m, c.cfg.Limits.MaterialBytes > 0)
		}
	}
	earlier.history[len(earlier.history)-1].Changes = since.String()
}

// The limits on what a follow-up is shown of earlier runs.
const (
	maxHistoryTurns = 200
	maxHistoryBytes = 2 << 20
	maxMessageBytes = 512 << 10
)

// limitHistory shortens very long messages, and drops the oldest turns that are over the limits.
func limitHistory(history []record.Exchange) (kept []record.Exchange, warnings []string) {
	bytes, shortened := 0, 0
	for _, exchange := range slices.Backward(history) {
		cut := 0
		shorten := func(message string, limit int) string {
			if len(message) > limit {
				cut++
			}
			return material.Shorten(message, limit)
		}
		// The last turn is always kept, so its replies have to share the limit.
		for i, reply := range exchange.Replies {
			exchange.Replies[i].Text = shorten(reply.Text, min(maxMessageBytes, maxHistoryBytes/2/len(exchange.Replies)))
		}
		exchange = exchange.WithTexts(func(message string) string { return shorten(message, maxMessageBytes) })
		if bytes += exchange.Size(); len(kept) > 0 && bytes > maxHistoryBytes || len(kept) == maxHistoryTurns {
			warnings = append(warnings, fmt.Sprintf("The conversation is over its limit of %d turns or %d MB, so %s gave way.",
				maxHistoryTurns, maxHistoryBytes>>20, text.Count(len(history)-len(kept), "old turn")))
			break
		}
		kept, shortened = append(kept, exchange), shortened+cut
	}
	if shortened > 0 {
		warnings = append(warnings, fmt.Sprintf("Seats see only the start and the end of %s of great length.", text.Count(shortened, "earlier message")))
	}
	slices.Reverse(kept)
	return kept, warnings
}
