package jsonreply

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// noChoice is the choice of a chair who follows no proposal.
const noChoice = "none"

// Verdict is the chair's reply.
type Verdict struct {
	record.Judgement
	MinorityReport string
}

// VerdictSchema describes a Verdict.
func (p Parser) VerdictSchema() Schema {
	choice := fields{{"reasons", listOf(aString())}, {"choice", oneOf(append(slices.Clone(p.Letters), noChoice)...)}}
	if !p.Options {
		choice = append(choice, field{"agreeing", listOf(oneOf(p.Letters...))})
	}
	return objectOf(append(choice,
		field{"override_reason", aString()},
		field{"decision", aString()},
		field{"first_action", aString()},
		field{"would_change", listOf(aString())},
		field{"premise", aString()},
		field{"minority_report", aString()},
	)...)
}

// ReadVerdict reads the chair's reply. A choice other than the tally's winner must come with its reason.
func (p Parser) ReadVerdict(reply, winner string) (Verdict, error) {
	o, err := p.findObject(reply, "choice")
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{
		Judgement: record.Judgement{
			Decision: asText(o["decision"]), Reasons: asTexts(o["reasons"]), FirstAction: asText(o["first_action"]),
			WouldChange: asTexts(o["would_change"]), Premise: asText(o["premise"]),
		},
		MinorityReport: strings.Join(asTexts(o["minority_report"]), "\n\n"),
	}
	if letter, ok := p.readLetter(o["choice"]); ok {
		v.Choice = letter
	} else if !strings.EqualFold(letter, noChoice) {
		return Verdict{}, fmt.Errorf(`"choice" must be one of %s, or %q`, p.letterList(), noChoice)
	}
	v.Agreeing = p.readAgreeing(o["agreeing"], v.Choice)
	if v.Choice != winner {
		v.OverrideReason = asText(o["override_reason"])
		if v.OverrideReason == "" {
			return Verdict{}, fmt.Errorf(`"choice" is not %s, which won the tally, and "override_reason" does not say why`, winner)
		}
	}
	given := []int{len(v.Decision), len(v.Reasons), len(v.FirstAction), len(v.WouldChange)}
	if i := slices.Index(given, 0); i >= 0 {
		return Verdict{}, fmt.Errorf("%q is missing or empty", []string{"decision", "reasons", "first_action", "would_change"}[i])
	}
	return v, nil
}

// readAgreeing reads the proposals that back a verdict. The chosen one is among them, even if the chair lists only the others.
func (p Parser) readAgreeing(given any, choice string) []string {
	if given == nil || p.Options {
		return nil
	}
	named := []string{choice}
	for _, item := range asList(given) {
		if letter, ok := p.readLetter(item); ok {
			named = append(named, letter)
		}
	}
	return slice.Filter(p.Letters, func(letter string) bool { return slices.Contains(named, letter) })
}

// RescoreSchema describes the referee's account of a debate. A new score sits within its concession, so there is none without one.
func (p Parser) RescoreSchema() Schema {
	revision := objectOf(field{"dimension", oneOf(p.Dimensions...)}, field{"score", aScore()})
	return objectOf(
		field{"concessions", listOf(objectOf(
			field{"proposal", oneOf(p.Letters...)}, field{"point", aString()}, field{"new_scores", listOf(revision)},
		))},
		field{"unresolved", listOf(aString())},
	)
}

// ReadRescore reads the referee's reply into a hearing's concessions, revisions and unresolved points.
func (p Parser) ReadRescore(reply string) (record.Hearing, error) {
	o, err := p.findObject(reply, "concessions")
	if err != nil {
		return record.Hearing{}, err
	}
	r := record.Hearing{Unresolved: asTexts(o["unresolved"])}
	for _, item := range asList(o["concessions"]) {
		letter, ok := p.readLetter(asObject(item)["proposal"])
		if !ok || pointOf(item) == "" {
			return record.Hearing{}, fmt.Errorf(`each concession needs a "point", and a "proposal" that is one of %s`, p.letterList())
		}
		concession := record.Concession{Proposal: letter, Point: pointOf(item)}
		r.Concessions = append(r.Concessions, concession)
		for _, given := range asList(asObject(item)["new_scores"]) {
			if err := p.addRevision(&r, concession, asObject(given)); err != nil {
				return record.Hearing{}, err
			}
		}
	}
	return r, nil
}

// addRevision adds a new score. Of two for one dimension of one proposal, the later stands.
func (p Parser) addRevision(r *record.Hearing, c record.Concession, given object) error {
	dimension := snakeCase(asText(given["dimension"]))
	if !slices.Contains(p.Dimensions, dimension) {
		return fmt.Errorf("%q is not one of the dimensions", dimension)
	}
	n, err := readScore(given["score"])
	r.Revisions = slices.DeleteFunc(r.Revisions, func(old tally.Revision) bool { return old.Proposal == c.Proposal && old.Dimension == dimension })
	r.Revisions = append(r.Revisions, tally.Revision{Proposal: c.Proposal, Dimension: dimension, Score: n, Reason: c.Point})
	return err
}
