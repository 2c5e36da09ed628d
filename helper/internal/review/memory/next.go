package memory

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	// mostClosed is how many fixed or refuted findings are kept in case they come back.
	mostClosed = 100
	// mostCauses bounds record.Remembered.Causes.
	mostCauses = 20
)

// Next is the memory that a finished review leaves. find, which may be nil, reads the files of findings that the material does not show.
func Next(input record.Input, run *record.Run, find findings.FileFinder) record.Memory {
	recall, review := input.Recall, run.Result.Review
	if review == nil {
		return recall.Memory
	}
	next := record.Memory{Baseline: recall.Memory.Baseline}
	for _, f := range review.Findings {
		next.Findings = append(next.Findings, remember(f, input, find))
	}
	anyFixed := slices.ContainsFunc(review.Findings, func(f record.Finding) bool { return f.State == record.StateFixed })
	closed := 0
	for _, f := range recall.Memory.Findings {
		if _, err := next.Find(f.ID); err == nil {
			continue
		}
		if !isLive(f) {
			closed++
		}
		if isLive(f) || closed <= mostClosed {
			next.Findings = append(next.Findings, f)
		}
	}
	switch judged := len(review.Judges) > 0; {
	case recall.Unchanged && len(review.Gaps) == 0:
	case judged && len(review.Gaps) == 0 && run.Error == nil:
		now := recall.Now
		now.Run, now.Judges = run.ID, review.Judges
		now.Partial = run.Result.LostJudges() || recall.Continues && recall.Memory.Baseline.Partial
		next.Baseline = &now
	case anyFixed, judged && (!recall.Continues || recall.Unchanged):
		// The old baseline was reached with those findings open, or this review has left a doubt about its lines.
		next.Baseline = nil
	}
	return next
}

func isLive(f record.Remembered) bool {
	return f.State == record.StateOpen || f.State == record.StateDismissed
}

// remember adds to a finding what it takes to find it again.
func remember(f record.Finding, input record.Input, find findings.FileFinder) record.Remembered {
	recall, m := input.Recall, input.Material
	c, _ := slice.Find(recall.Carried, func(c record.Carried) bool { return c.ID == f.ID })
	r := c.Remembered
	r.Finding = withoutSource(f)
	if f.State == record.StateFixed {
		// It keeps the lines that it had while it stood, by which it is recognised if they come back.
		r.FixedAt, r.Gone = recall.Now.Change, !c.Intact
		return r
	}
	items := slices.Concat(m.Items, slice.Map(m.Background, func(e material.Excerpt) material.Item { return e.Item }))
	if anchor, shown := anchorIn(items, f.Place); shown {
		r.Anchor = anchor
	} else if f.Line > 0 && (!c.Intact || f.Place != c.Place) {
		r.Anchor = anchorInFile(f, find)
	}
	if whole := anchorInFile(f, find); len(whole.Headings) > len(r.Anchor.Headings) && slices.Equal(whole.Lines, r.Anchor.Lines) {
		r.Anchor.Headings = whole.Headings // a diff shows only those that are near
	}
	diff, inChange := slice.Find(recall.Now.Diffs, func(d record.SeenDiff) bool { return d.Path == f.Path })
	r.Anchor.Diff, r.Anchor.Listed = cmp.Or(diff.Sum, recall.Now.Change), f.Path != "" && m.Review.Repository.Has(f.Path)
	if r.Causes = nil; !inChange {
		r.Causes = slice.Map(recall.Now.Diffs[:min(len(recall.Now.Diffs), mostCauses)], func(d record.SeenDiff) string { return d.Path })
	}
	r.FixedAt, r.Gone, r.Uncommitted = "", false, recall.Uncommitted
	if r.Base == "" || c.Due {
		r.Base = Digest(m.Sources.From)
	}
	isMissing := func(c record.Check) bool { return c.Answer == record.CheckMissing }
	r.Owed = f.State == record.StateOpen && f.Standing != record.Confirmed && slices.ContainsFunc(f.Checks, isMissing)
	if !r.Owed || r.AsOf == "" {
		r.AsOf = recall.Now.Change
	}
	return r
}

