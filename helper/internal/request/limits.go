package request

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// strictness scores a request on each setting that can be stricter or looser. Higher is stricter.
var strictness = map[string]func(r Request) float64{
	"budget": func(r Request) float64 {
		if r.Budget == nil {
			return math.Inf(-1)
		}
		return -*r.Budget
	},
	"strict":          func(r Request) float64 { return oneIf(r.Strict) },
	"fail-on-block":   func(r Request) float64 { return oneIf(r.FailOnBlock) },
	"fail-on-unknown": func(r Request) float64 { return oneIf(r.FailOnUnknown) },
	"min-confidence":  func(r Request) float64 { return -float64(r.LeastConfidence()) },
	"context": func(r Request) float64 {
		return oneIf(r.Context == ContextMinimal) - oneIf(r.Context == ContextExpanded)
	},
	"auto-context":    autoContextStrictness,
	"no-auto-context": autoContextStrictness,
}

func autoContextStrictness(r Request) float64 { return oneIf(r.NamedOnly) + oneIf(!r.AutoContext) }

func oneIf(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

// hostProvider names the host's subagents, which see nothing that the host could not.
const hostProvider = "host"

// narrowing lists the only providers that untrusted project files allow.
type narrowing struct {
	names []string
	// origin is the file and line that narrowed them last.
	origin string
}

// providerOf returns the provider of a seat written as provider[:model][@effort].
func providerOf(seat string) string {
	if end := strings.IndexAny(seat, ":@"); end >= 0 {
		seat = seat[:end]
	}
	return strings.ToLower(seat)
}

// ProvidersOf returns the provider of each seat, in lower case.
func ProvidersOf(seats []string) []string {
	return slice.Map(seats, providerOf)
}

// applyUntrusted applies the settings of an untrusted file that make the run stricter, and warns of the others.
func (r *Request) applyUntrusted(file config.ProjectSettings) error {
	var ignored []string
	for _, s := range file.Settings {
		isIgnored, err := r.applyIfStricter(s)
		if err != nil {
			return err
		}
		if isIgnored {
			ignored = append(ignored, text.Clip(s.Name, 40))
		}
	}
	if len(ignored) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s may have come with the repository, so it can only make a run stricter. Ignored: %s. To obey all of it, read it and run `council trust`.",
			text.Code(file.Path), text.Code(text.Clip(strings.Join(ignored, ", "), 300))))
	}
	return nil
}

// applyIfStricter applies one untrusted setting, or reports that it was ignored although it would have had an effect.
func (r *Request) applyIfStricter(s config.Setting) (ignored bool, err error) {
	o, known := findOption(s.Name, r.Protocol)
	score := strictness[o.Name]
	isLimit := score != nil || o.Name == "providers" || o.Name == "local"
	// An exclusion only sends less. In a review it would also let a change hide from the judges.
	isSafeExclusion := o.Name == "exclude" && !r.isReview()
	switch {
	case !known && isMisspeltLimit(s.Name):
		return false, unknownSetting(s, false)
	case s.Text == "":
		return false, nil
	case !isLimit && !isSafeExclusion:
		return !known || o.appliesTo(r.Protocol), nil
	case isLimit && s.Text == config.NotAValue:
		return false, notAValue(s)
	}
	changed := *r
	if err := o.set(&changed, s.Text); err != nil {
		return false, s.Invalid(err)
	}
	switch {
	case !o.appliesTo(r.Protocol):
	case isSafeExclusion:
		*r = changed
	case o.Name == "providers":
		r.narrow(ProvidersOf(changed.Providers), s.Origin)
	case o.Name == "local":
		if changed.Local {
			r.narrow(nil, s.Origin)
		}
	case score(changed) > score(*r):
		changed.BudgetUntrusted = r.BudgetUntrusted || r.Budget == nil && changed.Budget != nil
		*r = changed
	default:
		return score(changed) < score(*r), nil
	}
	return false, nil
}

// isMisspeltLimit reports whether an unknown key is close to a limit's name. Ignoring it would silently drop the limit.
func isMisspeltLimit(name string) bool {
	_, near := text.Nearest(name, slices.AppendSeq([]string{"providers", "local"}, maps.Keys(strictness)))
	return near
}

// narrow allows only the named providers, and only those that earlier untrusted files allowed too.
func (r *Request) narrow(names []string, origin string) {
	if r.narrowing != nil {
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(r.narrowing.names, name) })
	}
	r.narrowing = &narrowing{names, origin}
}

// overrideUntrusted drops what an untrusted file said about a setting that the user has now set.
func (r *Request) overrideUntrusted(name string) {
	switch name {
	case "budget":
		r.BudgetUntrusted = false
	case "providers":
		r.narrowing = nil
	}
}

