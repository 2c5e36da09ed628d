package memory

import (
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
)

// RecallDraft carries the blockers of a plan's draft to its revision, against which each is checked.
// A plan is written anew, so its lines are not followed.
func RecallDraft(blockers []record.Finding, redact func(string) string) *record.Recall {
	recall := &record.Recall{Now: record.Baseline{Change: "revision"}}
	for _, f := range blockers {
		c := record.Carried{Remembered: record.Remembered{Finding: withTexts(withoutSource(f), redact)}, Due: true}
		if c.Path == material.Stdin {
			c.Place, c.OldCode, c.Code = record.Place{}, c.Code, ""
			for i := range c.Claims {
				c.Claims[i].Place, c.Claims[i].Flags = c.Place, nil
			}
		}
		recall.Carried = append(recall.Carried, c)
	}
	return recall
}
