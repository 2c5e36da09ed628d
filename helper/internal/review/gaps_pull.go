package review

import (
	"fmt"
	"slices"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// hiddenBlockerGaps keeps a pull request from passing because a push made a blocker's file one that is not reviewed, such as a binary one.
func (r *reviewState) hiddenBlockerGaps() (gaps []string) {
	for _, o := range r.Material.Manifest.Omitted {
		hasBlocker := slices.ContainsFunc(r.review.OpenElsewhere, func(f record.Finding) bool { return f.Path == o.Path })
		if r.Request.Pull != "" && hasBlocker && o.Cause != material.Excluded && !o.Unreviewed {
			gaps = append(gaps, fmt.Sprintf("A blocker is open in %s, which could not be reviewed (%s). Dismiss it if it no longer holds.", text.Clip(text.Line(o.Path), 200), o.Reason))
		}
	}
	return gaps
}
