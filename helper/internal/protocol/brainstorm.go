package protocol

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Brainstorm has seats draft ideas and improve on each other's, and a chair merge them.
var Brainstorm = Protocol{
	Name:     request.Brainstorm,
	Prefixes: []string{"council", "collaborative council", "siege", "swarm", "multi-agent"},
	Summary:  "three models draft ideas, build on each other's, and a chair merges them",
	Examples: []string{
		`brainstorm "How could we halve our CI time?"`,
		`brainstorm --effort light --domain writing "Names for a log-search tool"`,
		`brainstorm --verbose --file docs/sync.md "How should offline edits merge?"`,
	},
	Revision: 1,
	Prepare:  prepareDrafting,
	Need:     draftingNeed,
	Calls:    func(run *record.Run) (least, most int) { return answerCalls(run, run.Request.Effort == request.Full) },
	Play:     playBrainstorm,
	View:     brainstormView,
}

// prepareDrafting infers the domain and the effort of a brainstorm or a challenge, where the user gave none.
func prepareDrafting(req *request.Request) error {
	req.Domain = cmp.Or(req.Domain, inferDomain(*req))
	req.Effort = cmp.Or(req.Effort, inferEffort(*req))
	return RequireQuestion(req)
}

// draftingNeed gives every seat of a brainstorm or a challenge one of the domain's three angles as its role.
// A roster that the user chose keeps its size, except that a single provider takes all three.
func draftingNeed(req request.Request) roster.Need {
	angles := catalog.Angles(req.Domain)
	size := len(angles)
	if chosen := cmp.Or(len(req.Named), len(req.Providers)); chosen > 1 && !req.Local {
		size = chosen
	}
	need := roster.Need{Least: len(angles), Most: len(angles), Repeat: true, HostSeats: len(angles)}
	for i := range size {
		need.Roles = append(need.Roles, angles[i%len(angles)])
	}
	return need
}

func playBrainstorm(ctx context.Context, s *Session) error {
	drafts, err := askForDrafts(ctx, s, "brainstorm-draft")
	if err != nil || len(drafts) == 1 {
		return err
	}
	blinded := s.Blind(drafts)
	var improved []record.Call
	if s.Request.Effort == request.Full {
		improved, err = s.AskEach(ctx, record.ImproveRound, s.Seats, func(seat record.Seat) engine.Turn {
			return s.ReplyTurn("brainstorm-improve", blinded, seat)
		})
	}
	if err != nil || !s.Request.HasChair() {
		return err
	}
	turn := s.NewTurn("brainstorm-synthesis", struct {
		Drafts, Improved Responses
		ChairBrief
	}{blinded, s.Relabel(blinded, improved), s.BriefChair(drafts)})
	return s.Synthesise(ctx, turn, blinded.Labels())
}

// askForDrafts has every seat answer alone. It returns at least one draft, or an error.
func askForDrafts(ctx context.Context, s *Session, task string) ([]record.Call, error) {
	drafts, err := s.AskFirst(ctx, record.DraftRound, func(seat record.Seat) engine.Turn {
		return s.NewTurn(task, struct {
			Speaker Speaker
			Light   bool
		}{s.SpeakerFor(seat), s.Request.Effort == request.Light})
	})
	if len(drafts) == 1 {
		s.Warn("Only one seat answered, so its draft stands alone and nobody has checked it.")
	}
	return drafts, err
}

// phases are the rounds before the chair's last word, with their titles.
var phases = []struct{ round, title string }{
	{record.DraftRound, "Drafts"}, {record.ImproveRound, "Improved drafts"},
	{record.TriageRound, "Triage"}, {record.AttackRound, "Attacks on the leader"},
}

func brainstormView(run *record.Run) view.Outcome {
	outcome := view.Outcome{Sections: []view.Section{
		view.Answer(), view.Text(explainNoSynthesis), view.Text(writeChairCaveat), view.Appendix(writePhases), view.Appendix(writeProceedings),
	}}
	if run.Result.Synthesis != "" && run.Status.Final() {
		outcome.NextStep = view.ForHost(presentStep(run))
	}
	return outcome
}

// writeProceedings says what kind of council ran, and on which models.
func writeProceedings(p *view.Page) {
	run, req := p.Run, p.Run.Request
	if !run.Status.Final() {
		return
	}
	asPlanned := !slices.ContainsFunc(run.Calls, func(c record.Call) bool { return len(passedOver(c)) > 0 })
	p.Detail(asPlanned, func() { p.List("Models that ran", modelsThatRan(run)) })
	p.Detail(!req.Verbose && !req.Raw, func() {
		p.Paragraph("A %s %s, in the domain %s.%s", view.Plain(string(req.Effort)), view.Plain(string(run.Protocol)), view.Plain(req.Domain), describeChallenge(run))
	})
}

