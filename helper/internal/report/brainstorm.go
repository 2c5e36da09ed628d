package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

func challengeOf(run *record.Run) record.Deliberation {
	if run.Result.Deliberation == nil {
		return record.Deliberation{}
	}
	return *run.Result.Deliberation
}

// phases are the rounds before the chair's last word, with their titles.
var phases = []struct{ round, title string }{
	{record.DraftRound, "Drafts"}, {record.ImproveRound, "Improved drafts"},
	{record.TriageRound, "Triage"}, {record.AttackRound, "Attacks on the leader"},
}

func deliberationBody(p *page) {
	run, req := p.run, p.run.Request
	p.section("Proceedings")
	p.say("A %s %s, in the domain %s.%s", plain(string(req.Effort)), plain(string(run.Protocol)), plain(req.Domain), course(run))
	synthesised := run.Result.Synthesis != ""
	if run.Status.Final() && !synthesised && run.Participation().Answered > 0 {
		p.say("There is no synthesis: %s.", whyNoSynthesis(run))
	}
	if synthesised {
		p.conclusion("## Synthesis", run.Result.Synthesis)
		p.legend()
		if caveat := chairCaveat(run); caveat != "" {
			p.say("%s", caveat)
		}
	}
	// While the run waits, its drafts stay out of the host's context.
	whole := run.Status != record.Waiting && (req.Raw || !synthesised)
	if req.Verbose && synthesised && !whole {
		p.openings()
	}
	p.detail(!whole, func() {
		for _, phase := range phases {
			p.replies(phase.title, run.CallsIn(phase.round))
		}
	})
	p.detail(true, func() {
		closing := slices.Concat(run.CallsIn(record.SynthesisRound), run.CallsIn(record.RulingRound))
		p.replies("The chair's other replies", slices.DeleteFunc(closing, func(c record.Call) bool { return c.Text == run.Result.Synthesis }))
	})
	if run.Status.Final() {
		p.list("Models that ran", modelsThatRan(run))
	}
	if synthesised && run.Status.Final() && p.reader.Host != config.Terminal {
		p.next = present(run)
	}
}

// course says how a challenge has gone, from its structured endings alone.
func course(run *record.Run) string {
	c, subject, line := challengeOf(run), "the obvious answer", ""
	if t := c.Triage; t != nil {
		subject = "the leader"
		agreement := map[record.Consensus]string{
			record.FullConsensus:    "the drafts in full agreement, so there was no attack round",
			record.PartialConsensus: "the drafts in partial agreement, so the attack kept to the contested points",
			record.NoConsensus:      "the drafts in disagreement",
		}[t.Consensus]
		line = fmt.Sprintf(" The chair found %s. The leader was Response %s, from %s.", agreement, plain(t.Leader), plain(t.Seat))
	}
	if c.Ruling != "" {
		line += fmt.Sprintf(" The ruling on %s: **%s**.", subject, plain(string(c.Ruling)))
	}
	return line
}

// chairCaveat discloses what blinding cannot remove.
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
		return "The chair has the same vendor as the seat " + plain(draft.Seat) + "."
	}
	return ""
}

// openingBytes holds a reply's position and its first reason.
const openingBytes = 500

func (p *page) openings() {
	labels := p.labels()
	for _, phase := range phases {
		calls := slices.DeleteFunc(p.run.CallsIn(phase.round), func(c record.Call) bool { return !c.Answered() })
		if len(calls) > 0 {
			p.section(phase.title + ", in short")
		}
		for _, call := range calls {
			p.quote("### "+p.byline(call, labels[call.Seat]), text.Clip(strings.TrimSpace(call.Text), openingBytes))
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
				ran = appendNew(ran, modelOf(call))
			}
			for _, model := range passedOver(call) {
				passed = appendNew(passed, modelName(model, ""))
			}
		}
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
		add(plain(seat.ID), func(c record.Call) bool { return c.Seat == seat.ID && !c.Chair })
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

func appendNew(items []string, item string) []string {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

func present(run *record.Run) string {
	step := "Give the user the synthesis as it stands, with what is open or uncertain in it"
	if challengeOf(run).Ruling != "" {
		step += ", and the ruling"
	}
	step += "."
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
