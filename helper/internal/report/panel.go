package report

import (
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
)

func panelBody(p *page) {
	run := p.run
	if writer := run.Request.Writer; writer != "" {
		p.say("**%s** was allowed to change files in the project. `git status` shows what it did.", plain(writer))
	}
	p.synthesis()
	p.detail(run.Request.Quiet && run.Result.Synthesis != "", func() { p.replies("Findings", run.CallsIn(record.PanelRound)) })
	p.detail(true, func() {
		p.section("Instructions")
		for _, seat := range run.Seats {
			p.code("### "+plain(seat.ID), "text", seat.Role.Prompt)
		}
	})
	if run.Status.Final() && run.Error == nil && p.reader.Host != config.Terminal {
		p.next = "Reconcile the findings for the user. Say first which roles answered and which did not. Check each finding that matters " +
			"against the code, then give what holds, what does not, where the roles disagree, and what you would do next. " +
			"Read the report for an answer that was shortened here. Give the report's path, and change nothing unless the user asks."
	}
}
