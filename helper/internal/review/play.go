package review

import (
	"cmp"
	"context"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/review/findings"
	"claude-council/helper/internal/review/memory"
)

// reviewState is a review or a plan review in progress.
type reviewState struct {
	*protocol.Session
	evidence findings.Evidence
	// contexts open the prompts, one for each part of the material.
	contexts []protocol.PromptContext
	parts    []material.Part
	// contextPaths are attached beside a change, and are not under review.
	contextPaths map[string]bool
	review       record.Review
	coverage     findings.Coverage
	claims       []record.Claim
	// duplicates are the findings that checkers take for one problem.
	duplicates []findings.Duplicate
	// ledger carries the findings of the branch's earlier reviews.
	ledger *memory.Ledger
	// answers are the replies of the first round.
	answers []record.Call
}

// playReview has the judges review, merges their claims into findings, has the lone blockers and medium notes checked, and decides the outcome.
func playReview(ctx context.Context, s *protocol.Session) error {
	r := &reviewState{
		Session: s, evidence: findings.NewEvidence(s.Material, s.Request.Question).With(s.Material.Background),
		review:   record.Review{Judges: []record.Judge{}, UnknownJudges: []record.Judge{}, DiagnosticBlocks: []record.Claim{}},
		coverage: findings.Coverage{MaterialGaps: materialGaps(s.Request, s.Material)},
	}
	r.ledger = memory.NewLedger(s.Recall, s.Material.Items, r.evidence)
	if nothingToReview(s.Request, s.Material) {
		r.decideOutcome(r.ledger.Join(nil, r.partOf))
		return nil
	}
	r.parts, r.contextPaths = s.Material.Parts(), s.Material.ContextPaths()
	for i, part := range r.parts {
		r.contexts = append(r.contexts, r.contextOf(part, r.Material.BackgroundOf(i)...))
	}
	if recall := r.recall(); recall.Continues {
		r.review.Since, r.review.Unchanged = recall.Memory.Baseline.Run, recall.Unchanged
	}
	if r.review.Unchanged {
		r.recallJudges()
	} else if err := r.askJudges(ctx); err != nil {
		return err
	}
	found := r.evidence.Merge(r.claims)
	r.ledger.Match(found)
	r.evidence.Verify(found, s.FindFile)
	found = r.ledger.Join(found, r.partOf)
	noQuorum := r.requireJudges()
	if noQuorum == nil {
		if err := r.crossCheck(ctx, found); err != nil {
			return err
		}
	}
	r.decideOutcome(found)
	if noQuorum != nil || r.review.Unchanged {
		return noQuorum
	}
	return r.askChairToSumUp(ctx)
}

// decideOutcome stores the findings and the outcome as the run's result.
func (r *reviewState) decideOutcome(found []record.Finding) {
	found, r.review.LateNotes = r.ledger.Settle(found, r.duplicates)
	r.review.OpenElsewhere = r.ledger.OpenElsewhere()
	r.coverage.MaterialGaps = append(r.coverage.MaterialGaps, r.hiddenBlockerGaps()...)
	findings.Decide(&r.review, r.keepEarlierBlockers(found), r.coverage, r.Request.LeastConfidence())
	r.warnOfChangedOutcome()
	r.review.Progress = record.ProgressOf(r.review.Findings)
	r.Result.Review = &r.review
}

// quorum is the number of readable judges that --quorum or the depth asks for, or 0.
func (r *reviewState) quorum() int {
	if usesLenses(r.Request) {
		return max(r.Request.Quorum, min(len(r.Seats), catalog.DepthOf(string(r.Request.Depth)).AdvisorQuorum))
	}
	return r.Request.Quorum
}

// requireJudges fails a review that nobody answered, or that is short of its quorum.
func (r *reviewState) requireJudges() error {
	switch available := r.review.AvailableCount; {
	case len(r.answers) == 0 && !r.review.Unchanged:
		return r.RequireQuorum(0)
	case available < r.quorum():
		return fault.New(fault.NoQuorum, "%d of %d judges gave a readable review, and %d are needed", available, len(r.Seats), r.quorum()).
			Hint("their findings are kept in the report; fix the missing judges and review again")
	default:
		return nil
	}
}

// materialFacts is what was recorded about the material when it was gathered.
func (r *reviewState) materialFacts() material.ReviewFacts {
	return *cmp.Or(r.Material.Review, &material.ReviewFacts{})
}
