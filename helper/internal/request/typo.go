package request

import (
	"context"
	"strings"

	"claude-council/helper/internal/text"
)

// nearBranch returns the branch whose name is a letter or two from a question of one word, or "".
func (s Subject) nearBranch(ctx context.Context, question string) string {
	if s.Config.Repo == nil || strings.ContainsAny(question, " \t\n") {
		return ""
	}
	near, _ := text.Nearest(question, s.Config.Repo.Branches(ctx))
	return near
}

// isTypo reports whether word is name with a slip that hardly ever gives a real word: two letters swapped,
// one doubled, or one dropped from inside a long name. A wrong letter often does, as "mail" and "faster" show.
func isTypo(word, name string) bool {
	const longName = 6
	for i := range len(name) {
		before, letter, after := name[:i], name[i:i+1], name[i+1:]
		swapped := after != "" && word == before+after[:1]+letter+after[1:]
		dropped := len(name) >= longName && before != "" && after != "" && word == before+after
		if swapped || dropped || word == before+letter+letter+after {
			return true
		}
	}
	return false
}
