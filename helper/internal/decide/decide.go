// Package decide holds the decide protocol: advisors propose, blind reviewers score, and a chair rules.
package decide

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

//go:embed prompts/*.md
var promptFiles embed.FS

var prompts = protocol.LoadPrompts(promptFiles)

// Decide weighs a hard choice.
var Decide = protocol.Protocol{
	Name:     request.Decide,
	Prefixes: []string{"council this", "pressure-test this", "pressure test this", "war room this", "war-room this", "get independent perspectives"},
	Summary:  "weigh a hard choice: advisors propose, blind reviewers score, a chair rules",
	Examples: []string{
		`decide "Should we move billing out of the monolith this quarter?"`,
		`decide "Which store for sessions? Criteria: latency, cost" --option Redis --option Postgres`,
		`decide --mode engineering --depth deep --file docs/rfc.md "Adopt this design?"`,
		`decide --depth quick --artifacts html "Buy or build our search?"`,
	},
	Revision: 1,
	Prepare:  prepareDecide,
	Need:     decideNeed,
	Calls:    decideCalls,
	Quorum:   quorumFor,
	Prompts:  prompts,
	Play:     playDecide,
	View:     outcomeOf,
}

// The outsider is shown no material, and the auditor is also shown the list of what was attached.
const (
	outsiderLens = "outsider"
	auditorLens  = "evidence-auditor"
)

func prepareDecide(req *request.Request) error {
	req.Mode = cmp.Or(req.Mode, inferMode(*req))
	req.Depth = cmp.Or(req.Depth, request.DepthStandard)
	req.DebateWhen = cmp.Or(req.DebateWhen, request.DebateAuto)
	req.Artifacts = cmp.Or(req.Artifacts, request.ArtifactsMarkdown)
	req.Context = cmp.Or(req.Context, request.ContextNormal)
	switch {
	case req.Specialist != "" && (req.Depth != request.DepthDeep || len(req.Roles) > 0):
		return fault.New(fault.BadArg, "--specialist names a lens that only a deep council has").Hint("give --depth deep, and no --roles")
	case req.Mode == request.ModeCodeReview && len(req.Options) > 0:
		return fault.New(fault.BadArg, "a code review has no options to choose among").Hint("leave out --option, or give --mode engineering")
	case req.Mode == request.ModeCodeReview:
		req.Protocol = request.Review
		return nil
	case req.Base != "":
		return fault.New(fault.BadArg, "--base belongs to a review").Hint("add --mode code-review, or attach a range with --diff")
	default:
		req.FindsOptions = true
		return cmp.Or(protocol.RequireQuestion(req), moveOptionsToQuestion(req))
	}
}

// moveOptionsToQuestion appends the --option values to the question. They get no letters, since the question may have its own.
func moveOptionsToQuestion(req *request.Request) error {
	options, err := protocol.TakeOptions(req)
	if len(options) > 0 {
		req.Question += "\n\nOptions:\n- " + strings.Join(options, "\n- ")
	}
	return err
}

// inferMode picks the mode with the most cue words in the question. It takes two, since "service" alone is not always software.
func inferMode(req request.Request) request.Mode {
	question := protocol.NewPhrase(req.Question)
	if req.Base != "" || req.Index || req.Diff && (req.Question == "" || question.OpensWith("review")) {
		return request.ModeCodeReview
	}
	best, most := request.ModeDecision, 1
	for _, mode := range catalog.Modes() {
		if cues := question.CountMentions(mode.Cues); cues > most {
			best, most = request.Mode(mode.Name), cues
		}
	}
	return best
}

func decideNeed(req request.Request) roster.Need {
	return roster.Need{Least: 3, Most: 3, Roles: protocol.LensRoles(req)}
}

// debateCalls counts two sides that speak twice, and a referee.
const debateCalls = 5

// decideCalls bounds the calls of a decision, without retries and repairs.
func decideCalls(run *record.Run) (least, most int) {
	req := run.Request
	least = len(run.Seats) + councilSize(req, len(run.Seats)).Reviewers + protocol.ChairCalls(req)
	if needsSpecialist(req) {
		least++
	}
	switch {
	case req.DebateWhen == request.DebateAlways:
		return least + debateCalls, least + debateCalls
	case mayDebate(req):
		return least, least + debateCalls
	default:
		return least, least
	}
}

