package app

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
)

// NamesRun reports whether words are meant as a run, and not as something to search for. The run need not exist.
func (c *Council) NamesRun(ctx context.Context, words string) bool {
	if words == store.Last || store.IsID(filepath.Base(words)) {
		return true
	}
	dir, err := c.store.FindToRead(ctx, words)
	return err == nil && dir.HasRun() || err != nil && fault.From(err).Code != fault.SessionNotFound
}

// Search lists the project's runs that have all of the words, in any case, in their question, result and answers.
func (c *Council) Search(words string) (report.Listing, error) {
	listing, wanted := report.Listing{Search: words}, strings.Fields(strings.ToLower(words))
	for _, dir := range c.store.List() {
		run, err := dir.Inspect()
		if err != nil {
			continue
		}
		if line, found := matchingLine(run, wanted); found {
			listed := report.ListedRun(run)
			listed.Match = line
			listing.Runs = append(listing.Runs, listed)
		}
	}
	if len(listing.Runs) == 0 {
		return listing, fault.New(fault.SessionNotFound, "there is no run %q in this project, and none has these words", text.Clip(words, 80)).
			Hint("`council result` lists the runs")
	}
	return listing, nil
}

// matchingLine returns the first line of a run that has the most of the words. found says whether the run has them all.
func matchingLine(run *record.Run, words []string) (best string, found bool) {
	texts := []string{run.Result.Synthesis, run.Result.Verdict}
	// A finding reads better than the reply's line that raised it, and the listing shows the question anyway.
	if review := run.Result.Review; review != nil {
		for _, f := range review.Findings {
			texts = append(texts, slice.Map(f.Claims, func(c record.Claim) string { return c.Title })...)
		}
	}
	texts = append(texts, slice.Map(run.AllCalls(), func(c record.Call) string { return c.Text })...)
	texts = append(texts, run.Question)
	missing, most := map[string]bool{}, 0
	for _, word := range words {
		missing[word] = true
	}
	for _, whole := range texts {
		for line := range strings.Lines(whole) {
			lower, count, first := strings.ToLower(line), 0, len(line)
			for _, word := range words {
				if at := strings.Index(lower, word); at >= 0 {
					count, first = count+1, min(first, at)
					delete(missing, word)
				}
			}
			if count > most {
				// A letter may differ from its lower case in bytes, but it is one rune in both.
				best, most = excerptAt(line, utf8.RuneCountInString(lower[:min(first, len(lower))])), count
			}
		}
	}
	return best, len(missing) == 0
}

// excerptAt shortens a line to the part around the rune with this index.
func excerptAt(line string, index int) string {
	const before, longest = 40, 160
	runes := 0
	for at := range line {
		if at > 0 && runes == index-before {
			// It starts with a whole word, unless the script has no spaces.
			if space := strings.IndexByte(text.Head(line[at-1:], before), ' '); space >= 0 {
				at += space
			}
			line = "…" + text.Head(line[at:], 2*longest)
			break
		}
		runes++
	}
	return text.ClipWords(strings.TrimSpace(text.Line(text.Head(line, 2*longest))), longest)
}
