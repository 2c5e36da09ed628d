package memory

import (
	"bytes"
	"slices"

	"claude-council/helper/internal/record"
)

// testDismissal ends a dismissal if code that its reason may rest on has changed, such as a guard above or the function that it was in.
func testDismissal(c *record.Carried, at site) {
	switch {
	case !c.Intact:
		c.EndDismissal("its code was edited")
	case at.fit != intact: // it is about no lines
	case !hasAll(at.side.lead(at.from, 0), c.Anchor.Headings):
		c.EndDismissal("the blocks around it are no longer the same")
	case !at.sameLead:
		c.EndDismissal("a line just above it was edited or deleted")
	default:
		c.AddedAbove = !bytes.HasPrefix(pack(at.side.lead(at.from, neighbours)), c.Anchor.Lead)
	}
}

// hasWordsOf reports whether each judge of f gave it a title that known has had. One word can make it another fault.
func hasWordsOf(f, known record.Finding) bool {
	return !slices.ContainsFunc(f.Claims, func(claim record.Claim) bool {
		return !slices.ContainsFunc(known.Claims, func(c record.Claim) bool { return c.Title == claim.Title })
	})
}
