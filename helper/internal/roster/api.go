package roster

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
)

func builtInAPI(name string) (catalog.API, bool) {
	i := slices.IndexFunc(catalog.APIs(), func(a catalog.API) bool { return a.Name == name })
	if i < 0 {
		return catalog.API{}, false
	}
	return catalog.APIs()[i], true
}

// apiSource reports ok for a built-in API, and for any name with a base URL or a kind.
func (r *Roster) apiSource(name string) (source Source, ok bool, err error) {
	entry, builtIn := builtInAPI(name)
	kind, base := r.cfg.ProviderSetting(name, "kind"), r.baseURL(name)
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
		vendors, _ := builtInAPI("anthropic")
		vendors.Keys, vendors.Display = entry.Keys, entry.Display
		entry = vendors
	default:
		return source, false, kind.Invalid(errors.New("openai or anthropic"))
	}
	endpoint, err := r.endpoint(name, entry, base)
	if err != nil {
		return source, false, err
	}

	source = Source{Seat: r.settingsSeat(name, entry.Display, entry.Model), Address: address(endpoint.BaseURL)}
	if source.price, err = r.ownPrice(name); err != nil {
		return source, false, err
	}
	keyless := !builtIn && endpoint.Custom || entry.Dialect == "ollama"
	source.Found = endpoint.Key != "" || keyless
	if entry.Dialect == "ollama" {
		source.Seat.Billing = record.OnThisMachine
		source.Found = base.Text != "" || source.Seat.Model != "" || r.cfg.Env.LookPath("ollama") != ""
	}
	switch {
	case endpoint.BaseURL == "":
		source.Missing = missing(provider.Other, "no base URL is set", "set %s_BASE_URL", endpoint.Prefix)
	case endpoint.Key == "" && !endpoint.Custom && !keyless:
		source.Missing = r.missingKey(endpoint.KeyVar)
	default:
		if source.Client, err = api.New(endpoint); err != nil {
			base.Text = source.Address
			return source, false, base.Invalid(errors.New("an http:// or https:// address"))
		}
	}
	source.equip = func(client provider.Provider, seat record.Seat, with Equipment) provider.Provider {
		return r.equipAPI(client, endpoint, entry.Fallback, seat, with)
	}
	return source, true, nil
}

// baseURL also reads the variables that Ollama and other tools have made usual.
func (r *Roster) baseURL(name string) config.Setting {
	variables := map[string][]string{
		"grok":   {"GROK_BASE_URL", "XAI_BASE_URL"},
		"kimi":   {"KIMI_BASE_URL", "KIMI_ENDPOINT", "MOONSHOT_BASE_URL"},
		"ollama": {"OLLAMA_BASE_URL", "OLLAMA_HOST"},
	}
	base := r.cfg.ProviderSetting(name, "base-url", variables[name]...)
	base.Text = strings.TrimSuffix(strings.TrimRight(base.Text, "/"), "/chat/completions")
	if name == "ollama" && base.Text != "" && !strings.Contains(base.Text, "://") {
		if u, err := url.Parse("http://" + base.Text); err == nil {
			if u.Port() == "" {
				u.Host += ":11434"
			}
			base.Text = u.String()
		}
	}
	return base
}

func (r *Roster) endpoint(name string, entry catalog.API, base config.Setting) (api.Endpoint, error) {
	key := r.cfg.ProviderKey(name, entry.Keys...)
	e := api.Endpoint{
		Name: name, Prefix: config.Variable(name), Dialect: entry.Dialect,
		BaseURL: cmp.Or(base.Text, entry.BaseURL), Custom: base.Text != "" && base.Text != entry.BaseURL,
		Key: key.Text, KeyVar: cmp.Or(key.Origin, cmp.Or(entry.Keys...), config.Variable(name)+"_API_KEY"),
		MaxTokens: r.cfg.Limits.MaxTokens, Silence: r.cfg.Limits.Silence,
		APIVersion: r.cfg.ProviderSetting(name, "api-version").Text, Sandboxed: r.cfg.Env.Sandboxed(),
	}
	if s := r.cfg.ProviderSetting(name, "max-tokens"); s.Text != "" {
		var err error
		if e.MaxTokens, err = config.ParseCount(s.Text, 1); err != nil {
			return e, s.Invalid(err)
		}
	}
	if s := r.cfg.ProviderSetting(name, "temperature"); s.Text != "" {
		temperature, err := config.ParseAmount(s.Text)
		if err != nil {
			return e, s.Invalid(err)
		}
		e.Temperature = &temperature
	}
	if s := r.cfg.ProviderSetting(name, "recency"); s.Text != "" && e.Dialect == "perplexity" {
		if e.Recency = strings.ToLower(s.Text); !slices.Contains([]string{"hour", "day", "week", "month", "year"}, e.Recency) {
			return e, s.Invalid(errors.New("hour, day, week, month or year"))
		}
	}
	return e, nil
}

// address is a base URL without anything in it that could be a credential.
func address(base string) string {
	u, err := url.Parse(base)
	if err != nil {
		return "an unreadable address"
	}
	u.User, u.RawQuery, u.Fragment = nil, "", ""
	return u.String()
}

func missing(kind provider.Kind, message, help string, args ...any) *provider.Error {
	return &provider.Error{Kind: kind, Message: message, Help: fmt.Sprintf(help, args...)}
}

func (r *Roster) missingKey(variable string) *provider.Error {
	if r.cfg.Host == config.Copilot && (variable == "OPENAI_API_KEY" || variable == "ANTHROPIC_API_KEY") {
		return missing(provider.Auth, "no API key is set", "Copilot strips %s from the commands that it runs; set COUNCIL_%[1]s", variable)
	}
	return missing(provider.Auth, "no API key is set", "set %s", variable)
}

func (r *Roster) equipAPI(p provider.Provider, e api.Endpoint, standIn string, seat record.Seat, with Equipment) provider.Provider {
	if seat.Model == "" && e.Dialect != "ollama" {
		return failing(missing(provider.Model, "no model is named", "set %s_MODEL, or write the seat as %s:MODEL", e.Prefix, e.Name))
	}
	limits := r.cfg.Limits
	p = wrap.Retry(wrap.Redact(p, with.Redactor), limits.Retries, limits.RetryDelay)
	if e.Dialect != "ollama" {
		p = wrap.Price(p)
	}
	// Without a named model, the request does not say who would answer it.
	if with.Answers != nil && seat.Model != "" {
		p = wrap.Cache(p, with.Answers, []any{seat.ID, e.Dialect, e.BaseURL, e.APIVersion, e.MaxTokens, e.Temperature, e.Recency})
	}
	// Outside the cache, so that a stand-in's answer is never filed under the model that it replaced.
	if seat.DefaultModel && standIn != "" {
		p = wrap.Fallback(p, standIn, with.Unavailable, []string{e.BaseURL, e.Key})
	}
	return with.queueRoles(wrap.Deadline(p, limits.Timeout, "COUNCIL_TIMEOUT"))
}
