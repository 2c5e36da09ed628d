package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"claude-council/helper/internal/atomicfile"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/history"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/report"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/review"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/statefile"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
)

// EvalOptions are what an eval takes besides the request for a review.
type EvalOptions struct {
	// Cases bounds their number, unless it is zero.
	Cases int
	// Progress is given a line as each case ends.
	Progress func(line string)
}

const (
	// evalDir, in the project's store, has a directory for each change. It holds one for each review and each grading.
	evalDir = "eval"
	// graderFile names the last grader, who stays when a stronger seat is added, so that nothing is graded twice.
	graderFile = "grader.json"
	// An ordinary review, with its look-ups and its check, takes likelyReviewCalls of likelyReviewTokens each.
	likelyReviewCalls, likelyReviewTokens = 3, 12000
	likelyGradeTokens                     = 3000
	// usualReviews is where an eval asks first even if its seats cost nothing per call, since subscriptions have limits too.
	usualReviews = 300
)

// evaluation is an eval in progress.
type evaluation struct {
	*Council
	*eval.Result
	// base is what the requests for all reviews and gradings share.
	base request.Request
	// seats has the judges and the grader, by the names in Result.
	seats map[string]record.Seat
	// seatsNamed is set if the command named them. Otherwise the settings of a directory can keep its files from them.
	seatsNamed bool
	dir        store.Dir
	budget     *float64
}

// Eval reviews past changes with each seat alone, has the findings graded, and compares the rosters. req gives the
// seats, the grader as its chair, and the budget. If the eval stops early, its result so far comes with the error.
func (c *Council) Eval(ctx context.Context, req request.Request, options EvalOptions) (*eval.Result, error) {
	e, err := c.planEval(ctx, req, options.Cases)
	if err != nil {
		return nil, err
	}
	if err := e.checkTotal(ctx, req, options.Cases > 0); err != nil {
		return nil, err
	}
	if req.DryRun {
		return e.Result, nil
	}
	if err := atomicfile.MkdirAll(e.dir.Path); err != nil {
		return nil, notStored(err)
	}
	unlock, err := e.dir.Lock(ctx, lockTimeout)
	if errors.Is(err, store.ErrBusy) {
		err = fault.New(fault.NotYourTurn, "another eval of this project is running").Hint("wait for it, and run this again: its answers are then used")
	}
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := statefile.Write(e.dir.File(graderFile), e.Grader); err != nil {
		return nil, notStored(err)
	}
	return e.Result, e.playCases(ctx, options.Progress)
}

// planEval chooses the seats and the cases, and works out what is spent and what is left to do.
func (c *Council) planEval(ctx context.Context, req request.Request, most int) (*evaluation, error) {
	if c.cfg.Repo == nil {
		return nil, fault.New(fault.NotARepo, "%s is not in a git repository", c.cfg.Dir).Hint("run it in the repository whose history is to be used")
	}
	req.Access, req.Roles = provider.NoAccess, nil
	if err := c.checkPermissions(&req); err != nil {
		return nil, err
	}
	e := &evaluation{Council: c.WithoutMemory(), Result: &eval.Result{DryRun: req.DryRun, Warnings: c.withSettingsWarnings(req.Warnings)}, budget: req.Budget}
	e.roster = c.roster.OutsideProject() // the checkout has the fixes
	if _, e.dir = c.store.Within(evalDir); !filepath.IsAbs(e.dir.Path) {
		return nil, fault.New(fault.BadConfig, "there is no home directory to keep the answers in").Hint("set COUNCIL_RUNS_DIR to a directory that you can write to")
	}
	// A cached answer would count as free and instant.
	e.base = request.Request{Protocol: request.Review, Chair: request.ChairNone, NoCache: true, Exclude: req.Exclude, Verbosity: req.Verbosity}
	e.base.NamedOnly, e.base.NoCrossCheck, e.base.MaxParts = req.NamedOnly, req.NoCrossCheck, req.MaxParts

	known := map[string]bool{}
	entries, _ := os.ReadDir(e.dir.Path)
	for _, entry := range entries {
		known[entry.Name()] = true
	}
	cases, warnings, err := history.Find(ctx, *c.cfg.Repo, history.Options{Most: most, Known: known})
	if err != nil {
		return nil, err
	}
	e.Cases, e.Warnings = slice.Map(cases, func(c history.Case) eval.Case { return eval.Case{Case: c} }), append(e.Warnings, warnings...)
	if err := e.chooseJudges(req); req.DryRun && err != nil && fault.From(err).Code == fault.NoProviders {
		e.Warnings = append(e.Warnings, "There is no cost to give: "+fault.From(err).Message+".")
	} else if err != nil {
		return nil, err
	}
	e.addUp(known)
	return e, nil
}

