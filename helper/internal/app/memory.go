package app

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"claude-council/helper/internal/codebase"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/review/memory"
	"claude-council/helper/internal/store"
	"claude-council/helper/internal/text"
)

// memoryChoice says which memory reviews use. The zero value is that of the branch under review.
type memoryChoice struct {
	none   bool
	given  *record.Memory
	branch string
	// draft are the blockers of the plan that is being revised.
	draft []record.Finding
}

func (c *Council) with(choice memoryChoice) *Council {
	other := *c
	other.memory = choice
	return &other
}

// WithoutMemory returns a council whose reviews start from nothing, and leave nothing.
func (c *Council) WithoutMemory() *Council { return c.with(memoryChoice{none: true}) }

// WithMemory returns a council whose reviews start from m, and save nothing: MemoryAfter gives what they leave.
// Each must be of a whole branch.
func (c *Council) WithMemory(m record.Memory) *Council {
	return c.with(memoryChoice{given: &m})
}

// AfterDraft returns a council that checks a plan against the blockers of its draft.
func (c *Council) AfterDraft(blockers []record.Finding) *Council {
	return c.with(memoryChoice{draft: blockers})
}

// OnBranch returns a council that uses the memory of a local branch or, for "", of the one that is checked out.
func (c *Council) OnBranch(name string) *Council { return c.with(memoryChoice{branch: name}) }

// Memories returns the memory of each branch of the project.
func (c *Council) Memories() []record.Memory { return c.store.Memories(true).All() }

// Memory returns what the reviews of the branch have left.
func (c *Council) Memory(ctx context.Context) (record.Memory, error) {
	branch, err := c.ownBranch(ctx)
	if err != nil {
		return record.Memory{}, err
	}
	return c.store.Memories(true).Load(branch, c.cfg.Repo.LifeOf(ctx, branch))
}

// ChangeMemory changes the branch's memory, which nobody else does meanwhile. If change fails, nothing is saved.
func (c *Council) ChangeMemory(ctx context.Context, change func(*record.Memory) error) error {
	branch, err := c.ownBranch(ctx)
	if err != nil {
		return err
	}
	return c.store.Memories(true).Change(ctx, branch, c.cfg.Repo.LifeOf(ctx, branch), change)
}

// MemoryAfter returns the memory that a finished review leaves. It is empty if the run had none.
func (c *Council) MemoryAfter(run *record.Run) (record.Memory, error) {
	input, err := store.Dir{Path: run.Dir}.LoadInput()
	if err != nil || input.Recall == nil {
		return record.Memory{}, err
	}
	return memory.Next(input, run, nil), nil
}

// ownBranch names the branch whose memory is used. A detached HEAD counts as a branch until it moves.
func (c *Council) ownBranch(ctx context.Context) (string, error) {
	if c.cfg.Repo == nil {
		return "", fault.New(fault.NotARepo, "findings are kept for a branch, and %s is not in a git repository", c.cfg.Dir).Hint("run it in the project")
	}
	if branch := cmp.Or(c.memory.branch, c.cfg.Repo.Branch(ctx)); branch != "" {
		return branch, nil
	}
	head, err := c.cfg.Repo.Head(ctx)
	return "detached at " + head + " in " + c.cfg.Root, err
}

// branchUnderReview names the branch whose newest work a change is, or returns "" if it is of other commits.
func (c *Council) branchUnderReview(ctx context.Context, j *job) (string, error) {
	repo, m := c.cfg.Repo, j.input.Material
	if end := m.Review.Tree; end != git.WorkingTree && end != git.Index && !j.gate && c.memory.branch == "" {
		tip := strings.TrimPrefix(strings.TrimPrefix(m.Sources.Tip, "refs/"), "heads/")
		if commit, _ := repo.Commit(ctx, "refs/heads/"+tip); commit == end {
			return tip, nil
		}
		if head, err := repo.Head(ctx); head != end {
			return "", err
		}
	}
	return c.ownBranch(ctx)
}

