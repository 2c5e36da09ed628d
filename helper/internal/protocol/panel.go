package protocol

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Panel runs agents in roles that the user writes, or that it composes for the question.
var Panel = Protocol{
	Name:     request.Panel,
	Summary:  "run agents in roles that fit the task, each able to read the project",
	Prefixes: []string{"panel"},
	Examples: []string{
		`panel "Why is stats slow?"`,
		`panel --roles "postgres expert,security" "Is the migration safe?"`,
		"panel --check-staging-dir DIR",
		"panel --roles-file DIR/roles.json --context-file DIR/context.md",
		"panel --roles-file DIR/roles.json --providers claude --writer fixer < notes.md",
	},
	Revision:     1,
	Prepare:      preparePanel,
	Need:         panelNeed,
	Attach:       attachToPanel,
	AboutProject: investigatesProject,
	FitRoles:     replaceIdleTracer,
	Calls:        func(run *record.Run) (least, most int) { return answerCalls(run, false) },
	WaitsForAll:  true,
	Play:         playPanel,
	View:         panelView,
}

// panelBudget is a budget for material that is never reached: twice the largest context that is read.
const panelBudget = 128 << 20

// attachToPanel lifts the budget for a staged context, which is all that its roles learn.
func attachToPanel(req request.Request, attach *material.Request) {
	if !req.Composed {
		attach.Budget = panelBudget
	}
}

// prepareComposed readies a panel that has only a question. Its roles never write. Started by words, they have no tools
// unless the words ask for them, which a confined command refuses.
func prepareComposed(req *request.Request) error {
	if req.Writer != "" {
		return fault.New(fault.BadArg, "a writer needs instructions of its own").Hint("write the roles in a file for --roles-file, or leave out --writer")
	}
	if !req.Routed && !req.NoTools {
		req.Access = provider.ReadAccess
	}
	req.Composed, req.NoCache, req.Chair = true, true, cmp.Or(req.Chair, request.ChairNone)
	return RequireQuestion(req)
}

// preparePanel checks a panel's roles and writer, and gives each role its provider.
func preparePanel(req *request.Request) error {
	roles := req.PanelRoles
	if len(roles) == 0 {
		return prepareComposed(req)
	}
	req.Composed = false
	ids := slice.Map(roles, func(role request.PanelRole) string { return role.ID })
	switch {
	case req.Writer != "" && !slices.Contains(ids, req.Writer):
		return fault.New(fault.BadArg, "--writer names %q, and no role has that id", req.Writer).Hint("use one of %s", shortList(ids))
	case req.Writer != "" && (req.NoTools || req.Local):
		return fault.New(fault.BadArg, "a writer needs an agent CLI with tools").Hint("leave out --writer, or else --access none and --local")
	case req.Writer != "":
		req.Access = provider.WriteAccess
	case req.NoTools:
		req.Access = provider.NoAccess
	default:
		req.Access = provider.ReadAccess
	}

	// Roles without a provider of their own take turns among those that the user has named.
	named, next := req.Providers, 0
	if len(named) == 0 {
		named = []string{"codex"}
	}
	req.Providers = slice.Map(roles, func(role request.PanelRole) string { return role.Provider })
	for i, own := range req.Providers {
		if own == "" {
			req.Providers[i] = named[next%len(named)]
			next++
		}
	}
	// The workspace may have changed since any earlier answer.
	req.Roles, req.Members, req.NoCache, req.Chair = nil, 0, true, cmp.Or(req.Chair, request.ChairNone)
	req.Question = cmp.Or(req.Question, fmt.Sprintf("What does each role (%s) find in the work that the context describes?", shortList(ids)))
	return nil
}

// shortList joins ids into a line of bounded length.
func shortList(ids []string) string { return text.Clip(strings.Join(ids, ", "), 200) }

func panelNeed(req request.Request) roster.Need {
	need := roster.Need{NamedForRoles: true}
	if req.Composed {
		need.Roles, need.Least, need.Readers = rolesFor(req.Question), 2, req.Access != provider.NoAccess
		need.Most = max(len(need.Roles), len(req.Roles))
	}
	for _, role := range req.PanelRoles {
		need.Roles = append(need.Roles, record.Role{ID: role.ID, Name: role.Label, Prompt: role.Instruction})
	}
	return need
}

func playPanel(ctx context.Context, s *Session) error {
	ids := slice.Map(s.Seats, func(seat record.Seat) string { return seat.ID })
	s.Announce(fmt.Sprintf("a panel of %s: %s", text.Count(len(ids), "role"), shortList(ids)))
	answers, err := s.AskFirst(ctx, record.PanelRound, s.roleTurn)
	if err != nil || len(answers) == 1 || !s.Request.HasChair() {
		return err
	}
	blinded := s.Blind(answers)
	turn := s.NewTurn("panel-synthesis", struct {
		Answers Responses
		ChairBrief
	}{blinded, s.BriefChair(answers)})
	turn.Access = provider.NoAccess
	return s.Synthesise(ctx, turn, blinded.Labels())
}

// roleTurn gives a role its instruction both before and after the context, which may be very long.
func (s *Session) roleTurn(seat record.Seat) engine.Turn {
	part := struct {
		Speaker
		Writes, BesideWriter, Composed, NoCode, MarksClaims bool
	}{
		s.SpeakerFor(seat), seat.Role.ID == s.Request.Writer, s.Request.Writer != "",
		s.Request.Composed, s.Request.Composed && !hasCode(s.Material), s.marksClaims(),
	}
	turn := engine.Turn{
		Prompt: provider.Prompt{System: prompts.Render("panel-opening", part), Task: prompts.Render("panel-task", part)},
		Access: s.Request.Access, Thread: s.Request.Session + "/" + seat.Role.ID,
	}
	if s.Request.Composed {
		turn.Thread = "" // such a role has no line of work to go on with
	}
	s.SetContext(&turn, s.Context)
	if turn.Access == provider.WriteAccess && !part.Writes {
		turn.Access = provider.ReadAccess
	}
	return turn
}

func panelView(run *record.Run) view.Outcome {
	outcome := view.Outcome{Sections: []view.Section{
		view.Answer(),
		{Write: writeWriterNotice},
		view.Replies("Findings", record.PanelRound, run.Request.Quiet && run.Result.Synthesis != ""),
		view.Appendix(writeInstructions),
	}}
	if run.Status.Final() && run.Error == nil {
		outcome.NextStep = view.ForHost("Reconcile the findings for the user. Say first which roles answered and which did not. Check each finding that matters " +
			"against the code, then give what holds, what does not, where the roles disagree, and what you would do next. " +
			"Read the report for an answer that was shortened here. Give the report's path, and change nothing unless the user asks.")
	}
	return outcome
}

func writeWriterNotice(p *view.Page) {
	if writer := p.Run.Request.Writer; writer != "" {
		p.Paragraph("**%s** was allowed to change files in the project. `git status` shows what it did.", view.Plain(writer))
	}
}

func writeInstructions(p *view.Page) {
	p.Detail(true, func() {
		p.Heading("Instructions")
		for _, seat := range p.Run.Seats {
			p.CodeBlock("### "+view.Plain(seat.ID), "text", seat.Role.Prompt)
		}
	})
}