// chooseJudges seats those of a review, and the grader.
func (e *evaluation) chooseJudges(req request.Request) error {
	e.Seats, e.seats = []string{}, map[string]record.Seat{}
	if !req.HasChair() || req.Chair == request.ChairHost {
		req.Chair = ""
	}
	seating, err := e.roster.Seat(req, review.Review.Need(req))
	if err != nil {
		return err
	}
	// The host's subagents work in the checkout, where they could read the fix.
	judges := slice.Filter(seating.Seats, func(seat record.Seat) bool { return !seat.ByHost() })
	if len(judges) == 0 || len(judges) < len(seating.Seats) && len(req.Providers) > 0 {
		return fault.New(fault.NoProviders, "an eval cannot seat a host's subagents, which could read the fixes").
			Hint("name APIs or agent CLIs with --providers; `council status` shows what is set up")
	}
	for _, seat := range judges {
		e.Seats, e.seats[seatSpec(seat)] = append(e.Seats, seatSpec(seat)), seat
	}
	if e.Seats = slice.Unique(e.Seats); len(e.Seats) > eval.MaxSeats {
		return fault.New(fault.TooLarge, "an eval compares at most %d seats", eval.MaxSeats).Hint("name fewer --providers; a later eval uses the same answers")
	}
	last, err := statefile.Read[string](e.dir.File(graderFile))
	switch {
	case seating.Chair != nil && !seating.Chair.ByHost():
		e.Grader, e.seats[seatSpec(*seating.Chair)] = seatSpec(*seating.Chair), *seating.Chair
	case slices.Contains(e.Seats, last):
		e.Grader = last
	default:
		e.Grader = seatSpec(roster.ByStrength(judges)[0])
	}
	e.seatsNamed = !slices.Equal(req.Providers, req.Standing.Providers)
	e.Warnings = append(e.Warnings, seating.Warnings...)
	for _, name := range slice.Unique(append(slices.Clone(e.Seats), e.Grader)) {
		source, _ := e.roster.Source(e.seats[name].Provider)
		_, unpriced := e.roster.Rate(e.seats[name])
		switch {
		case source.Missing != nil && !req.DryRun:
			return source.Missing
		case unpriced != nil && e.budget != nil:
			return unpriced
		case unpriced != nil:
			e.Warnings = append(e.Warnings, fmt.Sprintf("%s has no known price, so its answers count as free. Set %s_PRICE before you compare costs.",
				text.Code(name), config.Variable(e.seats[name].Provider)))
		case e.seats[name].Billing != "":
			e.Warnings = append(e.Warnings, text.Code(name)+" is not paid by the token, so it counts as free.")
		}
	}
	return err
}

// seatSpec writes a seat as --providers takes it.
func seatSpec(seat record.Seat) string {
	spec := seat.Provider
	if seat.Model != "" {
		spec += ":" + seat.Model
	}
	if seat.Effort != "" {
		spec += "@" + seat.Effort
	}
	return spec
}

// spentOn is the cost of every run that is stored for a change.
func (e *evaluation) spentOn(change string) (usd float64) {
	tasks, _ := os.ReadDir(e.dir.File(change))
	for _, task := range tasks {
		runs, _ := e.store.Within(evalDir, change, task.Name())
		for _, dir := range runs.List() {
			if run, err := dir.Load(); err == nil {
				usd += run.Charge()
			}
		}
	}
	return usd
}

// addUp counts what the project's evals have cost so far, and estimates the rest from an ordinary review.
func (e *evaluation) addUp(known map[string]bool) {
	for _, change := range slices.Sorted(maps.Keys(known)) {
		e.SpentUSD += e.spentOn(change)
	}
	likely := map[string]float64{}
	callCost := func(seat string, tokens int) float64 {
		rate := e.assumedRate(e.seats[seat])
		return rate.CostWith(provider.Usage{InputTokens: tokens}, min(rate.OutputCap, likelyOutputTokens))
	}
	for _, seat := range e.Seats {
		likely[seat] = likelyReviewCalls * callCost(seat, likelyReviewTokens)
	}
	grading, counted := callCost(e.Grader, likelyGradeTokens), map[string]bool{}
	for _, c := range e.Cases {
		for _, seat := range e.Seats {
			var run *record.Run
			var reviewed, graded bool
			if known[c.Change] {
				run, reviewed = e.reviewTask(c.Case, seat).load()
			}
			if reviewed {
				found := len(blockers(run))
				_, graded = e.gradeTask(c.Case, seat, found).load()
				graded = graded || found == 0
			} else if !counted[c.Change] {
				e.ReviewsLeft, e.LikelyUSD = e.ReviewsLeft+1, e.LikelyUSD+likely[seat]
			}
			if c.Fix != nil && !graded {
				e.LikelyUSD += grading
			}
		}
		counted[c.Change] = true
	}
}

// checkTotal stops an eval that would cost far more than a usual run, unless the user has set a budget or agrees when asked.
func (e *evaluation) checkTotal(ctx context.Context, req request.Request, bounded bool) error {
	consented := req.Budget != nil && !req.BudgetUntrusted
	if consented || e.LikelyUSD <= usualLimitUSD && (bounded || e.ReviewsLeft <= usualReviews) {
		return nil
	}
	cost := fmt.Sprintf("this eval of %s would likely cost about %s, in %s", text.Count(len(e.Cases), "case"), report.Dollars(e.LikelyUSD), text.Count(e.ReviewsLeft, "review"))
	ways := fmt.Sprintf("--budget %.0f allows it, and a smaller budget or --cases N takes only the first cases", math.Ceil(e.SpentUSD+max(1, 1.5*e.LikelyUSD)))
	switch {
	case req.DryRun:
		e.Warnings = append(e.Warnings, "It would ask first, or be refused: "+ways+".")
		return nil
	case e.options.Confirm != nil && e.options.Confirm(ctx, cost+"; --cases N takes fewer"):
		return nil
	}
	if e.cfg.Host != config.Terminal {
		ways = "tell the user this cost, and go on only if they agree: " + ways
	}
	return fault.New(fault.TooExpensive, "%s", cost).Hint("nothing was sent; %s", ways)
}
