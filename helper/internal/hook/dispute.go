package hook

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/statefile"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/transcript"
)

// An agent disputes a finding in its final message, and not by a command, which would need an approval and could not leave a sandbox.
const (
	disputeMarker = "COUNCIL-DISPUTE:"
	maxDisputes   = 20
)

// dispute is an agent's argument against a finding.
type dispute struct {
	id, argument string
	// taken is set once a branch has the dispute. Until then, err says why the last one refused it.
	taken bool
	err   error
}

// disputeLine allows Markdown around the marker and the id, and any separator before the argument.
var disputeLine = text.Pattern("(?i)^[-*_`#\\d.) \\t]*COUNCIL[- _]DISPUTE[*_`: \\t]+[\\[<#]?([0-9a-f]+)\\b[]>*_`]*[|:,.–— \\t-]*(.*)")

// parseDisputes reads the disputes of a message. An argument runs to the end of its paragraph.
func parseDisputes(message string) (disputes []dispute) {
	continues := false
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		switch match := disputeLine().FindStringSubmatch(line); {
		case match != nil:
			disputes, continues = append(disputes, dispute{id: match[1], argument: match[2]}), true
		case !continues:
		case line == "" || strings.HasPrefix(line, "```"):
			continues = disputes[len(disputes)-1].argument == ""
		default:
			last := &disputes[len(disputes)-1]
			last.argument = strings.TrimSpace(last.argument + " " + line)
			continues = len(last.argument) < maxFindingsBytes
		}
	}
	disputes = slices.DeleteFunc(disputes, func(d dispute) bool { return d.argument == "" })
	return disputes[:min(len(disputes), maxDisputes)]
}

// finalMessage is what the agent said last. Copilot's log is read only for an agent that the gate has sent back.
func (st *stopHandler) finalMessage() string {
	if st.Payload.Message == "" && len(st.session.Blocked) > 0 && HostOf(st.Env) == config.Copilot {
		return transcript.CopilotsLastMessage(st.Payload.Transcript, st.session.savedAt)
	}
	return st.Payload.Message
}

// answers are what has been said of a branch's findings, apart from any edit.
type answers struct {
	// disputed is set if a dispute awaits a checker.
	disputed bool
	// dismissed holds the ids of the dismissed findings, each after a space.
	dismissed string
}

// takeAnswers hands the agent's disputes to the job's branch, and returns all that has been said of its findings.
// If they cannot be read, the review goes ahead, and reports that itself.
func (st *stopHandler) takeAnswers(ctx context.Context, job reviewJob) (a answers) {
	council, err := app.Open(ctx, app.Options{Dir: job.dir, Environ: st.Env.List})
	if err != nil {
		return a
	}
	council = council.OnBranch(job.Branch)
	for i := range st.disputes {
		if d := &st.disputes[i]; !d.taken {
			_, d.err = council.Dispute(ctx, d.id, d.argument)
			d.taken = d.err == nil
		}
	}
	memory, _ := council.Memory(ctx)
	var dismissed []string
	for _, f := range memory.Findings {
		a.disputed = a.disputed || f.State == record.StateOpen && f.AwaitsAnswer()
		if f.State == record.StateDismissed {
			dismissed = append(dismissed, " "+f.ID)
		}
	}
	a.dismissed = strings.Join(slices.Sorted(slices.Values(dismissed)), "")
	return a
}

// refusedDisputes tells the user of the disputes that went to no checker, or is "".
func (st *stopHandler) refusedDisputes() string {
	var causes []string
	for _, d := range st.disputes {
		if d.err != nil {
			causes = append(causes, oneLine(fault.From(d.err).Message))
		}
	}
	if len(causes) == 0 {
		return ""
	}
	return fmt.Sprintf("%s of the agent's went to no checker: %s.", text.Count(len(causes), "dispute"), joinSome(causes, "; "))
}

// CheckMayDismiss refuses a dismissal by a Copilot agent that the gate has sent back. Other hosts ask their user
// about each command, but Copilot's one approval of the launcher covers them all.
func CheckMayDismiss(cfg *config.Config) error {
	id := cfg.Env.Get("COPILOT_AGENT_SESSION_ID")
	if id == "" || cfg.Repo == nil {
		return nil
	}
	if s, _ := statefile.Read[state](filepath.Join(sessionPath(cfg, id), stateFile)); s.Blocks == 0 {
		return nil
	}
	return fault.New(fault.NotAllowed, "the stop gate has sent this agent back, and only the user dismisses a finding").
		Hint("fix it or dispute it; the user can dismiss it in a terminal, or here once the agent has stopped")
}
