package material

import (
	"fmt"
	"slices"
)

// Narrow has a review send these items in place of the material's own, the rest of which an earlier review has covered.
// The material keeps its items, in which findings still get their places.
func (m *Material) Narrow(sent []Item) {
	m.Review.Narrowed, m.Review.Sent = true, sent
	paths := map[string]bool{}
	for _, item := range sent {
		paths[item.Path] = paths[item.Path] || item.Kind == KindDiff
	}
	for i, file := range m.Manifest.Files {
		m.Manifest.Files[i].ReviewedEarlier = file.Kind == KindDiff && !paths[file.Path]
	}
	m.Warnings = slices.DeleteFunc(m.Warnings, func(w string) bool { return w == partsWarning(m.Manifest.Parts) })
	m.countParts()
}

func (m Material) isNarrowed() bool { return m.Review != nil && m.Review.Narrowed }

// Sent lists the items that seats are sent.
func (m Material) Sent() []Item {
	if m.isNarrowed() {
		return m.Review.Sent
	}
	return m.Items
}

// countParts notes in how many parts the material is reviewed.
func (m *Material) countParts() {
	m.Manifest.Parts, m.Review.PartsAtOnce = 0, false
	if parts := len(m.Parts()); parts > 1 {
		m.Manifest.Parts, m.Review.PartsAtOnce, m.Warnings = parts, true, append(m.Warnings, partsWarning(parts))
	}
}

func partsWarning(parts int) string {
	return fmt.Sprintf("The material is over the size budget, so it is reviewed in %d parts. A fault that spans two can be missed.", parts)
}