func writeChairCaveat(p *view.Page) {
	if p.Run.Status.Final() && p.Run.Result.Synthesis != "" {
		p.Paragraph("%s", chairCaveat(p.Run))
	}
}

// writePhases adds the replies before the synthesis.
func writePhases(p *view.Page) {
	run, req := p.Run, p.Run.Request
	synthesised := run.Result.Synthesis != ""
	// While the run waits, its drafts stay out of the host's context.
	whole := run.Status != record.Waiting && (req.Raw || !synthesised)
	if req.Verbose && synthesised && !whole {
		writeOpenings(p)
	}
	p.Detail(!whole, func() {
		for _, phase := range phases {
			p.Replies(phase.title, run.CallsIn(phase.round))
		}
	})
	p.Detail(true, func() {
		closing := slices.Concat(run.CallsIn(record.SynthesisRound), run.CallsIn(record.RulingRound))
		p.Replies("The chair's other replies", slices.DeleteFunc(closing, func(c record.Call) bool { return c.Text == run.Result.Synthesis }))
	})
}

// chairCaveat says if the chair shares its vendor with a draft, a bias that blinding cannot remove.
func chairCaveat(run *record.Run) string {
	var chair record.Call
	for _, call := range run.Calls {
		if call.Chair && call.Answered() {
			chair = call
		}
	}
	for _, draft := range run.CallsIn(record.DraftRound) {
		if !draft.Answered() || draft.Vendor != chair.Vendor || run.Independence != record.MultiVendor {
			continue
		}
		if t := challengeOf(run).Triage; t != nil && t.Seat == draft.Seat {
			return "The chair has the same vendor as the leader."
		}
		return "The chair has the same vendor as the seat " + view.Plain(draft.Seat) + "."
	}
	return ""
}

// openingBytes is enough for a reply's position and its first reason.
const openingBytes = 500

// writeOpenings adds the start of each reply, for --verbose.
func writeOpenings(p *view.Page) {
	for _, phase := range phases {
		calls := slices.DeleteFunc(p.Run.CallsIn(phase.round), func(c record.Call) bool { return !c.Answered() })
		if len(calls) > 0 {
			p.Heading(phase.title + ", in short")
		}
		for _, call := range calls {
			p.Quote("### "+p.Byline(call), text.Clip(strings.TrimSpace(call.Text), openingBytes))
		}
	}
}

// modelsThatRan has a line for each seat and for the chair, with every model that was passed over.
func modelsThatRan(run *record.Run) []string {
	var lines []string
	add := func(name string, belongs func(record.Call) bool) {
		var ran, passed []string
		for _, call := range run.Calls {
			if !belongs(call) {
				continue
			}
			if call.Answered() {
				ran = append(ran, view.ModelOf(call))
			}
			passed = append(passed, passedOver(call)...)
		}
		ran, passed = slice.Unique(ran), slice.Unique(slice.Map(passed, func(model string) string { return view.ModelName(model, "") }))
		switch line := "**" + name + "**: " + strings.Join(ran, ", then "); {
		case len(ran) == 0 && len(passed) > 0:
			lines = append(lines, line+"none; tried "+strings.Join(passed, ", "))
		case len(passed) > 0:
			lines = append(lines, line+"; no answer from "+strings.Join(passed, ", "))
		case len(ran) > 0:
			lines = append(lines, line)
		}
	}
	for _, seat := range run.Seats {
		add(view.Plain(seat.ID), func(c record.Call) bool { return c.Seat == seat.ID && !c.Chair })
	}
	add("chair", func(c record.Call) bool { return c.Chair })
	return lines
}

// passedOver lists the models that were meant to answer a call and did not. A mere retry is not among them.
func passedOver(call record.Call) (models []string) {
	if call.Fallback != nil {
		models = append(models, call.Fallback.From)
	}
	for _, attempt := range call.Attempts {
		if call.Provider == record.HostProvider {
			models = append(models, attempt.Model)
		}
	}
	if !call.Answered() {
		models = append(models, call.Model)
	}
	return models
}

// presentStep tells a host how to present the synthesis.
func presentStep(run *record.Run) string {
	step := "Give the user the synthesis as it stands, with what is open or uncertain in it."
	switch {
	case run.Request.Raw:
		step += " They asked for every reply whole: show those too, from the report where one was shortened here."
	case run.Request.Verbose:
		step += " They asked to see each phase: show those too."
	}
	if run.Independence != record.MultiVendor {
		step += " Say plainly that the seats were not independent, and do not speak of consensus."
	}
	return step + " End with the models that ran, every fallback, and the report's path. Change nothing unless the user asks."
}
