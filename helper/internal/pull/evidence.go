package pull

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/forge"
	"claude-council/helper/internal/text"
)

// The limits on what judges are shown of a pull request's text, in bytes.
const (
	descriptionBytes = 4000
	commentBytes     = 600
	threadsBytes     = 5000
)

// Evidence is the title, the description and the newest threads, for the judges. It leaves out our own summary, threads of
// ours that nobody answered, and threads on files for which mayShow is false. clean redacts each text before it is cut.
func (c Conversation) Evidence(pr forge.PullRequest, mayShow func(path string) bool, clean func(string) string) string {
	var threads []string
	room := threadsBytes
	for _, t := range slices.Backward(c.all) {
		byPerson := func(comment forge.Comment) bool { m, _ := markOf(comment); return m == "" }
		if room <= 0 || !slices.ContainsFunc(t.Comments, byPerson) || t.Path != "" && !mayShow(t.Path) {
			continue
		}
		if written := describeThread(t, clean); len(written) <= room {
			threads, room = append(threads, written), room-len(written)
		}
	}
	slices.Reverse(threads)
	parts := []string{"Title: " + text.Line(clean(pr.Title))}
	if description := strings.TrimSpace(clean(pr.Description)); description != "" {
		parts = append(parts, text.Clip(text.Printable(description), descriptionBytes))
	}
	return strings.Join(append(parts, threads...), "\n\n") + "\n"
}

// describeThread gives a thread's first comment and its last few, each on one line.
func describeThread(t forge.Thread, clean func(string) string) string {
	const lastFew = 4
	lines := []string{"Comment:"}
	if t.Path != "" {
		lines[0] = fmt.Sprintf("Thread on %s:%d:", text.Line(t.Path), t.Line)
	}
	for i, comment := range t.Comments {
		m, _ := markOf(comment)
		if m == summaryMark || i > 0 && i < len(t.Comments)-lastFew {
			continue
		}
		who := comment.Author.Login
		if m != "" {
			who = earlierReview
		}
		lines = append(lines, fmt.Sprintf("- %s: %s", text.Line(who), text.Clip(text.Line(clean(marker().ReplaceAllString(comment.Body, ""))), commentBytes)))
	}
	return strings.Join(lines, "\n")
}