// recall holds the memory against the change under review, if it has one, and narrows the material to what is new.
func (c *Council) recall(ctx context.Context, j *job) error {
	req, m := j.run.Request, &j.input.Material
	redactor := c.redactor(req.NoRedact)
	redact := func(s string) string {
		clean, _ := redactor.Text(s)
		return clean
	}
	if len(c.memory.draft) > 0 {
		j.input.Recall = memory.RecallDraft(c.memory.draft, redact)
	}
	isOfCommits := req.Protocol == request.Review && m.Review != nil && m.Review.OfChange && m.Sources.From != "" && !m.Sources.Piped
	if !isOfCommits || c.memory.none || c.memory.given == nil && !c.cfg.Limits.Memory {
		return nil
	}
	earlier, owner := c.memory.given, (*record.Branch)(nil)
	var others []record.Memory
	if earlier == nil {
		branch, err := c.branchUnderReview(ctx, j)
		if err != nil {
			return err
		}
		// Commits that end no branch have no memory of their own, but an open blocker follows its edit to them.
		memories := c.store.Memories(!j.gate)
		earlier, others = new(record.Memory), memories.All()
		if branch != "" {
			owner = &record.Branch{Project: memories.Project, Name: branch}
			if *earlier, err = memories.Load(branch, c.cfg.Repo.LifeOf(ctx, branch)); err != nil {
				return err
			}
		}
	}
	onDisk := m.Review.Tree == git.WorkingTree || j.gate
	j.input.Recall = memory.Recall(*earlier, m, memory.Options{
		Terms: termsOf(j.run), Afresh: req.NoCache || req.Follow != "" || j.image != nil, NeedsAllJudges: req.Strict || req.FailOnUnknown,
		ChecksNotes: !req.NoCrossCheck, Uncommitted: onDisk || m.Review.Tree == git.Index, OnDisk: onDisk, WholeBranch: c.memory.given != nil,
		Read: material.FileFinder(ctx, c.newProjectReader(ctx, j).open), MayShow: !req.NamedOnly, Redact: redact,
		Others: others, ReadOnDisk: material.FileFinder(ctx, sync.OnceValues(func() (*codebase.View, error) {
			p, err := c.project(ctx, j)
			if err != nil {
				return nil, err
			}
			return p.Open(ctx, material.Material{Sources: m.Sources})
		})),
	})
	j.input.Recall.Branch = owner
	if owner == nil && c.memory.given == nil && len(j.input.Recall.Carried) == 0 {
		j.input.Recall = nil
	}
	return context.Cause(ctx)
}

// termsOf is a digest of everything but the material that bears on what a review finds.
func termsOf(run *record.Run) string {
	req := run.Request
	terms := []any{run.Question, run.Revision, req.Mode, req.Depth, req.Quorum, req.Access, req.Verbosity, req.NoCrossCheck, req.MinConfidence, req.NamedOnly, req.NoRedact}
	for _, seat := range seatsAndChair(run) {
		terms = append(terms, seat.ID, seat.Provider, seat.Model, seat.Effort, seat.Role)
	}
	data, _ := json.Marshal(terms)
	return memory.Digest(string(data))
}

// remember saves what a finished review leaves for its branch. Doing so again, as after a crash, changes nothing.
func (c *Council) remember(ctx context.Context, j *job) {
	recall, review, memories := j.input.Recall, j.run.Result.Review, c.store.Memories(!j.gate)
	if recall == nil || recall.Branch == nil || review == nil || !j.run.Status.Final() || recall.Branch.Project != memories.Project || c.cfg.Repo == nil {
		return
	}
	if review.Outcome == record.OutcomeEmpty && len(review.Findings) == 0 {
		return
	}
	// The answers are paid for, so they are kept even if time has just run out.
	ctx, branch := context.WithoutCancel(ctx), recall.Branch.Name
	next := memory.Next(j.input, j.run, material.FileFinder(ctx, c.newProjectReader(ctx, j).open))
	err := memories.Change(ctx, branch, c.cfg.Repo.LifeOf(ctx, branch), func(stored *record.Memory) error {
		var renamed map[string]string
		*stored, renamed = memory.Merge(recall.Memory, *stored, next)
		for i, f := range review.Findings {
			review.Findings[i].ID = cmp.Or(renamed[f.ID], f.ID)
		}
		review.Progress = record.ProgressOf(review.Findings)
		return nil
	})
	if err != nil {
		j.run.Warn("The next review will not know of this one, because the branch's memory could not be saved: " + text.Line(err.Error()))
	}
}
