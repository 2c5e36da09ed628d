package roster

import (
	"cmp"
	"context"
	"slices"
	"time"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
)

// Rate is what a seat's calls cost, by the user's current settings. It is zero
// for a seat that is not paid by the token, and an error where no price is known.
func (r *Roster) Rate(seat record.Seat) (catalog.Rate, error) {
	if seat.Billing != "" {
		return catalog.Rate{}, nil
	}
	price, err := r.userPrice(seat.Provider)
	if err != nil {
		return catalog.Rate{}, err
	}
	if price == nil {
		price = r.listPrice(seat)
	}
	if price == nil {
		return catalog.Rate{}, fault.New(fault.BadArg, "a budget cannot be kept with the seat %s, whose model %q has no known price", seat.ID, seat.Model).
			Hint("set %s_PRICE to its dollars per million input and output tokens, such as 2/10, or leave out the seat or the budget", config.Variable(seat.Provider))
	}
	// A bad cap has been refused by now, or will fail the call.
	outputCap, _ := parseSetting(r.cfg.ProviderSetting(seat.Provider, "max-tokens"), parseTokens)
	return catalog.Rate{Price: *price, OutputCap: cmp.Or(outputCap, r.cfg.Limits.MaxTokens), Uncapped: r.Uncapped(seat)}, nil
}

// Uncapped reports whether a seat's call can cost more than its output cap allows. A program
// takes no cap, xAI's leaves out reasoning, and Perplexity's leaves out searches and what they read.
func (r *Roster) Uncapped(seat record.Seat) bool {
	source, _ := r.Source(seat.Provider)
	client, isAPI := source.Client.(*api.Client)
	if !isAPI {
		return source.Missing == nil
	}
	maker, _ := catalog.VendorOf(seat.Model)
	uncapped := []string{"xai", "perplexity"}
	return slices.Contains(uncapped, maker) || slices.Contains(uncapped, client.Dialect)
}

// metered prices each attempt of a seat's client, and reports it to the run's budget.
func (r *Roster) metered(client provider.Provider, seat record.Seat) provider.Provider {
	if seat.Billing == record.OnThisMachine {
		return client
	}
	payer := provider.PaidByKey
	if seat.Billing != "" {
		payer = provider.PaidBySubscription
	}
	// A bad price has been refused by now.
	own, _ := r.userPrice(seat.Provider)
	return wrap.Meter(wrap.Price(wrap.Estimate(client), own, r.pricesAt(seat.Provider)), payer)
}

// listPrice is the price of a seat's model, or of its fallback model if that is higher.
// A CLI that picks its own model is assumed to pick its vendor's default.
func (r *Roster) listPrice(seat record.Seat) *catalog.Price {
	if cli, isCLI := agentcli.Find(seat.Provider); isCLI {
		if model, isAlias := r.alias(cli.FallbackAPI, seat.Model); isAlias || seat.Model == "" {
			vendorAPI, _ := catalog.FindAPI(cli.FallbackAPI)
			return r.Model(vendorAPI.Name, cmp.Or(model, vendorAPI.Model)).Price
		}
	}
	entry, _ := catalog.FindAPI(seat.Provider)
	price, other := r.Model(seat.Provider, seat.Model).Price, r.Model(seat.Provider, entry.Fallback).Price
	if price == nil || !seat.DefaultModel || other == nil {
		return price
	}
	dearer := *price
	dearer.Input, dearer.Written, dearer.Output = max(price.Input, other.Input), max(price.Written, other.Written), max(price.Output, other.Output)
	return &dearer
}

// userPrice is the price that the user has set for a provider, or nil.
func (r *Roster) userPrice(name string) (*catalog.Price, error) {
	return parseSetting(r.cfg.ProviderSetting(name, "price"), config.ParsePrice)
}

type foundAccount struct {
	agentcli.Account
	at time.Time
}

const accountLifetime = time.Minute

// account is who pays for the seat of a CLI. It is zero for any other seat.
func (r *Roster) account(seat record.Seat) agentcli.Account {
	if _, isCLI := agentcli.Find(seat.Provider); !isCLI {
		return agentcli.Account{}
	}
	if seat.DefaultModel {
		seat.Model = ""
	}
	r.accountsMu.Lock()
	defer r.accountsMu.Unlock()
	key := [2]string{seat.Provider, seat.Model}
	if time.Since(r.accounts[key].at) > accountLifetime {
		source, _ := r.Source(seat.Provider)
		client, installed := source.Client.(*agentcli.Client)
		if !installed {
			return agentcli.Account{}
		}
		ctx, cancel := context.WithTimeout(context.Background(), 3*probeLimit)
		defer cancel()
		r.accounts[key] = foundAccount{client.Account(ctx, seat.Model), time.Now()}
	}
	return r.accounts[key].Account
}

// withBilling sets the billing of each CLI's seat by the account that the CLI will use.
func (r *Roster) withBilling(seating Seating) Seating {
	set := func(seat *record.Seat) {
		switch account := r.account(*seat); {
		case account.Local:
			seat.Billing = record.OnThisMachine
		case account.Payer == provider.PaidByKey:
			seat.Billing = ""
		case account.Payer == provider.PaidBySubscription:
			seat.Billing = record.BySubscription
		}
	}
	for i := range seating.Seats {
		set(&seating.Seats[i])
	}
	if seating.Chair != nil {
		set(seating.Chair)
	}
	return seating
}
