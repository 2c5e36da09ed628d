package roster

import (
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// namedSeats seats the models of "council with X, Y and Z:", one for each vendor.
func (r *Roster) namedSeats(req request.Request) ([]record.Seat, error) {
	found, err := r.foundSeats()
	if err != nil {
		return nil, err
	}
	if req.Local {
		found = nil
	}
	var seats []record.Seat
	for _, name := range req.Named {
		seat, err := r.seatForName(name, found)
		if err != nil {
			return nil, err
		}
		vendor := seat.VendorOf(seat.Model)
		sameVendor := slices.IndexFunc(seats, func(s record.Seat) bool { return s.VendorOf(s.Model) == vendor })
		if sameVendor >= 0 {
			return nil, fault.New(fault.BadArg, "%q and %q are both made by %s, and would share their blind spots", req.Named[sameVendor], name, vendor).
				Hint("replace one with another vendor's model; --providers seats any models that you want")
		}
		seats = append(seats, seat)
	}
	return seats, nil
}

// foundSeats has the usual seat of each provider that is set up.
func (r *Roster) foundSeats() ([]record.Seat, error) {
	sources, err := r.usableSources()
	return slice.Map(sources, func(s Source) record.Seat { return s.Seat }), err
}

// seatForName returns a seat for a loose name such as "opus": on a provider that was found, or else on the host.
func (r *Roster) seatForName(name string, found []record.Seat) (record.Seat, error) {
	provider, _, hasModel := strings.Cut(strings.ToLower(name), ":")
	isFound := slices.ContainsFunc(found, func(s record.Seat) bool { return s.Provider == provider })
	if isFound || hasModel && !strings.Contains(name, " ") {
		return r.parseSeat(name)
	}
	isMeant := func(s record.Seat) bool {
		return s.Model == name || !isModelID(name) && matchesName(name, s.Model, s.VendorOf(s.Model))
	}
	if i := slices.IndexFunc(found, isMeant); i >= 0 {
		return found[i], nil
	}
	model, ok := r.findModel(name)
	if !ok {
		return record.Seat{}, fault.New(fault.BadArg, "no model is known as %q", name).
			Hint("use a name such as opus, gpt or gemini flash, a model's full id, or provider:model")
	}
	vendor, _ := catalog.VendorOf(model)
	for _, seat := range found {
		// A gateway or a local server has its own names, and need not have the vendor's other models.
		if seat.VendorOf(seat.Model) == vendor && !strings.Contains(seat.Model, "/") && seat.Billing != record.OnThisMachine {
			if known, ok := catalog.FindModel(model); ok {
				model = known.ID
			}
			return r.parseSeat(seat.Provider + ":" + model)
		}
	}
	if r.host().Runs(vendor) {
		return r.parseSeat(record.HostProvider + ":" + model)
	}
	return record.Seat{}, fault.New(fault.NoProviders, "%q means %s, and no provider for %s is set up", name, model, vendor).
		Hint("name another model, or write provider:model for a gateway that has it; `council status` shows how to add the provider")
}

// findModel returns the id of the model that a loose name means. It prefers the host's models and the APIs' defaults to the rest of the catalog.
func (r *Roster) findModel(name string) (string, bool) {
	if isModelID(name) {
		return name, true
	}
	var models []string
	if len(r.host().Seats) > 0 {
		models = r.host().Models()
	}
	for _, api := range catalog.APIs() {
		models = append(models, api.Model, api.Fallback)
	}
	for _, model := range catalog.Models() {
		models = append(models, model.ID)
	}
	for _, model := range models {
		if vendor, known := catalog.VendorOf(model); known && matchesName(name, model, vendor) {
			return model, true
		}
	}
	// What looks like a full id may be newer than the catalog.
	id := strings.ToLower(strings.Join(strings.Fields(name), "-"))
	_, known := catalog.VendorOf(id)
	return id, known && strings.ContainsAny(id, "0123456789")
}

// isModelID reports whether a name is a model's whole id, which must not be taken for a longer one.
func isModelID(name string) bool {
	model, known := catalog.FindModel(name)
	return known && model.ID == name
}

// matchesName reports whether each word of a loose name is in a model's id or names its vendor.
func matchesName(name, model, vendor string) bool {
	has, words := append(wordsOf(model), vendor), wordsOf(name)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(has, word) })
}

var nameWord = text.Pattern(`\pL+|\d+(?:[.-]\d{1,2}\b)?`)

// wordsOf keeps a version as one word, so that "5" is not "5.5", and spells "5-5" as "5.5".
func wordsOf(name string) []string {
	name = strings.NewReplacer("chatgpt", "gpt", "’s", "", "'s", "").Replace(strings.ToLower(name))
	words := nameWord().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "-", ".")
	}
	return words
}
