package app

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/text"
)

const (
	// usualLimitUSD is above what any protocol is likely to cost with the default models and an ordinary amount of material.
	usualLimitUSD = 5
	// likelyOutputTokens is an ordinary answer with its reasoning.
	likelyOutputTokens = 3000
	// instructionBytes is about what a prompt holds besides the question and the material.
	instructionBytes = 4000
)

// forecast is what a whole run will cost, as far as that can be told before it starts.
type forecast struct {
	calls     int
	likelyUSD float64
	// assumedUSD is the part of likelyUSD that rests on assumed prices.
	assumedUSD float64
	// assumed are the seats that were counted at an assumed price.
	assumed []string
}

// enoughUSD is a budget that should finish the run: twice its likely cost, rounded up to a figure that is easy to type.
func (f forecast) enoughUSD() float64 {
	if f.likelyUSD >= usualLimitUSD {
		return math.Ceil(2 * f.likelyUSD)
	}
	return math.Ceil(2*f.likelyUSD*100) / 100
}

// checkCost stops a run that would cost far more than usual, unless the user has set a budget or agrees when asked.
func (c *Council) checkCost(ctx context.Context, j *job) error {
	req, f, priceErr := j.run.Request, c.forecast(j), c.checkPrices(j.run)
	// A budget that came with the repository limits a run, but is not the user's consent.
	consented := req.Budget != nil && !req.BudgetUntrusted
	switch {
	case f.likelyUSD <= usualLimitUSD, consented && priceErr == nil:
		return priceErr
	case consented && *req.Budget < f.enoughUSD():
		unpriced := fault.From(priceErr)
		return unpriced.Hint("%s; or give --budget %.0f", unpriced.Help, f.enoughUSD())
	case consented:
		// The budget that tooExpensive suggests must work, so from that amount on, a seat without a price is only a warning.
		j.run.Warn(unpricedWarning)
		return nil
	case req.DryRun:
		j.run.Warn(fmt.Sprintf("Without --budget %.0f it would ask first, or be refused: %s.", f.enoughUSD(), c.tooExpensive(j, f).Message))
		return nil
	case c.options.Confirm != nil && !req.Async && c.options.Confirm(ctx, c.tooExpensive(j, f).Message):
		return priceErr
	default:
		return c.tooExpensive(j, f)
	}
}

const unpricedWarning = "Some seats have no known price, so the budget may not cover what they really cost."

// tooExpensive is the error that refuses an expensive run. It names the cost, and the ways to allow or lower it.
func (c *Council) tooExpensive(j *job, f forecast) *fault.Error {
	cost := fmt.Sprintf("this run would likely cost about %s in %s, far more than usual", report.Dollars(f.likelyUSD), text.Count(f.calls, "call"))
	if len(f.assumed) > 0 {
		cost += " (at an assumed price for " + text.Clip(strings.Join(f.assumed, ", "), 100) + ")"
	}
	less := "name fewer or cheaper --providers"
	if largest := largestFiles(j.run.Material); largest != "" {
		cost += "; its largest material is " + largest
		less = "leave paths out with --exclude GLOB, or " + less
	}
	err := fault.New(fault.TooExpensive, "%s", cost)
	if c.cfg.Host == config.Terminal {
		return err.Hint("nothing was sent; --budget %.0f allows it, with room to spare; or %s", f.enoughUSD(), less)
	}
	return err.Hint("nothing was sent; tell the user this cost, and only if they agree, run it again with --budget %.0f; they can also %s", f.enoughUSD(), less)
}

// largestFiles names up to three files of at least 10 KB in the material. It is "" if there are none.
func largestFiles(manifest material.Manifest) string {
	const leastBytes, most = 10 << 10, 3
	files := slices.SortedStableFunc(slices.Values(manifest.Files), func(a, b material.File) int { return b.Bytes - a.Bytes })
	var names []string
	for _, file := range files[:min(len(files), most)] {
		if file.Bytes >= leastBytes {
			names = append(names, fmt.Sprintf("%s (%d KB)", text.Clip(text.Line(file.Path), 100), file.Bytes>>10))
		}
	}
	if more := len(files) - len(names); len(names) > 0 && more > 0 {
		return strings.Join(names, ", ") + ", with " + text.Count(more, "more file")
	}
	return strings.Join(names, ", ")
}

// forecast estimates a run's likely cost. It uses sizes and builds no prompt, since it runs before every run.
func (c *Council) forecast(j *job) (f forecast) {
	seats := seatsAndChair(j.run)
	f.calls = likelyCalls(j)
	shared, perPart := promptBytes(j)
	for _, seat := range seats {
		rate := c.assumedRate(seat)
		input := provider.Usage{InputTokens: (shared + perPart) / provider.BytesPerToken}
		cost := rate.CostWith(input, min(rate.OutputCap, likelyOutputTokens)) * float64(f.calls) / float64(len(seats))
		f.likelyUSD += cost
		if rate.Assumed {
			f.assumed, f.assumedUSD = append(f.assumed, seat.ID), f.assumedUSD+cost
		}
	}
	return f
}

