package protocol

import (
	"context"
	"fmt"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/view"
)

// Ask is the default protocol: every seat answers, and a chair may sum up.
var Ask = Protocol{
	Name:    request.Ask,
	Summary: "put a question to several models at once, and get one report",
	Examples: []string{
		`ask "UUID or BIGINT keys?"`,
		`ask --roles balanced --file schema.sql "What will hurt at 100M rows?"`,
		`ask --debate --providers openai,gemini@high "Should we split this service?"`,
		`ask --follow last "And with a single writer?"`,
	},
	Revision: 1,
	Prepare:  prepareAsk,
	Need:     func(request.Request) roster.Need { return roster.Need{Least: 2, HostSeats: 4, HostRoles: true} },
	Calls:    askCalls,
	Play:     playAsk,
	View:     askView,
}

func prepareAsk(req *request.Request) error {
	if req.Routed && req.Chair == "" {
		// The host has the conversation, so it reconciles the answers itself.
		// It chairs, which brings its words into the report, only if --output asks for a file.
		req.Chair = request.ChairNone
		if req.Output != "" {
			req.Chair = request.ChairHost
		} else {
			req.HostReconciles = true
		}
	}
	return RequireQuestion(req)
}

func askCalls(run *record.Run) (least, most int) {
	calls, _ := answerCalls(run, run.Request.Debate)
	if run.Request.Agents {
		// Each answer has an analysis, and perhaps a follow-up and a second one.
		return calls + len(run.Seats), calls + 3*len(run.Seats)
	}
	return calls, calls
}

func playAsk(ctx context.Context, s *Session) error {
	answers, err := s.AskFirst(ctx, record.AnswerRound, func(seat record.Seat) engine.Turn { return s.NewTurn("ask-answer", s.SpeakerFor(seat)) })
	if err != nil {
		return err
	}
	blinded := s.Blind(answers)
	var analysed []*analysedAnswer
	if s.Request.Agents {
		analysed, err = analyseAnswers(ctx, s, blinded)
		if err != nil {
			return err
		}
	}
	if len(answers) == 1 {
		if s.Request.Debate {
			s.Warn("There was no debate, because only one seat answered.")
		}
		return nil
	}

	var rebuttals []record.Call
	if s.Request.Debate {
		rebuttals, err = s.AskEach(ctx, record.RebuttalRound, s.Seats, func(seat record.Seat) engine.Turn { return s.ReplyTurn("ask-rebuttal", blinded, seat) })
		if err != nil {
			return err
		}
	}
	if !s.Request.HasChair() {
		return nil
	}
	turn := s.NewTurn("ask-synthesis", struct {
		Answers, Rebuttals Responses
		Audits             []*analysedAnswer
		ChairBrief
	}{blinded, s.Relabel(blinded, rebuttals), analysed, s.BriefChair(answers)})
	return s.Synthesise(ctx, turn, blinded.Labels())
}

func askView(run *record.Run) view.Outcome {
	// Without a synthesis, --quiet would leave nothing. A host that has tasks to do needs no answers yet.
	reportOnly := run.Request.Quiet && run.Result.Synthesis != "" || run.Status == record.Waiting
	outcome := view.Outcome{SecondRound: record.RebuttalRound, Sections: []view.Section{
		view.Answer(),
		view.Text(explainNoSynthesis),
		view.Replies("Answers", record.AnswerRound, reportOnly),
		view.Appendix(func(p *view.Page) { p.Detail(reportOnly, func() { writeAnalyses(p) }) }),
		view.Replies("Rebuttals", record.RebuttalRound, reportOnly),
	}}
	finished := run.Status.Final() && run.Error == nil
	if finished && run.Request.HostReconciles && run.Participation().Answered > 1 {
		outcome.NextStep = view.ForHost(reconcileStep(run))
	}
	return outcome
}

// explainNoSynthesis says why a finished run has answers and no synthesis, unless the host is to write one.
func explainNoSynthesis(p *view.Page) {
	run := p.Run
	lacksSynthesis := run.Status.Final() && run.Result.Synthesis == "" && run.Participation().Answered > 0
	if lacksSynthesis && !run.Request.HostReconciles {
		p.Paragraph("There is no synthesis: %s.", whyNoSynthesis(run))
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

// reconcileStep asks the host, which has the conversation, to write the synthesis.
func reconcileStep(run *record.Run) string {
	step := "Reconcile the answers for the user. Name any seat that did not answer. Give your recommendation first, then "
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

// writeAnalyses adds what the analysts of ask --agents made of the answers.
func writeAnalyses(p *view.Page) {
	if len(p.Run.Result.Analyses) > 0 {
		p.Heading("Analyses")
	}
	for _, a := range p.Run.Result.Analyses {
		body := fmt.Sprintf("Recommends:\n\n- %s\n\nOnly here: %s\n\nBlind spots: %s", strings.Join(a.KeyRecommendations, "\n- "), a.UniquePerspective, a.BlindSpots)
		if a.Retried {
			body += "\n\nAsked further: " + a.FollowUp
		}
		p.Quote(fmt.Sprintf("### %s · quality %s · confidence %s", view.Plain(a.Seat), view.Plain(a.Quality), view.Plain(a.Confidence)), body)
	}
	p.Replies("Follow-ups", p.Run.CallsIn(record.FollowUpRound))
}
