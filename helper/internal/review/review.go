// Package review holds the review and plan protocols: judges report findings, and checkers test those that are in doubt.
package review

import (
	"cmp"
	"embed"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
)

//go:embed prompts/*.md
var promptFiles embed.FS

var prompts = protocol.LoadPrompts(promptFiles)

// Review has several models review a change.
var Review = protocol.Protocol{
	Name:     request.Review,
	Prefixes: []string{"review"},
	Summary:  "have several models review a change, and check what they find",
	Examples: []string{
		`review`,
		`review --base main "Look hardest at the migration."`,
		`review --diff origin/main...HEAD --strict --format github`,
		`review --mode code-review --depth deep --file src/auth`,
	},
	Revision: 1,
	Prepare:  prepareReview,
	Need:     reviewNeed,
	Attach:   attachForReview,
	Idle:     isIdle,
	Calls:    reviewCalls,
	Quorum:   quorumFor,
	Prompts:  prompts,
	Play:     playReview,
	View:     outcomeOf,
}

// Plan is a review of a plan.
var Plan = func() protocol.Protocol {
	p := Review
	p.Name, p.Prefixes, p.Prepare = request.Plan, []string{"plan"}, prepareBase
	p.Summary = "have several models review a plan before it is carried out"
	p.Examples = []string{
		`plan --file PLAN.md`,
		`plan --file PLAN.md --file src/billing --fail-on-block`,
		`plan "Copy the table, switch the readers, then drop the old one."`,
	}
	return p
}()

func prepareReview(req *request.Request) error {
	if req.Mode != "" && req.Mode != request.ModeCodeReview {
		return fault.New(fault.BadArg, "a review cannot have the mode %s", req.Mode).Hint("use --mode code-review, or `council decide`")
	}
	if usesLenses(*req) {
		req.Depth = cmp.Or(req.Depth, request.DepthStandard)
	}
	return prepareBase(req)
}

// prepareBase makes --base and --staged attach a diff, and refuses --base beside a range.
func prepareBase(req *request.Request) error {
	if req.Base != "" && req.Range != "" {
		return fault.New(fault.BadArg, "--base and --diff %s both say what to review", req.Range).Hint("give one of them")
	}
	req.Diff = req.Diff || req.SelectsChange()
	return nil
}

// usesLenses reports whether each judge gets a role of its own, as --mode code-review asks.
func usesLenses(req request.Request) bool { return req.Mode == request.ModeCodeReview }

func reviewNeed(req request.Request) roster.Need {
	need := roster.Need{Least: 3, Most: 3, HostSeats: 3}
	if usesLenses(req) {
		need.Roles = protocol.LensRoles(req)
	}
	return need
}

func attachForReview(req request.Request, attach *material.Request) {
	attach.Review = &material.ReviewRequest{
		Base: req.Base, Index: req.Index, Parts: req.MostParts(), OfPlan: isPlan(req), Mentioned: req.Mentioned, Unrecorded: req.Unrecorded,
	}
}

// reviewCalls counts a call for each judge and part, at most as many checks, and the chair.
func reviewCalls(run *record.Run) (least, most int) {
	least = len(run.Seats) * max(1, run.Material.Parts)
	most = least
	if !run.Request.NoCrossCheck {
		most *= 2
	}
	if run.Chair != nil || usesLenses(run.Request) && run.Request.HasChair() {
		least, most = least+1, most+1
	}
	return least, most
}

// isPlan reports whether a plan is under review, and not a change.
func isPlan(req request.Request) bool { return req.Protocol == request.Plan || req.AsPlan }

// quorumFor is how many answers a round needs before it may stop waiting.
func quorumFor(round protocol.OpenRound) int {
	switch req := round.Request; {
	case round.Name == record.ReviewRound && usesLenses(req):
		return max(round.RunQuorum, min(round.Seats, catalog.DepthOf(string(req.Depth)).AdvisorQuorum))
	case round.Name == record.ReviewRound:
		return round.RunQuorum
	case round.Name == record.CheckRound && req.Quorum > 0:
		return round.RunQuorum - round.SpareSeats
	default:
		return round.UsualQuorum()
	}
}