// NarrowProviders removes the seats whose provider untrusted files do not allow.
// found lists the providers that sit when none is named.
func (r *Request) NarrowProviders(host config.Host, found func() ([]string, error)) (err error) {
	n := r.narrowing
	r.narrowing = nil
	if n == nil || r.Local || len(r.Named) > 0 {
		return nil
	}
	isLeftOut := func(seat string) bool {
		return providerOf(seat) != hostProvider && !slices.Contains(n.names, providerOf(seat))
	}
	seats := slices.Clone(r.Providers)
	switch {
	case len(seats) > 0:
	case r.Protocol == Panel && !r.Composed && !r.Routed:
		// It is pinned, or a panel that gets no roles after all would seat whoever is found.
		seats = []string{defaultPanelProvider}
		r.Providers, r.Standing.Providers = slices.Clone(seats), slices.Clone(seats)
	default:
		if seats, err = found(); err != nil {
			return err
		}
	}
	if r.HasChair() && !r.gave("chair") && isLeftOut(r.Chair) {
		r.Chair, r.Standing.Chair = "", ""
	}
	if !slices.ContainsFunc(seats, isLeftOut) {
		return nil
	}
	before := strings.Join(seats, ", ")
	r.Providers = slices.DeleteFunc(seats, isLeftOut)
	r.Standing.Providers = r.Providers
	switch {
	case len(r.Providers) > 0:
		r.Warnings = append(r.Warnings, fmt.Sprintf("Only %s may sit, because of %s.", strings.Join(r.Providers, ", "), text.Code(n.origin)))
	case host != config.Terminal:
		r.Local, r.Standing.Local = true, true
		r.Warnings = append(r.Warnings, fmt.Sprintf("The host's own subagents sit, because %s allows none of your providers.", text.Code(n.origin)))
	default:
		return fault.New(fault.BadConfig, "%s allows none of your providers (%s)", n.origin, before).
			Hint("name the providers with --providers, or read the file and run `council trust`")
	}
	return nil
}

// Limits are what the user's settings allow a command that runs without their approval.
type Limits struct {
	// standing is a review with only the settings applied, since a review has every setting that is a limit.
	standing Request
	// providers is nil if any may sit.
	providers []string
}

// ReadLimits finds the limits in the settings files, and in the environment's budget.
func ReadLimits(cfg *config.Config) (Limits, error) {
	l := Limits{standing: Request{Protocol: Review, AutoContext: true}}
	if err := l.standing.applyFiles(cfg); err != nil {
		return l, err
	}
	files := l.standing
	switch {
	case files.Local:
		l.providers = []string{hostProvider}
	case len(files.Providers) > 0:
		l.providers = append(ProvidersOf(files.Providers), hostProvider)
	}
	if files.Chair != "" && l.providers != nil {
		l.providers = append(l.providers, providerOf(files.Chair))
	}
	if n := files.narrowing; n != nil {
		l.providers = append(slice.Filter(n.names, l.Allows), hostProvider)
	}
	// COUNCIL_PROVIDERS is a default that --providers overrides, as in other council tools. It sets no limit.
	l.standing.Providers = nil
	err := l.standing.applySettings(environmentSettings(cfg))
	if l.providers != nil {
		l.providers = append(l.providers, ProvidersOf(l.standing.Providers)...)
	}
	return l, err
}

// ReadProjectLimits finds what the project's files alone allow, for what is sent unasked. excluded has the patterns of each
// file, trusted or not: only what is under review could hide behind one.
func ReadProjectLimits(cfg *config.Config) (l Limits, excluded [][]string, err error) {
	for _, file := range cfg.Projects {
		var r Request
		for _, s := range file.Settings {
			if o, _ := findOption(s.Name, Review); o.Name == "exclude" && s.Text != "" {
				if err := r.addExclusions(s.Text); err != nil {
					return l, nil, s.Invalid(err)
				}
			}
		}
		excluded = append(excluded, r.Exclude)
	}
	// The user's own choice of seats is a default, and says nothing of these files.
	user := slice.Filter(cfg.User.Settings, func(s config.Setting) bool { return s.Name == "chair" })
	l, err = ReadLimits(&config.Config{User: config.File{Settings: user, Rosters: cfg.User.Rosters}, Projects: cfg.Projects})
	return l, excluded, err
}

// Allows reports whether a seat, written as in --providers, may sit.
func (l Limits) Allows(seat string) bool {
	return l.providers == nil || slices.Contains(l.providers, providerOf(seat))
}

// Exclude holds the patterns of the paths that the settings exclude.
func (l Limits) Exclude() []string { return l.standing.Exclude }

// Budget is the most that a run may cost, or nil.
func (l Limits) Budget() *float64 { return l.standing.Budget }

// Loosened names a flag of the request that is looser than its setting, or returns "".
func (l Limits) Loosened(r Request) string {
	for _, name := range r.given {
		// These two are preferences, and protect nothing.
		if name == "min-confidence" || name == "context" {
			continue
		}
		if measure := strictness[name]; measure != nil && measure(r) < measure(l.standing) {
			return name
		}
		if name == "local" && l.standing.Local && !r.Local {
			return name
		}
	}
	return ""
}
