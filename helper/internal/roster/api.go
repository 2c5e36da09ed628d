package roster

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
)

// apiSource builds the source for an HTTP API. ok is false unless the name is built in, or has a base URL or a kind.
func (r *Roster) apiSource(name string) (source Source, ok bool, err error) {
	entry, builtIn := catalog.FindAPI(name)
	kind := r.cfg.ProviderSetting(name, "kind")
	base, borrowed := r.baseURL(name)
	if !builtIn && kind.Text == "" && base.Text == "" {
		return source, false, nil
	}
	switch strings.ToLower(kind.Text) {
	case "":
		entry.Dialect = cmp.Or(entry.Dialect, "compatible")
	case "openai":
		if name != "openai" {
			entry.Dialect = "compatible"
		}
	case "anthropic":
		anthropic, _ := catalog.FindAPI("anthropic")
		anthropic.Keys, anthropic.Display = entry.Keys, entry.Display
		entry = anthropic
	default:
		return source, false, kind.Invalid(errors.New("openai or anthropic"))
	}
	endpoint, err := r.endpoint(name, entry, base)
	if err != nil {
		return source, false, err
	}

	badHeaders := r.addCredentials(&endpoint)
	endpoint.KeyProblem = findKeyProblem(endpoint, entry)

	source = Source{Seat: r.settingsSeat(name, entry.Display, entry.Model), Address: publicAddress(endpoint.BaseURL)}
	source.borrowedAddress, source.fallbackModel = borrowed, entry.Fallback
	if _, err = r.userPrice(name); err != nil {
		return source, false, err
	}
	keyless := !builtIn && endpoint.Custom || entry.Dialect == "ollama"
	source.onlyNamed = r.otherUseOfKey(entry, endpoint)
	source.Found = (endpoint.Key != "" || keyless) && source.onlyNamed == ""
	if entry.Dialect == "ollama" {
		source.Seat.Billing = record.OnThisMachine
		source.Found = base.Text != "" || source.Seat.Model != "" || r.cfg.Env.LookPath("ollama") != ""
	}
	switch elsewhere := r.checkNotOnCloud(name); {
	case elsewhere != nil && base.Text == "" && endpoint.Key != "":
		source.Missing = elsewhere
	case badHeaders != nil:
		source.Missing = badHeaders
	case endpoint.BaseURL == "":
		source.Missing = setupError(provider.Other, "no base URL is set", "set %s_BASE_URL", endpoint.Prefix)
	case endpoint.Key == "" && !endpoint.Custom && !keyless:
		source.Missing = r.missingKey(endpoint.KeyVar)
	default:
		if source.Client, err = api.New(endpoint); err != nil {
			base.Text = source.Address // without any password
			if !borrowed {
				return source, false, base.Invalid(errors.New("an http:// or https:// address"))
			}
			// Another program's setting must not stop the other seats.
			source.Client, source.Missing = nil, setupError(provider.Other, base.Origin+" is not an http:// or https:// address",
				"correct it, or set COUNCIL_%s_BASE_URL", config.Variable(name))
		}
	}
	source.wrapClient = func(seat record.Seat, with Middleware) provider.Provider {
		return r.wrapAPI(source.Client.(*api.Client), entry.Fallback, seat, with)
	}
	return source, true, nil
}

// endpoint combines a provider's catalog entry with the user's settings for it.
func (r *Roster) endpoint(name string, entry catalog.API, base config.Setting) (api.Endpoint, error) {
	key, _ := r.key(name, entry)
	e := api.Endpoint{
		Name: name, Prefix: r.cfg.Env.HintPrefix(name), Dialect: entry.Dialect,
		BaseURL: cmp.Or(base.Text, entry.BaseURL), Custom: base.Text != "" && base.Text != entry.BaseURL,
		Key: key.Text, KeyVar: cmp.Or(key.Origin, cmp.Or(entry.Keys...), config.Variable(name)+"_API_KEY"),
		Silence:    r.cfg.Limits.Silence,
		APIVersion: r.cfg.ProviderSetting(name, "api-version").Text, Sandboxed: r.cfg.Env.Sandboxed(),
	}
	maxTokens, err := parseSetting(r.cfg.ProviderSetting(name, "max-tokens"), parseTokens)
	if err != nil {
		return e, err
	}
	e.MaxTokens = cmp.Or(maxTokens, r.cfg.Limits.MaxTokens)
	if s := r.cfg.ProviderSetting(name, "temperature"); s.Text != "" {
		temperature, err := config.ParseAmount(s.Text)
		if err != nil {
			return e, s.Invalid(err)
		}
		e.Temperature = &temperature
	}
	if s := r.cfg.ProviderSetting(name, "recency"); s.Text != "" && e.Dialect == "perplexity" {
		e.Recency = strings.ToLower(s.Text)
		if !slices.Contains([]string{"hour", "day", "week", "month", "year"}, e.Recency) {
			return e, s.Invalid(errors.New("hour, day, week, month or year"))
		}
	}
	return e, nil
}

// wrapAPI adds redaction, pricing, retries, the cache, the fallback model and the deadline to an API's client.
func (r *Roster) wrapAPI(client *api.Client, fallbackModel string, seat record.Seat, with Middleware) provider.Provider {
	e, limits := client.Endpoint, r.cfg.Limits
	if seat.Model == "" && e.Dialect != "ollama" {
		return failing(setupError(provider.Model, "no model is named", "set %s_MODEL, or write the seat as %s:MODEL", e.Prefix, e.Name))
	}
	client.Memory = with.Refusals
	client.ModelInSeat = !seat.DefaultModel && seat.Model != r.cfg.ProviderSetting(e.Name, "model").Text
	p := r.metered(wrap.Redact(client, with.Redactor), seat)
	if e.Custom || e.Dialect == "ollama" {
		p = wrap.CheckWindow(p, e.MaxTokens)
	}
	p = wrap.Retry(p, limits.Retries, limits.RetryDelay)
	// Without a named model, the request does not say who would answer it.
	if with.Answers != nil && seat.Model != "" {
		identity := []any{seat.ID, e.Dialect, e.BaseURL, e.APIVersion, e.MaxTokens, e.Temperature, e.Recency}
		if len(e.Header) > 0 {
			// A gateway may choose the model by a header.
			identity = append(identity, e.Header)
		}
		p = wrap.Cache(p, with.Answers, identity)
	}
	// Outside the cache, so that a fallback model's answer is never cached as that of the model it replaced.
	if seat.DefaultModel && fallbackModel != "" {
		p = wrap.Fallback(p, fallbackModel, with.Unavailable, []string{e.BaseURL, e.Key})
	}
	return with.limitAPI(p, limits.Timeout)
}
