package findings

import (
	"maps"
	"slices"
	"sync"

	"claude-council/helper/internal/material"
)

// With adds what judges were shown besides the material, so that a claim about those lines has its place and its excerpt.
func (e Evidence) With(excerpts []material.Excerpt) Evidence {
	if len(excerpts) == 0 {
		return e
	}
	earlier := e
	e.sources = sync.OnceValue(func() []source {
		sources := slices.Clone(earlier.sources())
		for _, excerpt := range excerpts {
			if excerpt.Kind == material.KindMessage || excerpt.Kind == material.KindPull {
				excerpt.Path = "" // neither is a place
			}
			sources = append(sources, newSource(excerpt.Item))
		}
		return sources
	})
	e.lines = sync.OnceValue(func() map[string]bool {
		keys := maps.Clone(earlier.lines())
		for _, s := range e.sources()[len(earlier.sources()):] {
			for _, line := range s.Lines {
				keys[lineKey(line.Text)] = true
			}
		}
		return keys
	})
	return e
}
