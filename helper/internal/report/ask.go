package report

import (
	"claude-council/helper/internal/record"
)

func askBody(p *page) {
	run := p.run
	answered := run.Participation().Answered
	if run.Status.Final() && run.Result.Synthesis == "" && answered > 0 && !run.Request.HostReconciles {
		p.say("There is no synthesis: %s.", whyNoSynthesis(run))
	}
	p.synthesis()
	// Without a synthesis, --quiet would leave nothing. A host that has tasks to do needs no answers yet.
	p.detail(run.Request.Quiet && run.Result.Synthesis != "" || run.Status == record.Waiting, func() {
		p.replies("Answers", run.CallsIn(record.AnswerRound))
		p.analyses()
		p.replies("Rebuttals", run.CallsIn(record.RebuttalRound))
	})
	if run.Request.HostReconciles && run.Error == nil && run.Status.Final() && answered > 1 {
		p.next = reconcile(run)
	}
}

func whyNoSynthesis(run *record.Run) string {
	switch {
	case run.Error != nil:
		return "the run did not get that far"
	case run.Participation().Answered == 1:
		return "only one seat answered"
	case !run.Request.HasChair():
		return "the run has no chair"
	default:
		return "no chair answered"
	}
}

// reconcile asks the host, which has the conversation, to do a chair's work.
func reconcile(run *record.Run) string {
	step := "Reconcile the answers for the user. Say first who answered and who did not. Then give your recommendation, "
	if run.Independence == record.MultiVendor {
		step += "the consensus, the divergence with what would settle it, and any insight that only one seat had. " +
			"If all agree, name the premise that they rest on."
	} else {
		step += "the shared ground, the tensions, and any insight that only one seat had. " +
			"Say plainly that these are angles from one maker's models, and do not call them a consensus."
	}
	if len(run.CallsIn(record.RebuttalRound)) > 0 {
		step += " Add the strongest criticisms, who moved and why, and what is left open."
	}
	if len(run.Result.Analyses) > 0 {
		step += " Weigh each answer by its analyst's confidence, and list the blind spots that all of them share."
	}
	step += " Keep every real disagreement, and mark what you add as yours. Read the report for an answer that was shortened here."
	if run.Request.Quiet {
		step += " The user asked for the synthesis alone."
	}
	return step + " Give the report's path, and change nothing unless the user asks."
}