// councilSize returns a depth's numbers of advisors and reviewers and their quorums, reduced to fit the seats and --quorum.
func councilSize(req request.Request, seats int) catalog.Depth {
	size := catalog.DepthOf(string(req.Depth))
	missing := max(size.Advisors-seats, 0)
	size.Advisors = seats
	size.AdvisorQuorum = max(cmp.Or(req.Quorum, size.AdvisorQuorum-missing), 2)
	size.Reviewers = min(size.Reviewers, seats)
	size.ReviewerQuorum = min(size.ReviewerQuorum, size.AdvisorQuorum)
	return size
}

// decisionState is a decision in progress.
type decisionState struct {
	*protocol.Session
	*record.Decision
	size catalog.Depth
	// advice holds the advisors' answers, and blinded the same as judges see them.
	advice  []record.Call
	blinded protocol.Responses
	// addedLabel is kept free for an option that a seat adds.
	addedLabel string
	// objections are what advisors said of the question itself, before their cases.
	objections []string
}

func playDecide(ctx context.Context, s *protocol.Session) error {
	d := &decisionState{Session: s, Decision: &record.Decision{}, size: councilSize(s.Request, len(s.Seats))}
	if d.size.AdvisorQuorum > len(s.Seats) {
		return fault.New(fault.BadArg, "this decision needs %d proposals, and has only %s", d.size.AdvisorQuorum, text.Count(len(s.Seats), "seat")).
			Hint("name more --roles or --providers, or lower --quorum")
	}
	s.RoundRunner, s.Result.Decision = retryingRunner{s.RoundRunner, s.Request.PlannedQuorum()}, d.Decision
	d.findOptions()
	defer fillComparison(d.Decision) // also if the run stops after its tally
	d.Plan = d.describePlan()
	s.Announce(d.Plan)
	for _, phase := range []func(context.Context) error{d.advise, d.score, d.debate, d.askForVerdict} {
		if err := phase(ctx); err != nil {
			return err
		}
	}
	return nil
}

// pickJudges picks n seats to judge without a role: one of each vendor first, then one of each model, the stronger before the weaker.
func (d *decisionState) pickJudges(n int) []record.Seat {
	seats := roster.ByStrength(d.impartialSeats())
	var picked []record.Seat
	for _, identity := range []func(record.Seat) string{
		func(s record.Seat) string { return s.VendorOf(s.Model) },
		func(s record.Seat) string { return s.Provider + ":" + s.Model },
		func(s record.Seat) string { return s.ID },
	} {
		for _, seat := range seats {
			if !slices.ContainsFunc(picked, func(p record.Seat) bool { return identity(p) == identity(seat) }) {
				seat.Role = record.Role{}
				picked = append(picked, seat)
			}
		}
	}
	return picked[:min(n, len(picked))]
}

func quorumError(have, seated, need int, what string) *fault.Error {
	return fault.New(fault.NoQuorum, "%d of %d %s, and %d are needed, so there is no verdict", have, seated, what, need).
		Hint("the report keeps what arrived; fix the seats that failed and ask again, or lower --depth")
}

// quorumFor is how many answers a round needs before it may stop waiting.
func quorumFor(round protocol.OpenRound) int {
	switch size := councilSize(round.Request, round.Seats); round.Name {
	case record.AdviseRound:
		return size.AdvisorQuorum
	case record.ScoreRound:
		return size.ReviewerQuorum
	default:
		return round.UsualQuorum()
	}
}

// describePlan says in a sentence what is about to happen, and who takes part.
func (d *decisionState) describePlan() string {
	req := d.Request
	task := "propose"
	if d.Comparison != nil {
		task = "argue for “" + strings.Join(slice.Map(d.Comparison.Options, record.Option.Name), "”, “") + "”"
	}
	steps := []string{fmt.Sprintf("%d advisors %s", d.size.Advisors, task), "blind scoring by " + text.Count(d.size.Reviewers, "reviewer")}
	if req.DebateWhen == request.DebateAlways {
		steps = append(steps, "a debate follows")
	} else if mayDebate(req) {
		steps = append(steps, "a close result is debated")
	}
	if req.HasChair() {
		steps = append(steps, "the chair decides")
	}
	return fmt.Sprintf("%s (%s mode, %s depth, on %s).", strings.Join(steps, "; "), req.Mode, req.Depth, strings.Join(providerCounts(d.Seats), ", "))
}

// providerCounts names each provider once, with the number of its seats.
func providerCounts(seats []record.Seat) []string {
	var names []string
	count := map[string]int{}
	for _, seat := range seats {
		name := seat.Provider
		if name == record.HostProvider {
			name = "the host's subagents"
		}
		if count[name] == 0 {
			names = append(names, name)
		}
		count[name]++
	}
	for i, name := range names {
		if count[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, count[name])
		}
	}
	return names
}
