package memory

import (
	"cmp"
	"slices"
	"strconv"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/slice"
)

// mostEarlierClaims bounds the earlier wordings that a finding keeps when it is raised in new ones.
const mostEarlierClaims = 4

// Ledger follows the carried findings through one review. Call Match, Join, and after the checks Settle.
type Ledger struct {
	recall  *record.Recall
	items   []material.Item
	carried map[string]record.Carried
	// raised has the ids that judges raised again.
	raised map[string]bool
	// besideDismissed are the titles of findings that only a checker can tell from a dismissed one.
	besideDismissed []string
	// due has the ids that go to a checker, whoever raised them, and kept those that stay as they are.
	due, kept map[string]bool
}

// NewLedger starts the ledger of a review. Without a recall, every finding is new.
func NewLedger(recall *record.Recall, items []material.Item, evidence findings.Evidence) *Ledger {
	l := &Ledger{
		recall: cmp.Or(recall, &record.Recall{}), items: items,
		carried: map[string]record.Carried{}, raised: map[string]bool{}, due: map[string]bool{}, kept: map[string]bool{},
	}
	for _, c := range l.recall.Carried {
		c.Claims = slices.Clone(c.Claims)
		if c.Excerpt = cmp.Or(evidence.Excerpt(c.Place), c.Excerpt); c.State == record.StateFixed {
			c.Excerpt = ""
		}
		l.carried[c.ID] = c
	}
	return l
}

// Join returns the judges' findings, followed by the carried ones that they did not raise and that belong in the result.
// partOf gives the part of the material with which a place is checked.
func (l *Ledger) Join(found []record.Finding, partOf func(record.Place) int) (all []record.Finding) {
	for _, f := range found {
		c, known := l.carried[f.ID]
		if known && c.State == record.StateOpen {
			f = l.raisedAgain(c, f)
		} else if wonDispute(c) {
			f.Dispute, l.due[f.ID] = c.Dispute, true
		}
		if c.State != record.StateDismissed {
			all = append(all, f)
		}
	}
	for _, c := range l.recall.Carried {
		c = l.carried[c.ID]
		if l.raised[c.ID] && c.State != record.StateDismissed || !l.isListed(c) {
			continue
		}
		c.Claims[0].Part = partOf(c.Place)
		if l.due[c.ID], l.kept[c.ID] = c.Due, !c.Due; c.Due {
			c.Checks = nil
		}
		all = append(all, c.Finding)
	}
	return all
}

// raisedAgain adds the claims of a repeat to an open finding, which never becomes milder.
func (l *Ledger) raisedAgain(c record.Carried, repeat record.Finding) record.Finding {
	f := c.Finding
	f.Claims = slices.Clone(f.Claims[:min(len(f.Claims), mostEarlierClaims)])
	for _, claim := range repeat.Claims {
		if !slices.ContainsFunc(f.Claims, func(c record.Claim) bool {
			return c.Seat == claim.Seat && c.Title == claim.Title && c.Severity == claim.Severity
		}) {
			f.Claims = append(f.Claims, claim)
		}
	}
	if c.Due && repeat.Severity.IsBlocker() && !findings.NeedsCheck(repeat) {
		// No checker will say whether the old title is still true of the edited code, so the judges' new one leads.
		f.Title, f.Fix, f.Replacement = repeat.Title, repeat.Fix, repeat.Replacement
		lead := slices.IndexFunc(f.Claims, func(c record.Claim) bool { return c.Title == repeat.Claims[0].Title })
		f.Claims[0], f.Claims[lead] = f.Claims[lead], f.Claims[0]
	}
	f.Claims[0].Part, f.Seats = repeat.Claims[0].Part, slice.Unique(slices.Concat(f.Seats, repeat.Seats))
	if (!c.Intact || c.Line == 0) && repeat.Line > 0 {
		f.Place, f.Claims[0].Place, f.Code, f.Excerpt = repeat.Place, repeat.Place, repeat.Code, repeat.Excerpt
		f.Fix, f.Replacement = cmp.Or(repeat.Fix, f.Fix), repeat.Replacement
	}
	if c.Blocks && !c.Due {
		l.kept[c.ID] = true
		return f
	}
	if repeat.Severity.Rank() < f.Severity.Rank() {
		f.Severity = repeat.Severity
	}
	// Earlier claims do not corroborate a new one, and a blocker that two vendors raise now is not open to refutation.
	l.due[c.ID], f.Checks = c.AwaitsAnswer() || c.Due && findings.NeedsCheck(repeat), nil
	return f
}

// isListed reports whether a carried finding belongs in the result. One that is no longer open does only for the change that settled it.
func (l *Ledger) isListed(c record.Carried) bool {
	switch c.State {
	case record.StateOpen, record.StateDismissed:
		return true
	case record.StateFixed:
		before, _ := l.recall.Memory.Find(c.ID)
		return c.FixedAt == l.recall.Now.Change && (l.recall.Unchanged || before == nil || before.State != record.StateFixed)
	default:
		return l.recall.Unchanged && c.AsOf == l.recall.Now.Change
	}
}

