package report

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// nextStep is the step that a run's status calls for, where its protocol has set none.
func (p *page) nextStep() string {
	run := p.run
	switch {
	case run.Status == record.Waiting:
		return p.taskStep()
	case run.Status == record.Running:
		return "The run is still going. To wait for its end: " + text.Code(p.reader.command("result", "--wait", run.ID))
	case run.Status == record.Interrupted:
		return "To finish the run, without asking for any stored answer again: " + text.Code(p.reader.command("next", run.ID))
	case p.reader.Host == config.Terminal:
		return ""
	case run.Error != nil:
		return "Tell the user that the council gave no result, with the causes and fixes above. Do not answer in its place unless they ask."
	default:
		return "Present the result to the user: who answered and who did not, the conclusion, and what is still disputed. " +
			"Give the report's path, and change nothing unless the user asks."
	}
}

func (p *page) taskStep() string {
	var subagents, own []string
	for _, task := range p.run.Tasks {
		line := fmt.Sprintf("- Task %s: prompt %s, reply %s", text.Code(task.ID), text.Code(task.Prompt), text.Code(task.Reply))
		if task.For == record.ForCaller {
			own = append(own, line)
		} else {
			subagents = append(subagents, line)
		}
	}
	var steps []string
	if len(subagents) > 0 {
		steps = append(steps, "Start one `claude-council:council-seat` subagent for each task, all in one message and in the foreground. "+
			"Give each its two paths and nothing else, and do not read these files yourself.", strings.Join(subagents, "\n"))
	}
	if len(own) > 0 {
		steps = append(steps, "Do this yourself: read the prompt, and write your answer to the reply file.", strings.Join(own, "\n"))
	}
	return strings.Join(append(steps, "Then run: "+text.Code(p.reader.command("next", p.run.ID))), "\n\n")
}
