// Package roster finds the user's providers, decides which of them take a seat
// in a run and in which role, and builds the client for each seat.
package roster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/wrap"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Source is a provider as the user's current settings define it.
type Source struct {
	// Seat is how it sits unless a model or an effort is named.
	Seat record.Seat
	// Address says where prompts go.
	Address string
	// Found is set when the user has set it up, so that it sits without being named.
	Found bool
	// Missing says what must be set up before it can be asked. Client is nil until then.
	Missing *provider.Error
	// Client makes single attempts.
	Client provider.Provider
	// CLI is nil for any provider but an agent CLI.
	CLI *agentcli.CLI
	// targets are where a CLI is set to send prompts in place of its vendor.
	targets []string
	// wrapped is set for a CLI that is started through another program, which could point it anywhere.
	wrapped bool
	// borrowedAddress is set for an API whose address comes from another program's variable.
	borrowedAddress bool
	// onlyNamed says why an API that has a key sits only when the user names it, or is "".
	onlyNamed string
	// fallbackModel answers when an API's default model is unavailable.
	fallbackModel string
	// wrapClient wraps Client in the retries, caches and limits that this kind of provider needs.
	wrapClient func(seat record.Seat, with Middleware) provider.Provider
}

// Roster answers questions about the providers of one configuration.
type Roster struct {
	cfg *config.Config
	// supplied providers are a Go program's own.
	supplied map[string]provider.Provider
	// outsideProject is set if custom programs must not run in the project's directory.
	outsideProject bool
	// accounts remembers for a short while who pays for each CLI and model, since finding out may start the CLI.
	accounts   map[[2]string]foundAccount
	accountsMu sync.Mutex
}

// New returns the roster for a configuration. Providers that are supplied come before all others.
func New(cfg *config.Config, supplied map[string]provider.Provider) *Roster {
	return &Roster{cfg: cfg, supplied: supplied, accounts: map[[2]string]foundAccount{}}
}

// OutsideProject returns a roster whose custom programs run in a directory of their own.
func (r *Roster) OutsideProject() *Roster {
	other := New(r.cfg, r.supplied)
	other.outsideProject = true
	return other
}

// Names lists the agent CLIs, the built-in APIs, then those that the user has declared.
func (r *Roster) Names() []string {
	clis := slice.Map(agentcli.All(), func(cli *agentcli.CLI) string { return cli.Name })
	apis := slice.Map(catalog.APIs(), func(api catalog.API) string { return api.Name })
	_, scripts := r.scripts()
	return slice.Unique(slices.Concat(slices.Sorted(maps.Keys(r.supplied)), clis, apis, r.cfg.DeclaredProviders(), scripts))
}

// usableSources lists the providers that are set up, including those that sit only when named.
func (r *Roster) usableSources() (sources []Source, err error) {
	for _, name := range r.Names() {
		source, err := r.Source(name)
		if err != nil {
			return nil, err
		}
		if source.Missing == nil && (source.Found || source.onlyNamed != "") {
			sources = append(sources, source)
		}
	}
	return sources, nil
}

// Source looks up a provider by name.
func (r *Roster) Source(name string) (Source, error) {
	if !config.IsIdentifier(name) {
		return Source{}, fault.New(fault.BadArg, "%q is not a provider's name", name).
			Hint("a name has only letters, digits, - and _; `council status` lists the providers")
	}
	if _, err := r.userWindow(name); err != nil {
		return Source{}, err
	}
	if client, ok := r.supplied[name]; ok {
		return r.suppliedSource(name, client), nil
	}
	// A kind makes any name an API's, even that of a program.
	if r.cfg.ProviderSetting(name, "kind").Text == "" {
		if source, ok, err := r.scriptSource(name); ok || err != nil {
			return source, err
		}
		if cli, ok := agentcli.Find(name); ok {
			return r.cliSource(cli)
		}
	}
	if source, ok, err := r.apiSource(name); ok || err != nil {
		return source, err
	}
	return Source{}, fault.New(fault.BadArg, "unknown provider %q", name).
		Hint("use one of %s, or a model that `council models` lists; for a compatible server, set %s_BASE_URL and %[2]s_MODEL",
			strings.Join(r.Names(), ", "), config.Variable(name)).
		Suggest(name, r.Names())
}

func (r *Roster) suppliedSource(name string, client provider.Provider) Source {
	own := r.withModelFacts(record.Seat{ID: name, Provider: name})
	own.Vendor = cmp.Or(own.Vendor, vendorByName(name))
	return Source{
		Seat: own, Address: "this program", Found: true, Client: client,
		wrapClient: func(seat record.Seat, with Middleware) provider.Provider {
			limits := r.cfg.Limits
			p := wrap.Retry(r.metered(wrap.Redact(client, with.Redactor), seat), limits.Retries, limits.RetryDelay)
			return with.limitAPI(p, limits.Timeout)
		},
	}
}

// settingsSeat is a provider's seat as its settings describe it. model is used unless they name another.
func (r *Roster) settingsSeat(name, display, model string) record.Seat {
	setting := func(field string) string { return r.cfg.ProviderSetting(name, field).Text }
	return r.withModelFacts(record.Seat{
		ID: name, Provider: name, Display: cmp.Or(setting("display-name"), display),
		Model: cmp.Or(setting("model"), model), DefaultModel: setting("model") == "",
		Effort: strings.ToLower(setting("reasoning-effort")),
	})
}

// setupError describes something that the user has yet to set up. help is a format for args.
func setupError(kind provider.Kind, message, help string, args ...any) *provider.Error {
	return &provider.Error{Kind: kind, Message: message, Help: fmt.Sprintf(help, args...)}
}

// parseSetting returns the zero value for a setting that is not set.
func parseSetting[T any](s config.Setting, parse func(string) (T, error)) (value T, err error) {
	if s.Text == "" {
		return value, nil
	}
	parsed, err := parse(s.Text)
	if err != nil {
		return value, s.Invalid(err)
	}
	return parsed, nil
}

func parseTokens(s string) (int, error) { return config.ParseCount(s, 1) }
