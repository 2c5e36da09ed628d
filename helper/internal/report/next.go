package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// nextStep tells the reader what to do now.
func (p *page) nextStep(outcome view.Outcome) string {
	return strings.TrimSpace(p.mainStep(outcome) + "\n\n" + p.retryStep())
}

// nextStepOrFollowUp is nextStep, or for a person who has nothing left to do, how to ask more.
func (p *page) nextStepOrFollowUp(outcome view.Outcome) string {
	run, step := p.Run, p.nextStep(outcome)
	if step == "" && p.reader.IsPerson() && run.Dir != "" && run.Error == nil && run.Result.Review == nil {
		return "For a follow-up: " + p.reader.Call("ask", "--follow", p.reader.RunID(run.ID), "QUESTION")
	}
	return step
}

// retryStep says how to hear the seats that failed, or is "".
func (p *page) retryStep() string {
	run, seats := p.Run, p.Run.RetrySeats()
	if run.Dir == "" {
		return ""
	}
	if len(seats) == 0 {
		if run.Status == record.Partial && slices.ContainsFunc(run.CallsIn(record.TurnRound), func(c record.Call) bool { return !c.Answered() }) {
			return "A missed turn cannot be made up, since the later ones were spoken without it. A new debate with " + text.Code("--follow "+p.reader.RunID(run.ID)) + " goes on from this one."
		}
		return ""
	}
	args := []string{p.reader.RunID(run.ID)}
	if p.reader.MustSayAgain(run) {
		args = append(args, view.Again)
	}
	step := fmt.Sprintf("ask %s again, and keep the other answers: %s", view.Plain(text.Clip(strings.Join(seats, ", "), 200)), p.reader.Call("next", args...))
	if p.reader.IsPerson() {
		return "To " + step
	}
	return "The run is over. Only if the user then tells you to, " + step
}

// mainStep is to raise a budget that ran out, what the protocol says, or what the run's status calls for.
func (p *page) mainStep(outcome view.Outcome) string {
	run, protocolStep := p.Run, ""
	if outcome.NextStep != nil {
		protocolStep = outcome.NextStep(p.reader)
	}
	switch {
	case run.Status == record.Interrupted && run.BudgetNeeded > 0:
		finish := p.reader.Call("next", p.reader.RunID(run.ID), "--budget", fmt.Sprintf("%.2f", run.BudgetNeeded))
		if p.reader.IsPerson() {
			return "To finish the run with a larger budget: " + finish
		}
		return "The budget does not cover the rest. Only if the user agrees to spend more, this should finish the run: " + finish
	case protocolStep != "":
		return protocolStep
	case run.Status == record.Waiting && p.reader.Shared:
		return "The run waits for the agent that started it. To see what is left to do: " + p.reader.Call("result", p.reader.RunID(run.ID))
	case run.Status == record.Waiting:
		return p.taskStep()
	case run.Status == record.Running:
		return "The run is still going. To wait for its end: " + p.reader.Call("result", "--wait", p.reader.RunID(run.ID))
	case run.Status == record.Interrupted:
		return "To finish the run, without asking for any stored answer again: " + p.reader.Call("next", p.reader.RunID(run.ID)) + p.sandboxAdvice()
	case p.reader.Host == config.Terminal:
		return ""
	case run.Error != nil:
		return "Tell the user that the council gave no result, with the causes and fixes above. Do not answer in its place unless they ask."
	default:
		return "Present the result to the user: the conclusion first, then what is still disputed, and any seat that did not answer. " +
			"Give the report's path, and change nothing unless the user asks."
	}
}

// sandboxAdvice tells Codex how to get network access after a call failed for lack of it, or else is "".
func (p *page) sandboxAdvice() string {
	offline := slices.ContainsFunc(p.Run.Calls, func(c record.Call) bool { return c.Error != nil && c.Error.Kind == provider.Network })
	if p.reader.Host != config.Codex || p.reader.Project != "" || !offline {
		return ""
	}
	return "\n\nThat needs the network, which your sandbox blocks. Give the run's id to the `continue` tool of the `council` MCP server, " +
		"or else ask for approval to run the command outside the sandbox. " +
		"If you can do neither, start again with `--local`, which seats your own subagents."
}

// mostTasks keeps the step within a brief. The rest are listed once these are done.
const mostTasks = 16

// codexThreads is how many subagents Codex runs at once. It refuses more, and does not queue them.
const codexThreads = 3