// withoutSource leaves a finding no code but its own line.
func withoutSource(f record.Finding) record.Finding {
	f.Excerpt, f.New, f.Back, f.Claims = "", false, false, slices.Clone(f.Claims)
	for i := range f.Claims {
		f.Claims[i].Quote = ""
	}
	return f
}

// Merge joins the memory that a review leaves with the stored one, which others may have changed since the review read base.
// renamed has the new id of each finding of the review whose id another review has meanwhile given to a different one.
func Merge(base, stored, next record.Memory) (merged record.Memory, renamed map[string]string) {
	merged, renamed = record.Memory{Baseline: next.Baseline}, map[string]string{}
	for _, ours := range next.Findings {
		before, _ := base.Find(ours.ID)
		theirs, _ := stored.Find(ours.ID)
		switch {
		case theirs == nil || reflect.DeepEqual(before, theirs):
		case reflect.DeepEqual(before, &ours) && ours.State != record.StateOpen:
			ours = *theirs
		case before == nil && findings.Similarity(ours.Finding, theirs.Finding) < leastNearby:
			id := freeID(ours.ID+ours.Title, func(id string) bool {
				_, err := next.Find(id)
				return err == nil
			})
			renamed[ours.ID], ours.ID = id, id
		default:
			ours = mergeOne(cmp.Or(before, &record.Remembered{}), *theirs, ours)
		}
		merged.Findings = append(merged.Findings, ours)
	}
	for _, theirs := range stored.Findings {
		before, _ := base.Find(theirs.ID)
		if _, err := merged.Find(theirs.ID); err != nil && !reflect.DeepEqual(before, &theirs) {
			merged.Findings = append(merged.Findings, theirs)
		}
	}
	return merged, renamed
}

// mergeOne joins two changes to a finding. What the user decided wins, and a blocker that either upheld stays open.
func mergeOne(before *record.Remembered, theirs, ours record.Remembered) record.Remembered {
	decided := !reflect.DeepEqual(before.Dismissal, theirs.Dismissal) && theirs.State != record.StateFixed
	switch {
	case decided && ours.State != record.StateFixed && !slices.Equal(ours.Anchor.Lines, theirs.Anchor.Lines):
		return theirs // a dismissal is of those lines
	case decided && ours.State != record.StateFixed:
		ours.SetDismissal(theirs.Dismissal)
	case theirs.Blocks && !ours.Blocks && ours.State != record.StateDismissed && (theirs.AsOf != before.AsOf || !before.Blocks):
		return theirs
	}
	if theirs.AwaitsAnswer() && !reflect.DeepEqual(before.Dispute, theirs.Dispute) && ours.State == record.StateOpen {
		ours.Dispute = theirs.Dispute
	}
	return ours
}

// Shrink makes a memory's JSON fit so many bytes, as far as it can without losing an open or dismissed finding.
// What it gives up only makes the next review say less of a finding, or judge more.
func Shrink(m record.Memory, bytes int) record.Memory {
	m.Findings = slices.Clone(m.Findings)
	steps := []func(){
		func() {
			for i, f := range m.Findings {
				f.Claims, f.Checks = f.Claims[:min(len(f.Claims), 1)], nil
				m.Findings[i].Finding = withTexts(f.Finding, func(s string) string { return text.Clip(s, 300) })
			}
		},
		func() {
			if m.Baseline != nil {
				m.Baseline = new(*m.Baseline)
				m.Baseline.Diffs = slice.Map(m.Baseline.Diffs, func(d record.SeenDiff) record.SeenDiff { return record.SeenDiff{Path: d.Path, Sum: d.Sum} })
			}
		},
		func() {
			m.Findings = slice.Filter(m.Findings, isLive)
		},
		func() { m.Baseline = nil },
	}
	for _, step := range steps {
		if data, _ := json.Marshal(m); len(data) > bytes {
			step()
		}
	}
	return m
}
