package roster

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
)

// Rate is what a seat's calls cost, by the user's current settings. It is zero
// for a seat that is not paid by the token, and an error where no price is known.
func (r *Roster) Rate(seat record.Seat) (catalog.Rate, error) {
	if seat.Billing != "" {
		return catalog.Rate{}, nil
	}
	price, err := r.ownPrice(seat.Provider)
	if err != nil {
		return catalog.Rate{}, err
	}
	if price == nil {
		price = listPrice(seat)
	}
	if price == nil {
		return catalog.Rate{}, fault.New(fault.BadArg, "a budget cannot be kept with the seat %s, whose model %q has no known price", seat.ID, seat.Model).
			Hint("set %s_PRICE to its dollars per million input and output tokens, such as 2/10, or leave out the seat or the budget", config.Variable(seat.Provider))
	}
	// A bad cap has been refused by now, or will fail the call.
	outputCap, _ := config.ParseCount(r.cfg.ProviderSetting(seat.Provider, "max-tokens").Text, 1)
	return catalog.Rate{Price: *price, OutputCap: cmp.Or(outputCap, r.cfg.Limits.MaxTokens)}, nil
}

// listPrice is that of the dearer of a seat's model and the one that it may fall back to.
func listPrice(seat record.Seat) *catalog.Price {
	model, _ := catalog.FindModel(seat.Model)
	entry, _ := builtInAPI(seat.Provider)
	standIn, _ := catalog.FindModel(entry.Fallback)
	if model.Price == nil || !seat.DefaultModel || standIn.Price == nil {
		return model.Price
	}
	return &catalog.Price{Input: max(model.Price.Input, standIn.Price.Input), Output: max(model.Price.Output, standIn.Price.Output)}
}

// ownPrice is the price that the user has set for a provider, or nil.
func (r *Roster) ownPrice(name string) (*catalog.Price, error) {
	setting := r.cfg.ProviderSetting(name, "price")
	if setting.Text == "" {
		return nil, nil
	}
	in, out, _ := strings.Cut(setting.Text, "/")
	input, inErr := config.ParseAmount(strings.TrimSpace(in))
	output, outErr := config.ParseAmount(strings.TrimSpace(out))
	if inErr != nil || outErr != nil {
		return nil, setting.Invalid(errors.New("dollars per million input and output tokens, such as 2/10"))
	}
	return &catalog.Price{Input: input, Cached: input, Output: output}, nil
}

// atPrice makes a price that the user has set stand in place of any other figure.
func atPrice(inner provider.Provider, price *catalog.Price) provider.Provider {
	if price == nil {
		return inner
	}
	return provider.Func(func(ctx context.Context, req provider.Request) (provider.Reply, error) {
		reply, err := inner.Ask(ctx, req)
		if usage := &reply.Usage; usage.InputTokens+usage.OutputTokens > 0 {
			usage.USD = new(price.Cost(*usage))
		}
		return reply, err
	})
}
