package hook

import (
	"errors"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/text"
)

// describe gives an error's cause and next step, without a full stop.
func (c Call) describe(err error) string {
	if fault.IsFullDisk(err) {
		return c.fullDiskNotice()
	}
	cause := strings.TrimSuffix(text.Clip(text.Line(err.Error()), 3000), ".")
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Help != "" {
		cause += "; " + oneLine(f.Help)
	}
	return cause
}

// failureNotice tells the user that there was no review, why, and what to do.
func (c Call) failureNotice(err error) string {
	if c.Event == Plan {
		return c.planFailureNotice(err)
	}
	cause := c.describe(err)
	what := "no review took place: " + cause + ". Any changes stay pending."
	if errors.As(err, new(inconclusiveError)) {
		what = "the review is inconclusive: " + cause + ". The changes stay pending."
	}
	if c.Event == SessionStart {
		what = "no review can take place: " + cause + "."
	}
	if c.Always {
		return what
	}
	return what + " `council gate off` turns the gate off."
}

// fullDiskNotice names the state directory, since the file that could not be written no longer exists.
func (c Call) fullDiskNotice() string {
	return "the disk that holds " + oneLine(c.Env.Dirs().State) + " is full; free some space"
}
