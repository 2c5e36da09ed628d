package history

import (
	"strings"
	"testing"
)

func TestPhrasings(t *testing.T) {
	const culprit, fix = "abc1234def000000000000000000000000000000", "f000000000000000000000000000000000000000"
	// found is the kind of case that a message makes of an earlier commit, with "?" if it is not certain.
	found := func(message, earlier string) string {
		l := newLog()
		l.add(fix + " " + culprit + "\n" + message)
		l.add(culprit + " " + strings.Repeat("1", 40) + "\n" + earlier)
		var kinds strings.Builder
		for _, c := range l.namedCases() {
			kinds.WriteString(string(c.Kind))
			if !c.Certain {
				kinds.WriteString("?")
			}
		}
		return kinds.String()
	}
	for want, messages := range map[string][]string{
		"named": {
			"Close the file\n\nFixes: abc1234def00 (\"Cache rows\")",
			"Close the file\n\nFixes: 9999999999 (\"Cache rows (#12)\")",
			"Close the file\n\nFixes: https://example.com/a/b/commit/abc1234def",
			"Close the file\n\nRegression from abc1234.",
			"Close the file (#13)\n\nThis regressed in #12",
			"Close the file\n\nThe leak was introduced\nby https://example.com/a/b/pull/12.",
			"Fix the count\n\nIntroduced in `abc1234`",
			"Count again\n\nThis was broken in\n\nabc1234 Cache rows",
			"Count again\n\nCommit abc1234 (\"Cache\nrows. All of them\") accidentally dropped the count.",
			"Count again\n\nCaused by 1111111 and abc1234",
			"Fix a crash\n\nSince commit abc1234, an empty table crashes it.",
			"[db] Bugfix for abc1234def",
		},
		"named?":   {"Close the file\n\nMay be a regression from abc1234"},
		"reverted": {"Revert \"Cache rows (#12)\"\n\nThis reverts commit " + culprit + ".\n\nIt breaks the import."},
		"reverted?": {
			"Revert \"Cache rows (#12)\"\n\nThis reverts commit " + culprit + ".",
			"Revert \"Cache rows (#12)\" (#14)",
			"Revert the cache\n\nReverts a/b#12\n\nThe crash has been fixed, so it is no longer needed.",
		},
		"": {
			"Close the file\n\nFixes #12",
			"Close the file\n\nFollow-up to abc1234",
			"Fix a crash\n\n(cherry picked from commit " + culprit + ")",
			"Use the cache that was introduced in abc1234",
			"Fix a crash\n\nIt is similar to the bug in abc1234.",
			"Fix a crash\n\nThe regression was fixed in abc1234 for the other table.",
			"Fix a crash\n\nRegression from other/project#12",
			"Fix a crash\n\nRegression from abc1235",
			"docs: fix the table\n\nFixes: abc1234",
		},
	} {
		for _, message := range messages {
			if got := found(message, "Cache rows (#12)"); got != want {
				t.Errorf("%q: got %q, want %q", message, got, want)
			}
		}
	}
	for earlier, want := range map[string]string{
		"Merge pull request #12 from a/b":                          "named",
		"Cache rows\n\nCloses #12":                                 "named",
		"Merge branch 'b' into 'main'\n\nSee merge request a/b!12": "named",
		"Cache rows\n\nSee #12":                                    "",
		"Revert \"Cache rows\" (#12)":                              "",
	} {
		if got := found("Close the file\n\nRegression from #12", earlier); got != want {
			t.Errorf("after %q: got %q, want %q", earlier, got, want)
		}
	}
	if got := found("Reapply \"Cache rows\"\n\nThis reverts commit "+culprit+".\nThe revert broke the import.", "Revert \"Cache rows\""); got != "" {
		t.Errorf("a revert of a revert: got %q, want no case", got)
	}
}
