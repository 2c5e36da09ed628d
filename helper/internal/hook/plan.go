package hook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/statefile"
	"claude-council/helper/internal/transcript"
)

// plansFile holds a session's planState.
const plansFile = "plans.json"

// planState is what the gate remembers of a session's plans.
type planState struct {
	Reviewed []reviewedPlan `json:"reviewed,omitempty"`
	// SentBack is set from when a plan is sent back until the user is shown one, or the agent stops.
	SentBack bool `json:"sent_back,omitempty"`
	// Turn, if known, is the one in which the revision is due. A turn that the user interrupts has no stop.
	Turn string `json:"turn,omitempty"`
	// Blockers are those for which it was sent back.
	Blockers []record.Finding `json:"blockers,omitempty"`
}

// reviewedPlan is a plan whose review has been paid for.
type reviewedPlan struct {
	Digest string `json:"digest"`
	// Notice is what the user is told whenever the plan is shown.
	Notice string `json:"notice"`
	Passed bool   `json:"passed,omitempty"`
}

// beforeApproval handles the tool with which Claude Code and Copilot present a plan.
func (h hook) beforeApproval(ctx context.Context) (Response, error) {
	plan := h.Payload.Plan
	if HostOf(h.Env) == config.Copilot {
		// Its tool has only a summary.
		file, err := transcript.CopilotPlan(h.cfg, h.Payload.Session)
		if err != nil {
			return Response{}, err
		}
		plan = strings.Join(slice.NonEmpty(file, plan), "\n\n")
	}
	if strings.TrimSpace(plan) == "" {
		return Response{}, errors.New("the agent has written none")
	}
	response, err := h.gatePlan(ctx, plan)
	response.deniesTool = true
	return response, err
}

// planAtStop handles the plan with which a turn of Codex ends. Any other stop ends the wait for a revised plan.
func (h hook) planAtStop(ctx context.Context) (Response, error) {
	if HostOf(h.Env) == config.Codex && h.Payload.Transcript != "" {
		plan, err := transcript.CodexPlan(h.Payload.Transcript, h.Payload.Turn)
		if err != nil {
			return Response{Notice: "if this turn has a plan, it was not reviewed: " + oneLine(err.Error()) + "."}, nil
		}
		if strings.TrimSpace(plan) != "" {
			return h.gatePlan(ctx, plan)
		}
	}
	// A fault of the state is reported when there is a plan.
	if dir, err := sessionDir(h.cfg, h.Payload.Session); err == nil {
		path := filepath.Join(dir, plansFile)
		if plans, _ := statefile.Read[planState](path); plans.SentBack {
			// An agent that waits for a subagent goes on by itself, in what the host may count as a new turn.
			_ = statefile.Write(path, planState{Reviewed: plans.Reviewed, SentBack: h.Payload.Delegating, Blockers: plans.Blockers})
		}
	}
	return Response{}, nil
}

// gatePlan reviews a plan unless its outcome is known. It sends the agent back for a blocker, but never twice in a row.
func (h hook) gatePlan(ctx context.Context, plan string) (Response, error) {
	if h.gate.MaxIterations == 0 {
		return Response{}, errors.New("max_iterations is 0")
	}
	dir, err := sessionDir(h.cfg, h.Payload.Session)
	if err != nil {
		return Response{}, err
	}
	lock := sessionLock(dir)
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return Response{}, err
	}
	defer func() { _ = lock.Unlock() }()
	path := filepath.Join(dir, plansFile)
	plans, err := statefile.Read[planState](path)
	if err != nil {
		return Response{}, err
	}
	isRevision := plans.SentBack && (plans.Turn == "" || plans.Turn == h.Payload.Turn)
	var ofDraft []record.Finding
	if isRevision {
		ofDraft = plans.Blockers
	}
	// Save first: if the review fails or is killed, the user sees this plan, and the next is a new one.
	plans = planState{Reviewed: plans.Reviewed}
	if err := statefile.Write(path, plans); err != nil {
		return Response{}, err
	}
	h.plan = strings.TrimSpace(plan)
	digest := fmt.Sprintf("%.16x", sha256.Sum256([]byte(h.plan)))
	if known, ok := slice.Find(plans.Reviewed, func(p reviewedPlan) bool { return p.Digest == digest }); ok {
		return Response{Notice: "the plan has not changed since its review: " + known.Notice, planPassed: known.Passed}, nil
	}
	run, err := h.reviewPlan(ctx, dir, ofDraft)
	if err != nil {
		return Response{}, err
	}
	notice, passed := h.planNotice(run, isRevision), isDecided(run) && run.Result.Outcome == record.OutcomePass
	if slices.ContainsFunc(run.Calls, func(call record.Call) bool { return call.Text != "" }) {
		plans.Reviewed = appendBounded(plans.Reviewed, reviewedPlan{digest, notice, passed})
	}
	if isDecided(run) && run.Result.Blocked && !isRevision {
		plans.SentBack, plans.Turn, plans.Blockers = true, h.Payload.Turn, blockersOf(run)
	}
	// A return that is not on record could be repeated without end.
	if err := statefile.Write(path, plans); err != nil {
		return Response{Notice: sentences(notice, "This could not be recorded: "+h.describe(err)+".")}, nil
	}
	if plans.SentBack {
		return Response{Reason: h.planReason(run), Notice: sentBackNotice(run)}, nil
	}
	return Response{Notice: notice, planPassed: passed}, nil
}

// reviewPlan has the panel review h.plan, and check it against the blockers of its draft.
// A run that failed is returned without an error, since it records its own.
func (h hook) reviewPlan(ctx context.Context, sessionDir string, ofDraft []record.Finding) (*record.Run, error) {
	p, err := h.approvedPanel(ctx, h.cfg.Dir)
	if err != nil {
		return nil, err
	}
	session, err := statefile.Read[state](filepath.Join(sessionDir, stateFile))
	if err != nil {
		return nil, err
	}
	// What git has ignored in this session may be private, even if the agent has since changed the rules.
	for prefix, base := range session.Bases[h.cfg.Root] {
		for _, name := range slices.Concat(base.Ignored, base.OnceIgnored) {
			p.request.Private = append(p.request.Private, prefix+name)
		}
	}
	// As attached text, and not as the question, a plan can name nothing but what a judge could look up.
	p.request.Input = []byte(h.plan)
	run, err := p.council.AfterDraft(ofDraft).StartForGate(ctx, p.request)
	if run == nil {
		return nil, err
	}
	return run, nil
}
