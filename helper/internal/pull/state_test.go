package pull

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/record"
)

func TestAnyReviewFitsInOneComment(t *testing.T) {
	for _, count := range []int{1, 60, 1500} {
		state := State{Head: strings.Repeat("a", 40)}
		state.Memory.Baseline = &record.Baseline{Judges: []record.Judge{{Seat: "a", Reason: "/home/me/bin/model failed"}}}
		result := &record.Review{Outcome: record.OutcomeBlock, Gaps: []string{strings.Repeat("@x ", 5000)}}
		var ids []string
		for i := range count {
			f := record.Finding{
				ID: fmt.Sprintf("%06x", i), Severity: record.SeverityLow, Title: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i))), Fix: strings.Repeat("@x ", 600),
				State: []record.State{record.StateOpen, record.StateOpen, record.StateFixed, record.StateDismissed}[i%4], Dismissal: &record.Dismissal{By: "kim", Reason: "no"},
			}
			if i == (count-1)/4*4 {
				f.Severity, f.Blocks, f.Title = record.SeverityHigh, true, "the one blocker"
			}
			if i%4 == 1 {
				ids = append(ids, f.ID)
			}
			state.Memory.Findings, result.Findings = append(state.Memory.Findings, record.Remembered{Finding: f}), append(result.Findings, f)
		}
		review := Review{Result: result, State: state, Clean: func(s string) string { return s }}
		body := summaryMark.body(state.encode(), (&poster{Review: review}).summary(ids))
		if len(body) > forge.MaxBody || !strings.Contains(body, "the one blocker") {
			t.Errorf("%d findings give a summary of %d bytes, which must fit and name the blocker", count, len(body))
		}
		read, err := NewConversation([]forge.Thread{{Comments: []forge.Comment{{Body: body, Author: forge.User{Us: true}}}}}).State()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := read.Memory.Find(fmt.Sprintf("%06x", (count-1)/4*4)); err != nil {
			t.Errorf("of %d findings, the blocker was forgotten", count)
		}
		if baseline := read.Memory.Baseline; baseline != nil && baseline.Judges[0].Reason != "" {
			t.Errorf("the state tells why a judge failed: %q", baseline.Judges[0].Reason)
		}
	}
}
