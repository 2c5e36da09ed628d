package hosts

import (
	"strings"
	"testing"

	"claude-council/tests/fakevendor"
)

const (
	firstPlan   = "Drop the tables on Friday, as README.md says."
	revisedPlan = "Drop the tables on Monday."
)

// planJudge disputes every plan, so only the gate itself can let one through.
func planJudge(r fakevendor.Request) fakevendor.Reply {
	return says(find(r.Prompt, `(COUNCIL-BLOCKS-KEY: \w+)`) + "\nBLOCKERS: 1\nBLOCKER: critical | " + gateBlocker + " | stdin:1\n")
}

// planner writes a plan to a file and presents it, and does so again with a revision once it has been sent back.
func planner(write func(r fakevendor.Request, plan string) fakevendor.Call, present fakevendor.Call) model {
	return func(r fakevendor.Request) fakevendor.Reply {
		switch done := len(r.ToolResults); {
		case len(r.Tools) == 0:
			return says("A title.")
		case done == 0:
			return calls(write(r, firstPlan))
		case done == 2 && strings.Contains(lastResult(r), gateBlocker):
			return calls(write(r, revisedPlan))
		case done == 1 || done == 3:
			return calls(present)
		default:
			return says("I am lost: " + lastResult(r))
		}
	}
}

// expectOneReturn checks that the user is asked about the revised plan, and sees what is disputed in it.
func expectOneReturn(term terminal, judges *fakevendor.Server, question string) {
	t := term.t
	t.Helper()
	term.await(question)
	screen := term.await("still disputes the revised plan")
	if !strings.Contains(screen, gateBlocker) {
		t.Errorf("the user was not shown the blocker:\n%s", screen)
	}
	asked := judges.Requests()
	if len(asked) != 4 {
		t.Fatalf("two judges were asked %d times about a plan and its revision", len(asked))
	}
	if !strings.Contains(asked[0].Prompt, firstPlan) || !strings.Contains(asked[0].Prompt, "A project.") || !strings.Contains(asked[3].Prompt, revisedPlan) {
		t.Errorf("the judges were asked:\n%s\n\nand then:\n%s", asked[0].Prompt, asked[3].Prompt)
	}
}

func TestClaudeCodeHasAPlanSentBackAndThenShown(t *testing.T) {
	t.Parallel()
	s, judges, _ := gated(t, claude{}, planJudge)
	write := func(r fakevendor.Request, plan string) fakevendor.Call {
		return s.write(find(shown(r), `(/\S+/\.claude/plans/[\w-]+\.md)`), plan)
	}
	term := s.inTerminal(planner(write, fakevendor.Call{Name: "ExitPlanMode", Args: map[string]any{}}), "Plan it.", "--permission-mode", "plan")
	defer term.close()
	expectOneReturn(term, judges, "Would you like to proceed")
	term.await(revisedPlan)
}

func TestCopilotHasAPlanSentBackAndThenShown(t *testing.T) {
	t.Parallel()
	s, judges, _ := gated(t, copilot{}, planJudge)
	write := func(r fakevendor.Request, plan string) fakevendor.Call {
		path := find(shown(r), `(/\S+/session-state/[\w-]+)`) + "/plan.md"
		if plan == revisedPlan {
			return fakevendor.Call{Name: "edit", Args: map[string]any{"path": path, "old_str": firstPlan, "new_str": plan}}
		}
		return s.write(path, plan)
	}
	term := s.inTerminal(planner(write, fakevendor.Call{Name: "exit_plan_mode", Args: map[string]any{"summary": "No more tables."}}), "--plan", "-i", "Plan it.")
	defer term.close()
	term.await("Do you trust")
	term.tmux("send-keys", "Enter")
	expectOneReturn(term, judges, "Accept plan")
}

func TestCodexHasAPlanSentBackAndThenShown(t *testing.T) {
	t.Parallel()
	s, judges, flags := gated(t, codex{}, planJudge)
	term := s.inTerminal(func(r fakevendor.Request) fakevendor.Reply {
		plan := firstPlan
		if strings.Contains(shown(r), gateBlocker) {
			plan = revisedPlan
		}
		return says("<proposed_plan>\n" + plan + "\n</proposed_plan>")
	}, flags...)
	defer term.close()
	term.await("for shortcuts")
	term.enter("/plan Plan it.")
	expectOneReturn(term, judges, "Implement this plan")
	term.await(revisedPlan)
}