// taskStep tells a host how to do the open tasks. It names the tool and its arguments, since hosts start
// subagents, or choose their models, only when they are told to.
func (p *page) taskStep() string {
	subagents, own := p.dueTasks()
	var steps, nextArgs []string
	if p.Run.Execution == record.OneContext {
		subagents, own = nil, append(subagents, own...)
	}
	if len(subagents) > mostTasks || len(subagents) > codexThreads && p.reader.Host == config.Codex {
		nextArgs = []string{"--batched"}
	}
	if len(subagents) > 0 {
		steps = append(steps, startSubagents(p.reader.Host, subagents), p.taskLines(subagents),
			"Give each subagent this message and nothing else, with its task's paths for PROMPT and REPLY. Do not read or write those files yourself.",
			text.Fence("text", seatMessage))
	}
	if len(own) > 0 {
		steps = append(steps, "Do this yourself: read the prompt, and write your answer to the reply file.", p.taskLines(own))
	}
	steps = append(steps, "Then run: "+p.reader.Call("next", append([]string{p.reader.RunID(p.Run.ID)}, nextArgs...)...))
	if len(subagents) > 0 {
		steps = append(steps, p.exceptionSteps())
	}
	return strings.Join(steps, "\n\n")
}

// dueTasks returns the tasks for subagents and those for the caller, without any whose reply is already written.
func (p *page) dueTasks() (subagents, own []record.Task) {
	for _, task := range p.Run.Tasks {
		switch {
		case slices.Contains(p.repliedTasks, task.ID):
		case task.For == record.ForCaller:
			own = append(own, task)
		default:
			subagents = append(subagents, task)
		}
	}
	return subagents, own
}

// startSubagents says how to start a subagent for each task with this host's own tool.
func startSubagents(host config.Host, tasks []record.Task) string {
	const agent = "`claude-council:council-seat`"
	step := map[config.Host]string{
		config.Claude: "Call the `Agent` tool once for each task below, all in one message, with `subagent_type` " + agent +
			" and `run_in_background` false.",
		config.Copilot: "Call the `task` tool once for each task below, all in one message, with `agent_type` " + agent + " and `mode` `sync`.",
		config.Codex: "Call `spawn_agent` once for each task below, with `fork_turns: \"none\"` so that it sees nothing of this conversation. " +
			"Have at most three running at a time, and collect them with `wait_agent`.",
		config.Terminal: "These tasks are for an agent's subagents. Have each below done in a fresh context.",
	}[host]
	step = cmp.Or(step, "Start one subagent for each task below, all at once, with nothing of this conversation in its context.")
	if slices.ContainsFunc(tasks, func(t record.Task) bool { return t.Model != "" }) {
		step += " Set `model` explicitly to the one that the task names, exactly as spelt: the user's council depends on it."
	}
	return step
}

// seatMessage is what each subagent is told. It is complete, because only some hosts load the seat's agent file.
const seatMessage = `You hold one seat on a council. Read PROMPT and any further part that it names: it is your whole task.
Unless it says that the files on disk may be another version, you may read and search the project.
Open nothing else under .council/, and start no council or subagent.
Write your whole answer to REPLY, which is input to another tool, and change no other file. Then say only "done".`

// taskLines lists the tasks. Scripts parse these lines, so they are the same for every host.
func (p *page) taskLines(tasks []record.Task) string {
	var lines []string
	for _, task := range tasks[:min(len(tasks), mostTasks)] {
		model := ""
		if task.Model != "" {
			model = "model " + text.Code(task.Model) + ", "
		}
		line := fmt.Sprintf("- Task %s: %sprompt %s, reply %s", text.Code(task.ID), model, text.Code(task.Prompt), text.Code(task.Reply))
		if seat, _ := p.Run.Seat(task.Seat); seat.Effort != "" {
			line += ", with the reasoning effort set to " + text.Code(seat.Effort)
		}
		if n := len(task.Attempts); n > 0 {
			line += fmt.Sprintf(" (again, since %s failed)", view.ModelName(task.Attempts[n-1].Model, ""))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// exceptionSteps tells a host what to run if it cannot do the tasks as asked.
func (p *page) exceptionSteps() string {
	reply := func(args ...string) string {
		return p.reader.Call("reply", append([]string{p.reader.RunID(p.Run.ID), "TASK"}, args...)...)
	}
	return strings.Join([]string{
		"Before that, only if one of these happens:\n",
		"- A subagent fails, leaves no reply, or is refused its model: pick no other model yourself, and run " + reply("--failed", "the reason") + ".",
		"- You are told that another model ran: " + reply("--model", "ID") + ".",
		"- You could not start them all at once: " + p.reader.NextWith("batched") + ".",
		"- You have no subagents at all: do each task yourself, and " + p.reader.NextWith("simulated") + ".",
	}, "\n")
}
