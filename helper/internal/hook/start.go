package hook

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/snapshot"
)

// start handles session-start: it takes the session's base snapshot, and announces the reviewers.
func (h hook) start(ctx context.Context) (Response, error) {
	s, err := openSession(ctx, h.cfg, h.Payload.Session)
	if err != nil {
		return Response{}, err
	}
	defer s.close()
	w, err := s.store.Worktree(ctx, *h.cfg.Repo)
	if err != nil {
		return Response{}, err
	}
	// A session that is resumed or compacted starts again under its old id, with its work still pending.
	if isNew := h.Payload.Source != "compact" && (s.Home == "" || h.Payload.Session == ""); isNew && h.gate.Changes {
		err = s.begin(ctx, w, h.Payload.Source == "clear")
	} else {
		err = s.save()
	}
	if err != nil {
		return Response{}, err
	}
	anyPruned := s.pruneSessions()
	s.pruneSnapshots(ctx, w, anyPruned)
	p, err := h.approvedPanel(ctx, h.cfg.Dir)
	if err != nil {
		return Response{}, err
	}
	var subjects []string
	if h.gate.Changes {
		subjects = append(subjects, "this session's changes when the agent stops")
	}
	if h.gate.Plans {
		subjects = append(subjects, "each plan before it is put up for approval")
	}
	announcement := reviewerNames(p.reviewers) + " will review " + strings.Join(subjects, ", and ") + "."
	if h.gate.Changes && s.hasPending() {
		announcement += " That includes earlier work that has not passed yet."
	}
	return Response{Notice: sentences(announcement, p.notice, joinSome(h.gate.Warnings(), "; ")), Context: noticePrefix + announcement}, nil
}

// begin takes a new session's base snapshot, and takes over the unreviewed work of earlier sessions.
// cleared is set after the host's /clear, when the latest session's work counts as this one's.
func (s *session) begin(ctx context.Context, w *snapshot.Worktree, cleared bool) error {
	current, err := w.Take(ctx)
	if err != nil {
		s.store.Repair()
		if current, err = w.Take(ctx); err != nil {
			return err
		}
	}
	// A session without an id still holds the state of the one before it.
	earlier := append([]storedSession{s.storedSession}, s.others()...)
	s.state = state{Home: w.Root, Bases: map[string]snapshot.Set{w.Root: current.Set}}
	if _, err := s.refreshWorktrees(ctx); err != nil {
		return err
	}
	var carried []string
	for _, other := range earlier {
		workedHere := other.Home != "" && other.Bases[w.Root] != nil
		if !workedHere || other.dir != s.dir && other.busy() {
			continue
		}
		// After /clear there may be unrecorded work: an interrupted turn has no stop, and a shell's edits fire no hook.
		if cleared || other.leftWork() {
			s.takeOver(ctx, current, other, cleared)
			carried, cleared = append(carried, other.dir), false
		}
	}
	if err := s.save(); err != nil {
		return err
	}
	for _, dir := range carried {
		if dir != s.dir {
			_ = os.WriteFile(filepath.Join(dir, carriedFile), nil, 0o600)
		}
	}
	return nil
}

// takeOver changes this session's bases so that the other session's unreviewed work stays pending.
func (s *session) takeOver(ctx context.Context, current *snapshot.Current, other storedSession, cleared bool) {
	s.MidTurn = s.MidTurn || other.interrupted()
	for root, base := range other.Bases {
		switch {
		case cleared || other.interrupted(), root != s.Home && base.HasPending():
			s.Bases[root] = base
		case root == s.Home:
			carried, err := current.Carry(ctx, s.Bases[root], base)
			if err != nil {
				carried, s.MidTurn = base.WithoutTrees(), true
			}
			s.Bases[root] = carried
		}
	}
}

// interrupted reports whether the session has work that no stop has looked at.
func (o storedSession) interrupted() bool { return o.MidTurn || len(readEdits(o.dir)) > 0 }

// leftWork reports whether the session has work that has not passed, and that no other has taken over.
func (o storedSession) leftWork() bool {
	return (o.hasPending() || o.interrupted()) && modTime(filepath.Join(o.dir, carriedFile)).IsZero()
}

// busy reports whether one of the session's hooks is running.
func (o storedSession) busy() bool {
	lock := sessionLock(o.dir)
	free, _ := lock.TryLock()
	_ = lock.Unlock()
	return !free
}

// commandSession is the id under which the gate command keeps its state.
const commandSession = "\x00command"

// MarkHistory notes which commits there are as the gate is turned on. A session
// that is already running has no record of its start, and its commits count from here.
func MarkHistory(ctx context.Context, cfg *config.Config) error {
	s, err := openSession(ctx, cfg, commandSession)
	if err != nil {
		return err
	}
	defer s.close()
	history, err := s.currentHistory(ctx, *cfg.Repo)
	if err != nil {
		return err
	}
	s.state = state{Bases: map[string]snapshot.Set{cfg.Root: {"": {History: history}}}}
	if _, err := s.refreshWorktrees(ctx); err != nil {
		return err
	}
	return s.save()
}
