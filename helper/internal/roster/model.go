package roster

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Model is what is known today about a model as a provider serves it. The user's own figures come before the catalog's.
func (r *Roster) Model(provider, id string) catalog.Model {
	model, _ := catalog.FindServed(provider, id)
	model = model.On(time.Now())
	own := r.userEntry(id)
	// A bad window has been refused by now.
	window, _ := r.userWindow(provider)
	model.Window, model.Output = cmp.Or(window, own.Limits.Window, model.Window), cmp.Or(own.Limits.Output, model.Output)
	model.Price = cmp.Or(own.Price, model.Price)
	return model
}

// pricesAt returns the price lookup for a provider's calls. It goes by the model that answered, unless the user has
// priced the name that was asked for, or that is the same model: a cloud's name may have its own price.
func (r *Roster) pricesAt(provider string) func(asked, answered string) *catalog.Price {
	return func(asked, answered string) *catalog.Price {
		askedPrice := r.Model(provider, asked).Price
		if answered == "" || r.userEntry(asked).Price != nil || askedPrice != nil && catalog.IsSameModel(asked, answered) {
			return askedPrice
		}
		return r.Model(provider, answered).Price
	}
}

// userEntry is what the user's settings say about a model.
func (r *Roster) userEntry(id string) config.ModelEntry { return r.cfg.User.Catalog.Find(id) }

// userWindow is the context window that the user has set for a provider, or zero.
func (r *Roster) userWindow(provider string) (int, error) {
	return parseSetting(r.cfg.ProviderSetting(provider, "context-window"), parseTokens)
}

// withModelFacts resolves a seat's model alias, and fills in its vendor and tier.
func (r *Roster) withModelFacts(seat record.Seat) record.Seat {
	if model, isAlias := r.alias(seat.Provider, seat.Model); isAlias {
		entry, _ := catalog.FindAPI(seat.Provider)
		seat.Model, seat.DefaultModel = cmp.Or(model, entry.Model), model == ""
	}
	named := cmp.Or(r.cfg.ProviderSetting(seat.Provider, "vendor").Text, r.userEntry(seat.Model).Vendor)
	seat.Vendor, seat.VendorFixed = catalog.VendorNamed(named), named != ""
	if !seat.VendorFixed {
		seat.Vendor, _ = catalog.VendorOf(seat.Model)
	}
	if !catalog.IsVendor(seat.Vendor) && !seat.VendorFixed && r.isVendorsOwnAPI(seat.Provider) {
		seat.Vendor = cmp.Or(vendorByName(seat.Provider), seat.Vendor)
	}
	seat.Tier = catalog.TierOf(seat.Provider, seat.Model)
	return seat
}

func (r *Roster) isVendorsOwnAPI(provider string) bool {
	entry, builtIn := catalog.FindAPI(provider)
	base, _ := r.baseURL(provider)
	// Only Perplexity speaks its dialect, so any address leads there.
	return builtIn && (base.Text == "" || sameAddress(base.Text, entry.BaseURL) || entry.Dialect == "perplexity")
}

// vendorByName is the maker that a provider is named after, or "". It serves a seat whose model does not tell.
func vendorByName(provider string) string {
	if vendor := catalog.VendorNamed(provider); catalog.IsVendor(vendor) {
		return vendor
	}
	return ""
}

// alias resolves a name that a vendor's CLI takes for a model and its API does not. For the default model it returns "".
func (r *Roster) alias(provider, name string) (model string, isAlias bool) {
	entry, _ := catalog.FindAPI(provider)
	if len(entry.Aliases) == 0 {
		return "", false
	}
	// Claude Code asks for a long window with this ending, which is no part of the id.
	plain := func(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, "[1m]"), "[1M]") }
	short := strings.ToLower(plain(name))
	model, isAlias = entry.Aliases[short]
	if !isAlias {
		return plain(name), plain(name) != name
	}
	// Such as ANTHROPIC_DEFAULT_OPUS_MODEL.
	own := r.cfg.Env.Get(config.Variable(provider + "_default_" + strings.TrimSuffix(short, "plan") + "_model"))
	return cmp.Or(plain(own), model), true
}

// lowCapWarnings warns if COUNCIL_MAX_TOKENS leaves some seats too little room to reason.
func (r *Roster) lowCapWarnings(seats []record.Seat) []string {
	if limit := r.cfg.Limits.MaxTokens; limit == 0 || limit >= config.DefaultMaxTokens/2 {
		return nil
	}
	var capped []string
	for _, seat := range seats {
		source, _ := r.Source(seat.Provider)
		_, isAPI := source.Client.(*api.Client)
		hasOwnCap := r.cfg.ProviderSetting(seat.Provider, "max-tokens").Text != ""
		if isAPI && !hasOwnCap && r.Model(seat.Provider, seat.Model).Reasons {
			capped = append(capped, seat.Provider)
		}
	}
	if len(capped) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("COUNCIL_MAX_TOKENS=%d is below the default of %d, and reasoning counts toward it, so the answers of %s may be cut or empty. "+
		"Unset it for longer answers.", r.cfg.Limits.MaxTokens, config.DefaultMaxTokens, strings.Join(slice.Unique(capped), ", "))}
}
