package memory

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// carry gives a finding the place and the state that the new code calls for. It reports false if the
// finding does not concern this change, and so stays in the memory as it is.
func (r *recaller) carry(old record.Remembered) (c record.Carried, concerns bool) {
	if len(old.Claims) == 0 || r.isLeftOut(old.Path) {
		return c, false
	}
	c.Remembered = old
	c.Finding, c.Path = withTexts(old.Finding, r.Redact), cmp.Or(r.renamed[old.Path], old.Path)
	c.New = false
	var at site
	if hasLines(old) {
		c.Path, at = r.find(c.Remembered)
	}
	sameChange := old.AsOf == r.Now.Change
	c.Intact = sameChange || at.fit == intact || !hasLines(old) && old.Anchor.Diff == cmp.Or(r.sums[c.Path], r.Now.Change)
	if r.isOnlyOnDisk(old, at) {
		return c, false
	}
	// What is left or new in the change may hold a blocker's fault without its lines, which only a checker can tell.
	needsCheck := old.Blocks && (r.gains() || r.inChange(c.Path) && !r.isBlockGone(old) || slices.ContainsFunc(old.Causes, r.inChange) || old.Uncommitted && !r.OnDisk)
	if !r.inChange(c.Path) && !slices.ContainsFunc(old.Causes, r.inChange) {
		if old.State != record.StateOpen || !r.isTakenBack(old, at) {
			return c, false
		}
		if c.Intact = at.fit == intact; !needsCheck {
			r.markFixed(&c)
			return c, true
		}
	}
	if _, readable := r.side(c.Path, wholeFile); !r.inChange(c.Path) && !readable && old.Anchor.Listed && r.material.Review.Repository.Has(c.Path) {
		return c, false // it may not be read, so nothing about it may be sent
	}
	if r.isBack(c, at) {
		c.SetDismissal(nil)
		c.New, c.Dispute, c.Standing, c.Checks = true, nil, record.Unchecked, nil
	}
	r.move(&c, at, sameChange)
	if c.State == record.StateDismissed && !sameChange {
		testDismissal(&c, at)
	}
	if c.State != record.StateOpen {
		return c, true
	}
	if !sameChange && !c.AwaitsAnswer() {
		c.Dispute = nil
	}
	isChecked := c.Severity.IsBlocker() || c.Severity == record.SeverityMedium && r.ChecksNotes
	switch {
	case !c.Intact && (!needsCheck && r.isGone(old, c.Path, at) || !isChecked && hasLines(old)):
		c.Code = c.OldCode
		r.markFixed(&c)
	case c.Severity.IsBlocker():
		// Other seats or settings are no reason to check again what has stood against this very change.
		// Other code under the change is one, if the user asks.
		hasNewBase := r.Afresh && old.Base != "" && old.Base != Digest(r.material.Sources.From)
		c.Due = !sameChange || hasNewBase || c.New || old.Owed || c.AwaitsAnswer() || !r.Unchanged && c.Standing == record.Unchecked && len(c.Checks) == 0
	default:
		c.Due = c.AwaitsAnswer() || isChecked && (c.New || old.Owed || old.Anchor.Diff != cmp.Or(r.sums[c.Path], r.Now.Change))
	}
	return c, true
}

// isBack reports whether the code of a fixed finding has returned. For a blocker whose code had vanished, as in a stash, anything like it counts.
func (r *recaller) isBack(c record.Carried, at site) bool {
	vanished := c.Severity.IsBlocker() && c.Gone && (c.Standing != record.Refuted || c.Line == 0)
	return c.State == record.StateFixed && c.FixedAt != r.Now.Change &&
		(c.Intact && (c.Gone || c.AsOf == r.Now.Change) || vanished && at.fit != nowhere)
}

// hasLines reports whether a finding is about some lines, and not a whole file or change.
func hasLines(f record.Remembered) bool {
	return len(f.Anchor.Lines) > 0 || f.Path != "" && f.Code != ""
}

func (r *recaller) markFixed(c *record.Carried) {
	c.DismissalEnded = ""
	c.State, c.Blocks, c.New, c.Checks, c.Dispute, c.FixedAt = record.StateFixed, false, false, nil, nil, r.Now.Change
}

// version is one of the ways to see a file.
type version int

