package decide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// generalCriteria serve if neither the question nor an advisor names any.
var generalCriteria = []string{"Fit to the goal", "Cost and effort", "Risk", "Ease of changing course"}

// findOptions makes the decision a comparison, if the question offers options.
func (d *decisionState) findOptions() {
	words := protocol.OptionsIn(d.Request.Question)
	if !d.Request.FindsOptions {
		return
	}
	if words == nil {
		if protocol.SuggestsOptions(d.Request.Question) {
			d.Warn("No options were found, so this was weighed as an open question. To score options against criteria, give each with `--option`.")
		}
		return
	}
	d.Comparison = &record.Comparison{Criteria: protocol.CriteriaIn(d.Request.Question)}
	if len(d.Comparison.Criteria) > 0 {
		d.Comparison.CriteriaBy = record.CriteriaByUser
	}
	labels := freeLabels(d.Context.Text, len(words)+1)
	for i, option := range words {
		d.Comparison.Options = append(d.Comparison.Options, record.Option{ID: labels[i], Text: option})
	}
	d.addedLabel = labels[len(words)]
}

// casesBrief is what an advisor is told about the options.
type casesBrief struct {
	Options  []record.Option
	Criteria []string
	MayAdd   bool
	// Words is the length of one case.
	Words int
}

// briefFor starts each advisor at another option. Only one may add an option, or several would add the same in other words.
func (d *decisionState) briefFor(seat record.Seat) *casesBrief {
	c := d.Comparison
	if c == nil {
		return nil
	}
	start := slices.IndexFunc(d.Seats, func(s record.Seat) bool { return s.ID == seat.ID }) % len(c.Options)
	total := cmp.Or(map[string]int{"brief": 150, "detailed": 900}[string(d.Request.Verbosity)], 400)
	return &casesBrief{slices.Concat(c.Options[start:], c.Options[:start]), c.Criteria, seat.ID == d.adder(), max(total/len(c.Options)/10*10, 50)}
}

// adder is the seat that may add an option: the last one that sees the material.
func (d *decisionState) adder() string {
	for _, seat := range slices.Backward(d.Seats) {
		if seat.Role.ID != outsiderLens {
			return seat.ID
		}
	}
	return ""
}

// makeCases has every advisor argue for every option. So no option depends on one seat's skill, lens or survival,
// and no reviewer has a case of its own to favour.
func (d *decisionState) makeCases(ctx context.Context, seats []record.Seat) error {
	turns := slice.Map(seats, func(seat record.Seat) engine.Turn {
		turn := d.adviceTurn(seat)
		turn.Seat = seat
		return turn
	})
	options := slices.Clone(d.Comparison.Options)
	read := func(call record.Call) (cases, error) { return readCases(d.Anonymise(call), options) }
	readings, err := protocol.ParseRound(ctx, d.Session, record.AdviseRound, turns, read)
	if err != nil {
		return err
	}
	bySeat := map[string]cases{}
	for i, r := range readings {
		if !r.Answered() {
			continue
		}
		c := r.Value
		if r.Repair.Answered() {
			// A repair may hold only what the first reply lacked, and opens with its apology.
			delete(r.Value.sections, openingSection)
			c, _ = read(r.Call)
			for key, section := range r.Value.sections {
				c.sections[key] = cmp.Or(c.sections[key], section)
			}
			c.added = cmp.Or(c.added, r.Value.added)
		}
		for key, section := range c.sections {
			c.sections[key] = withoutLens(section, seats[i].Role.Name)
		}
		if !slices.ContainsFunc(options, func(o record.Option) bool { return c.sections[o.ID] != "" }) {
			d.Unreadable = append(d.Unreadable, r.Seat)
			d.Warn(fmt.Sprintf("The reply of %s lacks the headings that say which option each case is for, even after a repair, and was not shown to the reviewers.", r.Seat))
			continue
		}
		bySeat[r.Seat], d.advice = c, append(d.advice, r.Call)
	}
	d.addOption(bySeat[d.adder()])
	if len(d.advice) < d.size.AdvisorQuorum {
		failure := quorumError(len(d.advice), len(d.Seats), d.size.AdvisorQuorum, "advisors made their cases")
		if len(d.Unreadable) > 0 {
			return failure.Hint("%s answered without a heading for each option; the report keeps the replies. Ask again, or seat other models with --providers",
				strings.Join(d.Unreadable, ", "))
		}
		return failure
	}
	d.settleCriteria(bySeat)
	d.gatherCases(bySeat)
	return nil
}

