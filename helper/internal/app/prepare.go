package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	plugin "claude-council"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/text"
)

// prepare checks a request, chooses its seats, gathers its material and checks its cost. It writes nothing.
func (c *Council) prepare(ctx context.Context, req request.Request, gate bool) (*job, error) {
	j := &job{privileged: !c.options.Confined, gate: gate}
	var err error
	if j.protocol, err = validate(&req); err != nil {
		return nil, err
	}
	if err := c.checkPermissions(&req); err != nil {
		return nil, err
	}
	c, pull, err := c.turnToPull(ctx, &req)
	if err != nil {
		return nil, err
	}
	redactor := c.redactor(req.NoRedact)
	earlier, err := c.loadEarlier(ctx, req.Follow, redactor)
	if err != nil {
		return nil, err
	}
	scope, err := c.scope(redactor)
	if err != nil {
		return nil, err
	}
	if err := c.readQuestion(ctx, &req, scope, earlier.material); err != nil {
		return nil, err
	}
	if err := req.CheckFixable(); err != nil {
		return nil, err
	}
	j.run = c.newRun(req, j.protocol, redactor)
	// Having no provider is fine if there turns out to be nothing to ask, as in the review of a clean tree.
	seatErr := c.chooseSeats(j, earlier)
	if seatErr != nil && (j.protocol.Idle == nil || fault.From(seatErr).Code != fault.NoProviders) {
		return nil, seatErr
	}
	if req.Image != "" {
		if j.image, err = scope.LoadImage(req.Image); err != nil {
			return nil, err
		}
		j.input.ImageType = j.image.MediaType
	}
	if j.input.Material, err = c.gather(ctx, req, j.protocol, scope, earlier.material); err != nil {
		return nil, err
	}
	pull.noteIn(j)
	if err := c.checkNestedSettings(ctx, j); err != nil {
		return nil, err
	}
	if err := c.recall(ctx, j); err != nil {
		return nil, err
	}
	if j.protocol.Idle != nil && j.protocol.Idle(req, j.input) {
		j.run.Seats, j.run.Chair = []record.Seat{}, nil
	} else if seatErr != nil {
		return nil, seatErr
	}
	if err := c.addBackground(ctx, j, earlier); err != nil {
		return nil, err
	}
	c.addPullText(ctx, j, pull)
	c.catchUp(ctx, j, earlier)
	j.input.History, j.run.Material = earlier.history, j.input.Material.Manifest
	c.fitBackgroundToCost(j)
	j.run.Material.Background = j.input.Material.Manifest.Background
	if j.protocol.FitRoles != nil {
		j.protocol.FitRoles(j.run, j.input.Material)
	}
	c.noteWhatSeatsSaw(j)
	j.run.Follows, j.run.Reviewed = earlier.followed(), c.reviewedRevision(ctx, j)
	for _, warning := range slices.Concat(earlier.warnings, j.input.Material.Warnings) {
		j.run.Warn(warning)
	}
	if err := c.checkCost(ctx, j); err != nil {
		return nil, err
	}
	j.run.Seed = j.seed()
	if j.input.Material.Review == nil {
		j.run.Key = j.keyOfContent()
	}
	j.run.SetStatus(record.Running)
	return j, nil
}

// reviewedRevision finds where a review's change ends, or returns nil if that is not in the repository.
func (c *Council) reviewedRevision(ctx context.Context, j *job) *record.Revision {
	m, repo := j.input.Material, c.cfg.Repo
	if m.Review == nil || m.Sources.From == "" || repo == nil || j.run.Pull != nil {
		return nil
	}
	tip, revision := cmp.Or(m.Sources.Tip, "HEAD"), new(record.Revision)
	revision.Commit, _ = repo.Commit(ctx, tip) // there is none before the first commit
	if tip == "HEAD" {
		revision.Branch = repo.Branch(ctx)
	} else if repo.IsBranch(ctx, tip) {
		revision.Branch = tip
	}
	return revision
}

// validate finds the request's protocol, which checks the request and fills in its defaults.
func validate(req *request.Request) (protocol.Protocol, error) {
	p, ok := registry.Find(cmp.Or(req.Protocol, request.Ask))
	if !ok {
		return p, fault.New(fault.BadArg, "there is no protocol %q", req.Protocol).Hint("`council --help` lists them")
	}
	if len(req.Question) > request.MaxQuestionBytes {
		return p, fault.New(fault.TooLarge, "the question is longer than 1 MB").Hint("attach the long part with --file")
	}
	req.Protocol, req.Question = p.Name, strings.TrimSpace(strings.ToValidUTF8(req.Question, "\uFFFD"))
	if err := req.Validate(); err != nil {
		return p, err
	}
	if err := p.Prepare(req); err != nil {
		return p, err
	}
	if req.Protocol != p.Name {
		return validate(req) // it has handed the request to another protocol
	}
	return p, req.CheckFlagsHaveEffect()
}

// newRun returns the record of a run that has no seats or material yet.
func (c *Council) newRun(req request.Request, p protocol.Protocol, redactor *redact.Redactor) *record.Run {
	key := make([]byte, 4)
	_, _ = rand.Read(key) // documented never to fail
	req.Files, req.Echo, req.Roles = redactAll(redactor, req.Files), redactAll(redactor, req.Echo), redactAll(redactor, req.Roles)
	return &record.Run{
		Request: req, Question: req.Question,
		Format: record.Format, Protocol: p.Name, Execution: record.Parallel, StartedAt: time.Now().UTC(),
		Calls: []record.Call{}, Tasks: []record.Task{}, Rounds: []record.Round{}, Warnings: c.withSettingsWarnings(req.Warnings),
		Key: hex.EncodeToString(key), Revision: p.Revision, Version: plugin.Version(),
	}
}

func redactAll(redactor *redact.Redactor, texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		texts[i], _ = redactor.Text(texts[i])
	}
	return texts
}

func (c *Council) chooseSeats(j *job, earlier earlierRun) error {
	req := j.run.Request
	var seating roster.Seating
	var err error
	if earlier.run == nil {
		seating, err = c.roster.Seat(req, j.protocol.Need(req))
	} else {
		seating, err = c.seatFollowUp(j, earlier.run)
	}
	if err != nil {
		return err
	}
	if req.Quorum > len(seating.Seats) {
		return fault.New(fault.BadArg, "a quorum of %d cannot be met by %s", req.Quorum, text.Count(len(seating.Seats), "seat")).
			Hint("lower --quorum, or name more providers")
	}
	j.run.Seats, j.run.Chair = seating.Seats, seating.Chair
	j.run.Warnings = append(j.run.Warnings, seating.Warnings...)
	return nil
}
