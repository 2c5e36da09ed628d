package roster

import (
	"cmp"
	"fmt"
	"slices"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Candidate is a provider, and whether it sits when no roster is pinned.
type Candidate struct {
	Source
	// LeftOut says why it does not, or is "".
	LeftOut string
	// Seats are those that it fills: one, or for Ollama one for each vendor.
	Seats []record.Seat
	// Models are those that its seats name. Only Survey sets them.
	Models []string
	// passedOver are the seats that it would fill if their models were not much weaker than the others.
	passedOver []record.Seat
}

// Candidates lists every provider, and whether it would sit in a run with this need and --quorum.
func (r *Roster) Candidates(need Need, quorum int) ([]Candidate, error) {
	var candidates []Candidate
	seatedFor := map[string]string{} // from a vendor to the provider that sits for it
	hostVendorAt := -1
	for _, name := range r.Names() {
		source, err := r.Source(name)
		if err != nil {
			return nil, err
		}
		c, vendor := Candidate{Source: source, Seats: []record.Seat{source.Seat}}, source.Seat.VendorOf(source.Seat.Model)
		vendorUnknown := !source.Seat.VendorFixed && !catalog.IsVendor(vendor)
		if vendorUnknown && source.CLI != nil && source.CLI.Vendor != "" {
			// A CLI with an unknown model still counts for its vendor, so that the vendor's API does not sit too.
			vendor = source.CLI.Vendor
		}
		switch {
		case source.Missing != nil:
			c.LeftOut = source.Missing.Message
		case !source.Found:
			c.LeftOut = cmp.Or(source.onlyNamed, "not found")
		case source.CLI != nil && source.CLI.Vendor == "" && name == string(r.cfg.Host):
			c.LeftOut = "the host itself, whose subagents have the same models"
		case seatedFor[vendor] != "":
			c.LeftOut = fmt.Sprintf("%s comes first for the vendor %s", seatedFor[vendor], vendor)
		default:
			seatedFor[vendor] = name
			if vendor == r.hostSeat().Vendor {
				hostVendorAt = len(candidates)
			}
		}
		candidates = append(candidates, c)
	}
	for i := range candidates {
		r.seatEachVendor(&candidates[i], seatedFor)
	}
	least := need.Least
	if hostVendorAt >= 0 && least < len(seatedFor) {
		// Another vendor's ranked model makes up the numbers before the host's own does.
		least++
	}
	passOverWeak(eligible(candidates, need), least, quorum)
	others := len(seatedFor) - 1
	for _, c := range candidates {
		others -= len(c.passedOver)
	}
	// The host's own vendor sits only to make up the numbers. As the only provider it would add a bill and no new view.
	if hostVendorAt >= 0 && (others >= max(need.Least, quorum) || len(seatedFor) == 1) {
		candidates[hostVendorAt].LeftOut = "the host's own vendor"
	}
	return candidates, nil
}

// eligible lists the candidates that may sit, or would but for their weakness. Readers come before all others, if the protocol wants them.
func eligible(candidates []Candidate, need Need) (all []*Candidate) {
	for i, c := range candidates {
		if c.LeftOut == "" || len(c.passedOver) > 0 {
			all = append(all, &candidates[i])
		}
	}
	readers := slice.Filter(all, func(c *Candidate) bool { return c.CLI != nil && c.CLI.SupportsAccess(provider.ReadAccess) })
	if need.Readers && len(readers) > 0 {
		return readers
	}
	return all
}

// seatEachVendor replaces the one seat of an Ollama by the largest model of each vendor that has no seat yet.
func (r *Roster) seatEachVendor(c *Candidate, seatedFor map[string]string) {
	if c.LeftOut != "" {
		return
	}
	installed := r.installedSeats(c.Source)
	if len(installed) == 0 {
		return
	}
	delete(seatedFor, c.Seat.VendorOf(""))
	c.Seats = nil
	for _, seat := range installed {
		if seatedFor[seat.Vendor] == "" {
			seatedFor[seat.Vendor], c.Seats = seat.Provider, append(c.Seats, seat)
		}
	}
	if len(c.Seats) == 0 {
		c.LeftOut = "the makers of its models already have seats"
	}
}

// discover seats one provider for each vendor found.
func (r *Roster) discover(need Need, quorum int) (seating Seating, err error) {
	candidates, err := r.Candidates(need, quorum)
	if err != nil {
		return seating, err
	}
	var passedOver []record.Seat
	for _, c := range eligible(candidates, need) {
		seating.Seats, passedOver = append(seating.Seats, c.Seats...), append(passedOver, c.passedOver...)
	}
	if len(seating.Seats) == 0 {
		seating.Warnings = []string{"No provider from another vendor is set up, so the host's own subagents sit. `council status` shows how to add one."}
		return seating, nil
	}
	if len(passedOver) > 0 && (need.Most == 0 || len(seating.Seats) < need.Most) {
		seating.PassedOver = passedOverNote(seating.Seats, passedOver)
		seating.Warnings = []string{seating.PassedOver}
	}
	if need.Most > 0 && len(seating.Seats) > need.Most {
		// A seat of unknown strength counts as tier 3.
		slices.SortStableFunc(seating.Seats, func(a, b record.Seat) int { return cmp.Compare(cmp.Or(a.Tier, 3), cmp.Or(b.Tier, 3)) })
		seating.Seats = seating.Seats[:need.Most]
	}
	return seating, nil
}
