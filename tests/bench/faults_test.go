//go:build bench && linux

package bench

import (
	"maps"
	"slices"
	"testing"

	"claude-council/tests/faults"
)

func TestFaultCampaign(t *testing.T) {
	counts := faults.Campaign(t, 1, 1000)
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		record("fault campaign: "+what, float64(counts[what]), "")
	}
	atMost(t, "fault campaign: runs that broke an invariant", float64(counts[faults.Broken]), 0, "runs")
}
