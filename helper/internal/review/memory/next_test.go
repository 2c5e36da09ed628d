package memory

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"claude-council/helper/internal/record"
)

func remembered(id string, state record.State, asOf string) record.Remembered {
	const title = "mean divides by zero"
	return record.Remembered{AsOf: asOf, Finding: record.Finding{
		ID: id, State: state, Title: title, Severity: record.SeverityHigh, Blocks: state == record.StateOpen, Claims: []record.Claim{{Title: title}},
	}}
}

func TestMergeKeepsWhatHappenedDuringAReview(t *testing.T) {
	open, upheld, fixed := remembered("a", record.StateOpen, "1"), remembered("a", record.StateOpen, "2"), remembered("a", record.StateFixed, "1")
	dismissed, disputed := open, open
	dismissed.SetDismissal(&record.Dismissal{Reason: "known"})
	disputed.Dispute = &record.Dispute{Argument: "the caller checks"}
	for name, c := range map[string]struct {
		base, stored, next record.Remembered
		want               record.State
		disputed           bool
	}{
		"fixed by this review":          {open, open, fixed, record.StateFixed, false},
		"dismissed meanwhile":           {open, dismissed, upheld, record.StateDismissed, false},
		"undone meanwhile":              {dismissed, open, dismissed, record.StateOpen, false},
		"disputed meanwhile":            {open, disputed, upheld, record.StateOpen, true},
		"upheld by another, fixed here": {open, upheld, fixed, record.StateOpen, false},
		"fixed by another, upheld here": {open, fixed, upheld, record.StateOpen, false},
	} {
		of := func(f record.Remembered) record.Memory { return record.Memory{Findings: []record.Remembered{f}} }
		merged, _ := Merge(of(c.base), of(c.stored), of(c.next))
		if got := merged.Findings[0]; len(merged.Findings) != 1 || got.State != c.want || got.Blocks != (c.want == record.StateOpen) || got.AwaitsAnswer() != c.disputed {
			t.Errorf("%s: got %+v", name, merged.Findings)
		}
		if again, _ := Merge(of(c.base), merged, of(c.next)); !reflect.DeepEqual(again, merged) {
			t.Errorf("%s: saving twice gave %+v", name, again.Findings)
		}
	}
}

func TestShrinkLosesNoOpenFinding(t *testing.T) {
	m := record.Memory{Baseline: &record.Baseline{Diffs: []record.SeenDiff{{Path: "a.go", Lines: make(record.Digests, 40000)}}}}
	for i := range 20 {
		f := remembered(fmt.Sprint(i), []record.State{record.StateOpen, record.StateFixed}[i%2], "1")
		f.Fix = strings.Repeat("x", 2000)
		m.Findings = append(m.Findings, f)
	}
	for _, limit := range []int{200000, 80000, 20000, 8000} {
		small := Shrink(m, limit)
		data, _ := json.Marshal(small)
		open := slices.DeleteFunc(small.Findings, func(f record.Remembered) bool { return !f.Blocks })
		if len(data) > limit || len(open) != 10 {
			t.Errorf("within %d bytes: %d bytes and %d open findings", limit, len(data), len(open))
		}
	}
	if len(m.Baseline.Diffs[0].Lines) == 0 || len(m.Findings[0].Fix) != 2000 {
		t.Error("the caller's memory was changed")
	}
}
