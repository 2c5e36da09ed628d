package wrap

import (
	"context"

	"claude-council/helper/internal/provider"
)

// Slots bound how many calls are made at once. The capacity is their number.
type Slots chan struct{}

// Queue makes a call wait for one of the slots. Without slots there is no limit.
func Queue(inner provider.Provider, slots Slots) provider.Provider {
	if slots == nil {
		return inner
	}
	return provider.Func(func(ctx context.Context, req provider.Request) (provider.Reply, error) {
		select {
		case slots <- struct{}{}:
		default:
			req.Watch().Queued()
			select {
			case slots <- struct{}{}:
			case <-ctx.Done():
				return provider.Reply{}, ctx.Err()
			}
		}
		defer func() { <-slots }()
		req.Watch().Active()
		return inner.Ask(ctx, req)
	})
}
