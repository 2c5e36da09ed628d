package council

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	plugin "claude-council"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/redact"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// job is a run with all that playing it takes.
type job struct {
	protocol protocol.Protocol
	run      *Run
	dir      record.Dir
	input    record.Input
	image    *provider.Image
	// privileged runs were started by a protocol command, which the host's user has approved.
	privileged bool
	// onlySubmitted is that of engine.Engine.
	onlySubmitted bool
	// unlock frees the run, and may be called twice.
	unlock func()
}

// prepare checks a request, seats it and freezes its material. It writes nothing.
func (c *Council) prepare(ctx context.Context, req Request) (*job, error) {
	j := &job{privileged: !c.options.Confined}
	var err error
	if j.protocol, err = settle(&req); err != nil {
		return nil, err
	}
	if err := c.permit(&req); err != nil {
		return nil, err
	}
	redactor := c.redactor(req.NoRedact)
	earlier, err := c.earlier(ctx, req.Follow, redactor)
	if err != nil {
		return nil, err
	}
	j.run = c.newRun(req, j.protocol, redactor)
	// A lack of providers may turn out not to matter.
	unseated := c.seat(j, earlier)
	if unseated != nil && (j.protocol.Idle == nil || fault.From(unseated).Code != fault.NoProviders) {
		return nil, unseated
	}
	if req.Image != "" {
		if j.image, err = material.LoadImage(c.cfg.Resolve(req.Image)); err != nil {
			return nil, err
		}
		j.input.ImageType = j.image.MediaType
	}
	if j.input.Material, err = c.gather(ctx, req, j.protocol, earlier.material, redactor); err != nil {
		return nil, err
	}
	if j.protocol.Idle != nil && j.protocol.Idle(req, j.input.Material) {
		j.run.Seats, j.run.Chair = []Seat{}, nil
	} else if unseated != nil {
		return nil, unseated
	}
	j.input.History, j.run.Material = earlier.history, j.input.Material.Manifest
	for _, warning := range j.input.Material.Warnings {
		j.run.Warn(warning)
	}
	j.run.Seed = j.seed()
	j.run.SetStatus(record.Running)
	return j, nil
}

// settle finds the request's protocol, and lets it check the request and fill in its defaults.
func settle(req *Request) (protocol.Protocol, error) {
	p, ok := protocol.Find(cmp.Or(req.Protocol, Ask))
	if !ok {
		return p, fault.New(fault.BadArg, "there is no protocol %q", req.Protocol).Hint("`council --help` lists them")
	}
	if len(req.Question) > request.MaxQuestionBytes {
		return p, fault.New(fault.TooLarge, "the question is longer than 1 MB").Hint("attach the long part with --file")
	}
	req.Protocol, req.Question = p.Name, strings.TrimSpace(strings.ToValidUTF8(req.Question, "\uFFFD"))
	if err := p.Prepare(req); err != nil || req.Protocol == p.Name {
		return p, err
	}
	return settle(req) // it has handed the request to another protocol
}

func (c *Council) redactor(off bool) *redact.Redactor {
	if off {
		return nil
	}
	return redact.New(c.cfg.Keys())
}

func (c *Council) newRun(req Request, p protocol.Protocol, redactor *redact.Redactor) *Run {
	run := &Run{
		Format: record.Format, Protocol: p.Name, Execution: record.Parallel, StartedAt: c.options.Now().UTC(),
		Calls: []Call{}, Tasks: []Task{}, Rounds: []record.Round{}, Warnings: append([]string{}, c.cfg.Warnings...),
		Key: hex.EncodeToString(randomBytes(4)), Revision: p.Revision, Version: plugin.Version(),
	}
	var secrets int
	if req.Question, secrets = redactor.Text(req.Question); secrets > 0 {
		run.Warn(fmt.Sprintf("The question had %s redacted.", text.Count(secrets, "likely secret")))
	}
	req.Files, req.Echo = redactAll(redactor, req.Files), redactAll(redactor, req.Echo)
	run.Request, run.Question = req, req.Question
	return run
}

func redactAll(redactor *redact.Redactor, texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		texts[i], _ = redactor.Text(texts[i])
	}
	return texts
}

func (c *Council) seat(j *job, earlier followed) error {
	req := j.run.Request
	seating, err := c.roster.Seat(req, j.protocol.Need(req))
	if earlier.keepsSeats(req) {
		seating, err = c.roster.Reseat(req, earlier.run.Seats)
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
	return c.checkPrices(j.run)
}

func (c *Council) gather(ctx context.Context, req Request, p protocol.Protocol, earlier material.Material, redactor *redact.Redactor) (material.Material, error) {
	attach := material.Request{Files: req.Files, Diff: req.Diff, Range: req.Range, Earlier: earlier, Budget: c.cfg.Limits.MaterialBytes}
	if len(req.HostContext) > 0 {
		attach.Notes = append(attach.Notes, material.Note{Name: record.ContextFile, Data: req.HostContext})
	}
	if len(req.Input) > 0 {
		attach.Notes = append(attach.Notes, material.Note{Name: "stdin", Data: req.Input})
	}
	if req.AutoContext && !req.HasAttachment() {
		attach.AutoContext = req.Question
	}
	if p.Attach != nil {
		p.Attach(req, &attach)
	}
	scope := material.Scope{Config: c.cfg, Confined: c.options.Confined, NoCommands: c.refuseCommands(), Redactor: redactor}
	return material.Gather(ctx, scope, attach)
}

// seed comes from the content, so that the same request blinds alike and its later rounds can be cached.
func (j *job) seed() uint64 {
	req := j.run.Request
	if req.Seed != nil {
		return *req.Seed
	}
	hash := sha256.New()
	if req.NoCache {
		hash.Write(randomBytes(8))
	} else {
		j.writeContent(hash)
	}
	// 53 bits survive a JSON reader that has only doubles.
	return binary.BigEndian.Uint64(hash.Sum(nil)) >> 11
}

// writeContent writes what the seats are shown, for hashing.
func (j *job) writeContent(w io.Writer) {
	fmt.Fprintf(w, "%s\x00%s\x00", j.run.Protocol, j.run.Question)
	for _, item := range j.input.Material.Items {
		fmt.Fprintf(w, "%s\x00", item.Path)
		for rest := item.Text; rest != ""; rest = rest[min(len(rest), 64<<10):] {
			_, _ = io.WriteString(w, rest[:min(len(rest), 64<<10)])
		}
	}
}

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.Read(data) // documented never to fail
	return data
}