const (
	wholeFile version = iota
	newInDiff
	oldInDiff
)

type sideKey struct {
	path string
	version
}

// side returns a version of a file, and reports whether there is one.
func (r *recaller) side(path string, v version) (side, bool) {
	s, cached := r.sides[sideKey{path, v}]
	if !cached {
		item, ok := r.diffs[path]
		if v == wholeFile && path != "" {
			item, ok = r.Read(path)
		}
		if ok && item.Path == path {
			s = sideOf(item, v == oldInDiff)
		}
		r.sides[sideKey{path, v}] = s
	}
	return s, len(s.lines) > 0
}

// find looks for a finding's lines in its own file, and then among the new lines of the other changed files.
func (r *recaller) find(f record.Remembered) (path string, at site) {
	versions := []version{wholeFile, newInDiff} // a diff shows some files otherwise than they are stored
	if f.Removed {
		versions = []version{oldInDiff}
	}
	for _, v := range versions {
		if s, ok := r.side(f.Path, v); ok && at.fit < intact {
			if here := locate(f, s); here.fit > at.fit {
				at = here
			}
		}
	}
	if at.fit >= reworded || f.Removed || len(f.Anchor.Lines) == 0 {
		return f.Path, at
	}
	path = f.Path
	for _, other := range r.paths {
		if other == f.Path || r.progress[other].same {
			continue
		}
		s, _ := r.side(other, newInDiff)
		here := locate(f, s)
		isSure := here.fit == intact || here.fit != nowhere && (r.isDeleted(f) || r.onlyDeletes(f))
		if f.IsClosed() && (!here.sameLead || len(f.Anchor.Lead) == 0 && !r.isDeleted(f)) {
			continue // the same line in another function is another fault
		}
		isBetter := cmp.Or(cmp.Compare(here.fit, at.fit), cmp.Compare(here.score, at.score)) > 0
		if isSure && isBetter && here.line().Sign == "+" && isNew(&r.Recall, record.Place{Path: other, Line: here.line().Number}) {
			path, at = other, here
		}
	}
	return path, at
}

// move puts a finding and its claims where its lines are now. If they are nowhere, it is left with its file.
func (r *recaller) move(c *record.Carried, at site, sameChange bool) {
	was := c.Place
	if !c.Intact {
		c.OldCode = c.Code
	}
	switch {
	case at.fit != nowhere:
		line := at.line()
		c.Line, c.EndLine = line.Number, 0
		if was.EndLine > was.Line && at.fit == intact {
			c.EndLine = line.Number + was.EndLine - was.Line
		}
		if !c.Intact && c.State != record.StateFixed {
			c.Code, c.Replacement = text.Clip(strings.TrimSpace(line.Text), codeWidth), ""
		}
		if r.MayShow {
			c.Excerpt = at.side.excerpt(at.from)
		}
	case !sameChange && hasLines(c.Remembered):
		c.Place = record.Place{Path: c.Path}
	}
	if old, _ := r.Memory.Find(c.ID); c.Place != old.Place {
		for i := range c.Claims {
			c.Claims[i].Place, c.Claims[i].Flags = c.Place, nil
		}
	}
}

// withTexts returns a copy of a finding in which everything that a model or a user wrote has passed through change.
func withTexts(f record.Finding, change func(string) string) record.Finding {
	f.Claims, f.Checks = slices.Clone(f.Claims), slices.Clone(f.Checks)
	texts := []*string{&f.Title, &f.Code, &f.Fix}
	for i := range f.Claims {
		claim := &f.Claims[i]
		claim.Flags = slices.Clone(claim.Flags)
		texts = append(texts, &claim.Title, &claim.Fix)
		for j := range claim.Flags {
			texts = append(texts, &claim.Flags[j])
		}
	}
	for i := range f.Checks {
		texts = append(texts, &f.Checks[i].Reason, &f.Checks[i].SameAs)
	}
	if f.Dismissal != nil {
		f.Dismissal = new(*f.Dismissal)
		texts = append(texts, &f.Dismissal.Reason)
	}
	if f.Dispute != nil {
		f.Dispute = new(*f.Dispute)
		texts = append(texts, &f.Dispute.Argument)
	}
	for _, s := range texts {
		*s = change(*s)
	}
	return f
}