// addOption adds the option that the adder thought of, unless the user has it already.
func (d *decisionState) addOption(c cases) {
	added := record.Option{ID: d.addedLabel, Text: text.Clip(text.Line(named(d.Decision, c.added)), 200), AddedBy: d.adder()}
	if c.added == "" || slices.ContainsFunc(d.Comparison.Options, func(o record.Option) bool { return strings.EqualFold(o.Name(), added.Name()) }) {
		return
	}
	c.sections[added.ID] = c.sections[addedSection]
	d.Comparison.Options = append(d.Comparison.Options, added)
}

// settleCriteria takes the criteria of the strongest advisor with no option of its own, unless the question lists some.
func (d *decisionState) settleCriteria(bySeat map[string]cases) {
	c := d.Comparison
	if len(c.Criteria) > 0 {
		return
	}
	c.Criteria = generalCriteria
	for _, seat := range roster.ByStrength(d.impartialSeats()) {
		if criteria := bySeat[seat.ID].criteria(); len(criteria) > 0 {
			c.Criteria, c.CriteriaBy = criteria, seat.ID
			return
		}
	}
}

// gatherCases makes one response of each option, with all of its cases in a shuffled order.
func (d *decisionState) gatherCases(bySeat map[string]cases) {
	authors := d.Blind(d.advice)
	d.objections = slice.Unique(slice.NonEmpty(slice.Map(authors, func(r protocol.Response) string { return bySeat[r.Seat].objection() })...))
	for i := range d.Comparison.Options {
		option := &d.Comparison.Options[i]
		parts := []string{"The option: " + option.Text}
		for _, author := range authors {
			if section := bySeat[author.Seat].sections[option.ID]; section != "" {
				option.Cases++
				parts = append(parts, fmt.Sprintf("Case %d for it:\n%s", option.Cases, section))
			}
		}
		if option.Cases == 0 {
			parts = append(parts, "No advisor made its case. Work out the best one yourself.")
			d.Warn(fmt.Sprintf("No advisor argued for “%s”, even when asked again. It was scored without a case.", option.Name()))
		}
		d.blinded = append(d.blinded, protocol.Response{Label: option.ID, Text: strings.Join(parts, "\n\n")})
	}
}

// impartialSeats returns the active seats but the one that added an option, and where others remain, but those with its model.
func (d *decisionState) impartialSeats() []record.Seat {
	seats := d.ActiveSeats(d.Seats)
	if d.Comparison == nil || !slices.ContainsFunc(d.Comparison.Options, func(o record.Option) bool { return o.AddedBy != "" }) {
		return seats
	}
	author, _ := slice.Find(d.Seats, func(s record.Seat) bool { return s.ID == d.adder() })
	for _, impartial := range []func(record.Seat) bool{
		func(s record.Seat) bool { return s.Provider != author.Provider || s.Model != author.Model },
		func(s record.Seat) bool { return s.ID != author.ID },
	} {
		if others := slice.Filter(seats, impartial); len(others) > 0 {
			return others
		}
	}
	return seats
}

// dimensions are what is scored: the criteria of a comparison, or else the rubric for proposals.
func (d *decisionState) dimensions() []catalog.Dimension {
	if d.Comparison == nil {
		return catalog.Dimensions()
	}
	dimensions := make([]catalog.Dimension, len(d.Comparison.Criteria))
	for i, name := range d.Comparison.Criteria {
		// Vendors allow few characters in a schema's keys, so the name cannot be one.
		dimensions[i] = catalog.Dimension{ID: fmt.Sprint("criterion_", i+1), Name: name, Weight: 1}
	}
	return dimensions
}
