package findings

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

var checkAnswers = []record.CheckAnswer{record.CheckConfirmed, record.CheckRefuted, record.CheckUnsure}

// ParseChecks reads a checker's answers on the blockers numbered 1 to n. The answer
// at index i is on blocker i+1, and empty if there is none. Two that differ are unsure.
func ParseChecks(reply, key string, n int) ([]record.Check, error) {
	k := divide(reply, key)
	if !k.found {
		return nil, errors.New("it has no footer under this run's key")
	}
	checks, read := make([]record.Check, n), false
	for _, e := range k.footer {
		fields := append(strings.SplitN(strings.ReplaceAll(unwrap(e.value), `\|`, "|"), "|", 3), "", "")
		number, _ := strconv.Atoi(strings.TrimPrefix(bare(fields[0]), "#"))
		answer := record.CheckAnswer(bare(fields[1]))
		if e.label != "check" || number < 1 || number > n || !slices.Contains(checkAnswers, answer) {
			continue
		}
		check := record.Check{Answer: answer, Reason: text.Clip(unwrap(fields[2]), longestTitle)}
		if earlier := checks[number-1].Answer; earlier != "" && earlier != answer {
			check = record.Check{Answer: record.CheckUnsure, Reason: "gave answers that differ"}
		}
		checks[number-1], read = check, true
	}
	if !read {
		return nil, errors.New("its footer has no CHECK line with a claim's number and one of confirmed, refuted, unsure")
	}
	return checks, nil
}
