package roster

import (
	"context"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/redact"
)

// Equipment is what the seats of one run share.
type Equipment struct {
	Redactor *redact.Redactor
	// Answers is nil when answers are not to be cached.
	Answers *wrap.Shelf
	// Unavailable remembers the default models that a key cannot use.
	Unavailable *wrap.Shelf
}

// Equip opens the caches for one run.
func (r *Roster) Equip(now func() time.Time, cacheAnswers bool) Equipment {
	base := r.cfg.Dirs.Cache
	if moved := r.cfg.Env.Get("COUNCIL_CACHE_DIR"); moved != "" {
		base = r.cfg.Resolve(moved)
	}
	with := Equipment{
		Redactor:    redact.New(r.cfg.Keys()),
		Unavailable: wrap.NewShelf(base, "unavailable-models", r.cfg.Limits.AvailabilityTTL, now),
	}
	if cacheAnswers {
		with.Answers = wrap.NewShelf(base, "answers", r.cfg.Limits.CacheTTL, now)
	}
	return with
}

// Connect gives the provider behind a seat. Endpoints and keys always come from
// the user's settings and never from the run, which the host can edit. A seat
// that cannot be set up fails like any other, and the rest go on.
func (r *Roster) Connect(seat record.Seat, with Equipment) provider.Provider {
	source, err := r.Source(seat.Provider)
	if err != nil {
		f := fault.From(err)
		return failing(&provider.Error{Kind: provider.Other, Message: f.Message, Help: f.Help})
	}
	if source.Missing != nil {
		return failing(source.Missing)
	}
	return source.equip(source.Client, seat, with)
}

func failing(failure *provider.Error) provider.Provider {
	return provider.Func(func(context.Context, provider.Request) (provider.Reply, error) {
		return provider.Reply{}, failure
	})
}
