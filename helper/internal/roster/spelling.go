package roster

import (
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// CheckRosters refuses a named roster that hides a provider, or that names another roster.
func (r *Roster) CheckRosters() error {
	rosters := r.cfg.Rosters()
	for _, name := range slices.Sorted(maps.Keys(rosters)) {
		roster := rosters[name]
		if !r.isUnknown(name) {
			return fault.New(fault.BadConfig, "%s is the name of a provider, so a roster cannot have it", roster.Origin).Hint("rename the roster")
		}
		for _, seat := range roster.Seats {
			if _, nested := rosters[strings.ToLower(seat)]; nested {
				return fault.New(fault.BadConfig, "%s names the roster %s", roster.Origin, seat).Hint("list the seats themselves; --providers takes several rosters at once")
			}
		}
	}
	return nil
}

// isUnknown reports whether a name is no provider's.
func (r *Roster) isUnknown(name string) bool {
	_, err := r.Source(name)
	return name != record.HostProvider && err != nil && fault.From(err).Code == fault.BadArg
}

// NamesSeat reports whether a word is clearly a seat: a provider that is set up, a roster, or a model
// whose name shows its vendor. A loose name such as "fast" or "code" is an ordinary word too.
// If the word stands apart from the question, any provider's name will do.
func (r *Roster) NamesSeat(word string, apart bool) bool {
	name, _, _ := strings.Cut(word, "@")
	name, model, _ := strings.Cut(name, ":")
	if strings.ContainsAny(word, " \t\n?") {
		return false
	}
	if source, err := r.Source(name); err == nil {
		return apart || source.Missing == nil || model != ""
	}
	_, isRoster := r.cfg.Rosters()[word]
	_, hasVendor := catalog.VendorOf(name)
	_, isModel := r.findModel(name)
	return isRoster || hasVendor && isModel
}

// Resolve writes a seat that was given by its model alone, such as "opus@high", as provider:model@effort.
// Any other seat is returned as it is.
func (r *Roster) Resolve(spec string) (string, error) {
	name, effort, hasEffort := strings.Cut(spec, "@")
	if strings.Contains(name, ":") || !r.isUnknown(strings.ToLower(name)) {
		return spec, nil
	}
	if _, isModel := r.findModel(name); !isModel {
		return spec, nil
	}
	found, err := r.foundSeats()
	if err != nil {
		return "", err
	}
	seat, err := r.seatForName(name, found)
	if err != nil {
		return "", err
	}
	if hasEffort {
		seat.Effort = ""
		return Spec(seat) + "@" + effort, nil
	}
	return Spec(seat), nil
}

// unknownSeat improves the error for a seat whose provider is unknown: the user may have meant a model or a roster.
func (r *Roster) unknownSeat(spec string, err error) error {
	f := fault.From(err)
	if f.Code != fault.BadArg {
		return err
	}
	if resolved, err := r.Resolve(spec); err == nil && resolved != spec {
		return f.Hint("that is a model, and here a seat starts with its provider: write %s", resolved)
	}
	name := strings.ToLower(spec)
	_, nearProvider := text.Nearest(name, r.Names())
	if !config.IsIdentifier(name) || !nearProvider && strings.ContainsAny(name, "0123456789") {
		f = f.Hint("write a seat as provider or provider:model; `council models` lists both")
	}
	models := []string{"opus", "sonnet", "haiku"}
	for _, model := range catalog.Models() {
		models = append(models, model.ID)
	}
	if near, ok := text.Nearest(name, models); ok && !nearProvider && near != name {
		f = f.Hint("did you mean %s? `council models` lists the models", near)
	}
	return f.Suggest(name, slices.Sorted(maps.Keys(r.cfg.Rosters())))
}
