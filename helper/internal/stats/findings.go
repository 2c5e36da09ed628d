package stats

import (
	"cmp"
	"fmt"
	"slices"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
)

// Blockers counts a model's blockers by how they stood when they were raised.
type Blockers struct {
	Corroborated int `json:"corroborated"`
	Confirmed    int `json:"confirmed"`
	Unchecked    int `json:"unchecked"`
	Refuted      int `json:"refuted"`
	Ungrounded   int `json:"ungrounded"`
}

// Findings counts a model's findings of every severity by what has become of them.
type Findings struct {
	Raised    int `json:"raised"`
	Fixed     int `json:"fixed"`
	Dismissed int `json:"dismissed"`
	Refuted   int `json:"refuted"`
}

// history is one finding over all the reviews that showed it.
type history struct {
	// authors raised it, in the review that has it as first.
	authors     []*Model
	first, last record.Finding
}

// addFindings notes a review's findings. Reviews come oldest first, so the first to show a finding has its authors.
func (c *Counter) addFindings(run *record.Run, authors map[string]*Model) {
	if run.Result.Review == nil {
		return
	}
	for i, f := range run.Result.Findings {
		// The findings of earlier versions have no id, so each is one of its own.
		id := cmp.Or(f.ID, fmt.Sprint(c.runs, "/", i))
		h := cmp.Or(c.findings[id], &history{})
		if len(h.authors) == 0 {
			h.first, h.authors = f, slice.Filter(slice.Map(f.Seats, func(seat string) *Model { return authors[seat] }), func(m *Model) bool { return m != nil })
		}
		h.last, c.findings[id] = f, h
	}
}

// Update takes the states that a branch remembers, since a user dismisses a finding after its last review.
func (c *Counter) Update(memory record.Memory) {
	for _, f := range memory.Findings {
		if h := c.findings[f.ID]; h != nil {
			h.last = f.Finding
		}
	}
}

// countFindings counts each finding once for every model that raised it.
func (c *Counter) countFindings() {
	for _, m := range c.models {
		m.Blockers, m.Findings = Blockers{}, Findings{}
	}
	for _, h := range c.findings {
		wasBlocker := h.first.Severity.IsBlocker() || len(h.first.Claims) > 0 && h.first.Claims[0].Severity.IsBlocker()
		for i, m := range h.authors {
			if slices.Index(h.authors, m) < i {
				continue
			}
			m.Findings.add(h.last)
			if wasBlocker {
				m.Blockers.add(h.first)
			}
		}
	}
}

func (counts *Findings) add(f record.Finding) {
	counts.Raised++
	switch {
	case f.State == record.StateFixed:
		counts.Fixed++
	case f.State == record.StateDismissed:
		counts.Dismissed++
	case f.Standing == record.Refuted:
		counts.Refuted++
	}
}

// add counts a blocker under its standing.
func (b *Blockers) add(finding record.Finding) {
	standing := finding.Standing
	if standing == record.Unchecked && !slices.ContainsFunc(finding.Claims, func(c record.Claim) bool { return !c.Ungrounded }) {
		standing = record.Ungrounded // it blocks, but citing files that do not exist still says something of its author
	}
	switch standing {
	case record.Corroborated:
		b.Corroborated++
	case record.Confirmed:
		b.Confirmed++
	case record.Unchecked:
		b.Unchecked++
	case record.Refuted, record.Minor:
		b.Refuted++
	case record.Ungrounded:
		b.Ungrounded++
	}
}
