package council

import (
	"slices"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/report"
)

// checkPrices refuses a budget that could not be kept, before anything is spent.
func (c *Council) checkPrices(run *Run) error {
	if run.Request.Budget == nil {
		return nil
	}
	for _, seat := range everySeat(run) {
		if _, err := c.roster.Rate(seat); err != nil {
			return err
		}
	}
	return nil
}

func everySeat(run *Run) []Seat {
	if run.Chair == nil {
		return run.Seats
	}
	return append(slices.Clone(run.Seats), *run.Chair)
}

// answerBytes is a long answer, as a later prompt quotes it.
const answerBytes = 8000

// estimate bounds the cost of a whole run. The first round's prompts are known;
// a later call goes to the cheapest seat at best, and to the dearest at worst.
func (c *Council) estimate(j *job, first []engine.Turn, leastCalls, mostCalls int) (e report.Estimate) {
	longest := 0
	for _, turn := range first {
		rate, _ := c.roster.Rate(turn.Seat)
		e.LeastUSD += rate.Least(turn.Prompt.Size())
		e.MostUSD += rate.Most(turn.Prompt.Size(), turn.Image && j.image != nil)
		longest = max(longest, turn.Prompt.Size())
	}
	var least, most []float64
	for _, seat := range everySeat(j.run) {
		rate, err := c.roster.Rate(seat)
		if err != nil {
			e.Unpriced = append(e.Unpriced, seat.ID)
		}
		least, most = append(least, rate.Least(longest)), append(most, rate.Most(longest+answerBytes*mostCalls, false))
	}
	if len(first) > 0 {
		e.LeastUSD += slices.Min(least) * float64(max(0, leastCalls-len(first)))
		e.MostUSD += slices.Max(most) * float64(max(0, mostCalls-len(first)))
	}
	return e
}