// likelyCalls is the protocol's least number of calls, plus a third of those that it may or may not need.
// Where seats may look things up, a third of the calls are taken to need one more.
func likelyCalls(j *job) int {
	if len(j.run.Seats) == 0 {
		return 0
	}
	least, most := j.protocol.Calls(j.run)
	calls := least + (most-least)/3
	if j.input.Material.LookUps != nil {
		calls += calls / 3
	}
	return calls
}

// promptBytes estimates a prompt's size: shared is what every prompt holds, and perPart the material in an average one.
func promptBytes(j *job) (shared, perPart int) {
	shared = instructionBytes + len(j.run.Question)
	for _, earlier := range j.input.History {
		shared += earlier.Size()
	}
	var change, other int
	for _, item := range j.input.Material.Sent() {
		if item.Kind == material.KindDiff {
			change += len(item.Text)
		} else {
			other += len(item.Text)
		}
	}
	parts := max(1, j.run.Material.Parts)
	for _, excerpt := range j.input.Material.Background {
		change += len(excerpt.Text)
	}
	if review := j.input.Material.Review; review != nil && other <= review.PartBytes/2 {
		// The context of a change is repeated in every part, where it fits.
		return shared, other + change/parts
	}
	return shared, (other + change) / parts
}

// assumedRate is a seat's rate. A vendor's CLI or API, or a remote API, whose price is unknown is assumed to cost what the most
// expensive default model does. Any other seat without a price, such as a server or a program on this machine, counts as free.
func (c *Council) assumedRate(seat record.Seat) catalog.Rate {
	rate, err := c.roster.Rate(seat)
	if err == nil {
		return rate
	}
	source, _ := c.roster.Source(seat.Provider)
	client, isAPI := source.Client.(*api.Client)
	builtIn := slices.ContainsFunc(catalog.APIs(), func(a catalog.API) bool { return a.Name == seat.Provider })
	rate = catalog.Rate{OutputCap: c.cfg.Limits.MaxTokens, Uncapped: c.roster.Uncapped(seat), Assumed: true}
	switch {
	case isAPI && (builtIn || !roster.IsLoopback(source.Address)):
		rate.OutputCap = cmp.Or(client.MaxTokens, rate.OutputCap)
	case source.CLI == nil:
		return catalog.Rate{}
	}
	for _, entry := range catalog.APIs() {
		if model, _ := catalog.FindModel(entry.Model); model.Price != nil && model.Price.Input > rate.Input {
			rate.Price = *model.Price
		}
	}
	return rate
}

// checkPrices refuses a run with a budget if a seat has no known price, since the budget could not be kept.
func (c *Council) checkPrices(run *record.Run) error {
	if run.Request.Budget == nil {
		return nil
	}
	for _, seat := range seatsAndChair(run) {
		if _, err := c.roster.Rate(seat); err != nil {
			return err
		}
	}
	return nil
}

// answerBytes is the size of a long answer, for estimating the prompts that quote it.
const answerBytes = 8000

// estimate gives the likely cost of a whole run, and its bounds. The first round's prompts are known;
// a later call goes to the cheapest seat at best, and to the most expensive at worst.
func (c *Council) estimate(j *job, first []engine.Turn, leastCalls, mostCalls int) (e report.Estimate) {
	longest := 0
	for _, turn := range first {
		rate, _ := c.roster.Rate(turn.Seat)
		e.LeastUSD += leastCost(rate, turn.Prompt.Size())
		e.MostUSD += mostCost(rate, turn.Prompt.Size(), turn.Image && j.image != nil)
		longest = max(longest, turn.Prompt.Size())
	}
	var least, most []float64
	for _, seat := range seatsAndChair(j.run) {
		rate, err := c.roster.Rate(seat)
		if err != nil {
			e.Unpriced = append(e.Unpriced, seat.ID)
		}
		least, most = append(least, leastCost(rate, longest)), append(most, mostCost(rate, longest+answerBytes*mostCalls, false))
	}
	if len(first) > 0 {
		f := c.forecast(j)
		e.LikelyUSD = f.likelyUSD - f.assumedUSD
		if len(e.Unpriced) == 0 {
			e.BudgetUSD = f.enoughUSD()
		}
		e.LeastUSD += slices.Min(least) * float64(max(0, leastCalls-len(first)))
		e.MostUSD += slices.Max(most) * float64(max(0, mostCalls-len(first)))
	}
	return e
}

// leastCost is the cost of a call with a short answer and no reasoning.
func leastCost(rate catalog.Rate, promptBytes int) float64 {
	const shortAnswer = 300
	return rate.CostWith(provider.Usage{InputTokens: promptBytes / provider.BytesPerToken}, min(rate.OutputCap, shortAnswer))
}

// mostCost is an upper bound on a call's cost: one token for each byte of the prompt, and the longest possible output.
func mostCost(rate catalog.Rate, promptBytes int, image bool) float64 {
	if image {
		promptBytes += provider.ImageTokens
	}
	return rate.CostWith(provider.Usage{InputTokens: promptBytes}, rate.MostOutput())
}