// NeedsCheck reports whether a finding goes to checkers. Without crossCheck only one does that is or may be an earlier one, which nothing else could close.
func (l *Ledger) NeedsCheck(f record.Finding, crossCheck bool) bool {
	mayBeDismissed := f.ID == "" && f.Severity.IsBlocker() && slices.Contains(l.besideDismissed, f.Title)
	return l.due[f.ID] || mayBeDismissed || crossCheck && !l.kept[f.ID] && findings.NeedsCheck(f)
}

// Settle judges the findings by their checks, and gives each its id and state. late are the new notes about lines that have passed.
func (l *Ledger) Settle(all []record.Finding, duplicates []findings.Duplicate) (settled, late []record.Finding) {
	for _, f := range l.judge(all, duplicates) {
		c, known := l.carried[f.ID]
		if !l.kept[f.ID] {
			l.setState(&f, c)
		}
		isUnanswered := len(f.Checks) > 0 && !slices.ContainsFunc(f.Checks, isAnswer)
		if f.New && !f.Blocks && !c.New && !isUnanswered && l.recall.Continues && !isNew(l.recall, f.Place) {
			f.ID, f.State, f.New = "", "", false
			late = append(late, f)
			continue
		}
		if before, err := l.recall.Memory.Find(f.ID); err == nil {
			f.Back = f.New && before.State == record.StateFixed
		}
		if !known {
			f.ID = freeID(l.idBasis(f), func(id string) bool {
				_, err := l.recall.Memory.Find(id)
				return err == nil || slices.ContainsFunc(settled, func(other record.Finding) bool { return other.ID == id })
			})
		}
		settled = append(settled, f)
	}
	return settled, late
}

// judge is findings.Settle for findings that may have an id. A kept finding is not judged again.
func (l *Ledger) judge(all []record.Finding, duplicates []findings.Duplicate) []record.Finding {
	dropped := map[int]bool{}
	for _, d := range duplicates {
		// A checker is never asked about a kept finding, so that can only be the second.
		f, kept := &all[d[0]], all[d[1]]
		if f.ID != "" || !l.kept[kept.ID] || dropped[d[0]] {
			continue
		}
		switch outgrows := findings.Settle([]record.Finding{*f}, nil)[0].Blocks && !kept.Blocks; {
		case kept.State == record.StateDismissed && kept.Path == f.Path, kept.State == record.StateOpen && !outgrows:
			dropped[d[0]] = true
		case kept.State == record.StateOpen:
			f.ID, l.kept[kept.ID], dropped[d[1]] = kept.ID, false, true
		}
	}
	var active, kept []record.Finding
	index := map[int]int{}
	for i, f := range all {
		switch {
		case dropped[i]:
		case l.kept[f.ID]:
			kept = append(kept, f)
		default:
			index[i], active = len(active), append(active, f)
		}
	}
	var merges []findings.Duplicate
	for _, d := range duplicates {
		a, hasA := index[d[0]]
		if b, hasB := index[d[1]]; hasA && hasB {
			merges = append(merges, findings.Duplicate{a, b})
		}
	}
	return append(findings.Settle(active, merges), kept...)
}

// setState gives a finding the state that its checks call for. c is zero if it was not carried.
func (l *Ledger) setState(f *record.Finding, c record.Carried) {
	if c.AwaitsAnswer() && c.State == record.StateOpen {
		f.Dispute = c.Dispute
	}
	if f.AwaitsAnswer() && slices.ContainsFunc(f.Checks, isAnswer) {
		f.Dispute = &record.Dispute{Argument: c.Dispute.Argument, Answered: true}
	}
	switch wasOpen := c.State == record.StateOpen; {
	case f.Standing != record.Refuted:
		f.State, f.New = record.StateOpen, !wasOpen || c.New
	case wasOpen && c.AsOf == l.recall.Now.Change:
		f.State = "" // nothing was edited, so nothing was fixed
	case wasOpen || c.State == record.StateFixed:
		f.State, f.New, f.Code, f.Excerpt, f.DismissalEnded = record.StateFixed, false, cmp.Or(c.OldCode, f.Code), "", ""
	}
}

// wonDispute reports whether an argument refuted a finding about these very lines. If it is raised again, checkers see that argument.
func wonDispute(c record.Carried) bool { return c.State == "" && c.Dispute != nil && c.Intact }

func isAnswer(c record.Check) bool {
	return c.Answer != record.CheckMissing && c.Answer != record.CheckSame
}

// idBasis is what a finding's id is made from: its file and its line's text, so that even reviews without a memory agree on it.
func (l *Ledger) idBasis(f record.Finding) string {
	if anchor, found := anchorIn(l.items, f.Place); found {
		return Digest(f.Path, string(anchor.Lines[:4]))
	}
	return Digest(f.Path, squeeze(cmp.Or(f.Code, f.Title)))
}

// freeID makes an id that is not taken.
func freeID(basis string, taken func(id string) bool) string {
	for n := 0; ; n++ {
		if id := Digest(basis, strconv.Itoa(n))[:6]; !taken(id) {
			return id
		}
	}
}

// OpenElsewhere lists the open blockers that do not concern this change.
func (l *Ledger) OpenElsewhere() (open []record.Finding) {
	for _, f := range l.recall.Memory.Findings {
		if _, concerns := l.carried[f.ID]; f.Blocks && !concerns {
			f.Blocks, f.New = false, false
			open = append(open, f.Finding)
		}
	}
	return open
}
