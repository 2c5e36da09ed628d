package config

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// GateFile is the file that turns the stop gate on, below the project's root.
const GateFile = ".claude/council-stop-gate.json"

// MaxGateTimeout leaves a margin inside the time that hooks/hooks.json asks of the host.
const MaxGateTimeout = 280 * time.Second

// GateSettings are what the gate file says.
type GateSettings struct {
	Enabled bool
	// Changes and Plans say what is reviewed while the gate is enabled.
	Changes, Plans bool
	// Providers is empty for the standing roster, as far as Gate.Approved allows it.
	Providers []string
	// MaxIterations is how often one turn may be sent back to work.
	MaxIterations int
	// Timeout bounds one stop, retries included.
	Timeout time.Duration
}

// gateDefaults fit the two minutes that harnesses commonly allow a hook. Plans are sent only if the file says so.
func gateDefaults() GateSettings {
	return GateSettings{Changes: true, MaxIterations: 1, Timeout: 110 * time.Second}
}

// PlainName gives max_iterations, maxIterations and Max-Iterations one spelling.
func PlainName(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "", text.NoBreakSpace, "")

// errUnknownSetting only leads to a warning, since the file may be shared with another tool.
var errUnknownSetting = errors.New("unknown setting")

// Set reads one setting from text. Its error describes a valid value.
func (s *GateSettings) Set(name, value string) (err error) {
	value = strings.TrimSpace(value)
	switch PlainName(name) {
	case "enabled":
		s.Enabled, err = ParseBool(value)
	case "changes":
		s.Changes, err = ParseBool(value)
	case "plans":
		s.Plans, err = ParseBool(value)
	case "provider", "providers":
		s.Providers = strings.Fields(strings.ReplaceAll(value, ",", " "))
	case "maxiterations":
		s.MaxIterations, err = ParseCount(value, 0)
	case "timeout":
		s.Timeout, err = ParseDuration(value)
		if err != nil || s.Timeout < time.Second || s.Timeout > MaxGateTimeout {
			return fmt.Errorf("a number of seconds from 1 to %.0f", MaxGateTimeout.Seconds())
		}
	default:
		return errUnknownSetting
	}
	return err
}

// Gate is a project's gate file.
type Gate struct {
	GateSettings
	Path   string
	Exists bool
	// Trusted is set when the file may be obeyed.
	Trusted bool
	// Approved is where the user has been told that changes go.
	Approved Approval
	// content is what the settings were read from, and statesEnabled is whether it has "enabled" at all.
	content       []byte
	statesEnabled bool
	// unknown holds the entries that mean nothing here, so that saving keeps them.
	unknown map[string]any
}

// ParseGate reads the content of a gate file, which is nil if there is none.
func ParseGate(path string, data []byte) (Gate, error) {
	gate := Gate{GateSettings: gateDefaults(), Path: path, Exists: data != nil, content: data, unknown: map[string]any{}}
	err := gate.parse(data)
	return gate, err
}

// parse sets the gate's settings from the JSON of its file.
func (g *Gate) parse(data []byte) error {
	content, _ := text.Decode(data)
	if strings.TrimSpace(content) == "" {
		return nil
	}
	opening, members, err := text.ParseJSON(data)
	if errors.As(err, new(*sizelimit.TooLargeError)) {
		return fault.New(fault.BadConfig, "%s: %w", g.Path, err).Hint("shorten it, or remove it")
	}
	if opening != '{' {
		return fault.New(fault.BadConfig, "%s is not a JSON object: %w", g.Path, cmp.Or(err, errors.New("it does not begin with {"))).Hint("correct it, or remove it")
	}
	setting := func(m text.Member) Setting {
		return Setting{Name: PlainName(m.Name), Text: settingText(m.Value), Origin: fmt.Sprintf("%s:%d: %s", g.Path, m.Line, m.Name)}
	}
	if i := slices.IndexFunc(members, func(m text.Member) bool { return PlainName(m.Name) == "version" }); i >= 0 {
		if err := checkVersion(g.Path, setting(members[i])); err != nil {
			return err
		}
	}
	seen := map[string]bool{}
	for _, m := range members {
		s := setting(m)
		if m.Value == nil || s.Name == "version" {
			continue
		}
		err := g.Set(s.Name, s.Text)
		switch {
		case errors.Is(err, errUnknownSetting):
			g.unknown[m.Name] = m.Value
		case err != nil:
			return s.Invalid(err)
		case seen[s.Name]:
			return fault.New(fault.BadConfig, "%s is set twice", s.Origin).Hint("keep one of the two")
		}
		seen[s.Name] = true
	}
	g.statesEnabled = seen["enabled"]
	g.Enabled = g.Enabled && (g.Changes || g.Plans)
	return nil
}

// settingText turns a JSON value into the text of a flag. A list is joined with commas.
func settingText(value any) string {
	list, ok := value.([]any)
	if !ok {
		return fmt.Sprint(value)
	}
	return strings.Join(slice.Map(list, func(item any) string { return fmt.Sprint(item) }), ",")
}

// Undecided reports whether the file says neither on nor off. Its author most likely meant on.
func (g Gate) Undecided() bool { return g.Exists && !g.statesEnabled }

// Warnings name the entries that were ignored.
func (g Gate) Warnings() []string {
	return slice.Map(slices.Sorted(maps.Keys(g.unknown)), func(name string) string {
		return fmt.Sprintf("%s is ignored: the settings are enabled, changes, plans, providers, max_iterations and timeout", text.Code(text.Clip(name, 40)))
	})
}

// Save writes the file. Turning the gate on trusts it, and turning it off does not.
func (g *Gate) Save(ctx context.Context, cfg *Config) error {
	entries := maps.Clone(g.unknown)
	entries["version"], entries["enabled"], entries["max_iterations"] = fileVersion, g.Enabled, g.MaxIterations
	if g.Enabled {
		entries["changes"], entries["plans"] = g.Changes, g.Plans
	}
	if len(g.Providers) > 0 {
		entries["providers"] = g.Providers
	}
	if g.Timeout != gateDefaults().Timeout {
		entries["timeout"] = g.Timeout.Seconds()
	}
	content, err := json.MarshalIndent(entries, "", "  ")
	if err != nil {
		return err
	}
	content = append(content, '\n')
	if g.Enabled {
		if err := cfg.Trust(g.Path, content); err != nil {
			return err
		}
		g.Trusted = true
	}
	if err := cfg.saveGateCopy(ctx, *g, content); err != nil {
		return err
	}
	if err := atomicfile.Write(g.Path, content); err != nil {
		return fault.New(fault.BadConfig, "%s could not be written: %w", g.Path, err).Hint("make its directory writable")
	}
	g.Exists, g.content, g.statesEnabled = true, content, true
	return nil
}
