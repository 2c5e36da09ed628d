package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol/verdictline"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Challenge has seats answer, attack the best answer, and a chair rule on it.
var Challenge = Protocol{
	Name:     request.Challenge,
	Prefixes: []string{"debate", "stress-test", "stress test", "stress-test this", "adversarial", "adversarial council"},
	Summary:  "three models answer, the best answer is attacked, and a chair rules on it",
	Examples: []string{
		`challenge "Kafka, NATS or Pulsar for 5,000 events a second?"`,
		`challenge --file plan.md "Is this migration safe to run on Friday?"`,
		`challenge --effort light --raw "Should we drop Python 3.10?"`,
	},
	Revision: 1,
	Prepare:  prepareDrafting,
	Need:     draftingNeed,
	Calls:    challengeCalls,
	Play:     playChallenge,
	View:     challengeView,
}

func challengeCalls(run *record.Run) (least, most int) {
	seats := len(run.Seats)
	switch {
	case seats == 1 || !run.Request.HasChair():
		return seats, seats
	case run.Request.Effort == request.Light:
		return seats + 1, seats + 1
	default:
		return seats + 2, 2*seats + 1
	}
}

// challenge is the state of a challenge, and the data of its prompts.
type challenge struct {
	s       *Session
	Drafts  Responses
	Triage  record.Triage
	Reasons string
	Attacks Responses
	ChairBrief
}

func playChallenge(ctx context.Context, s *Session) error {
	s.Result.Deliberation = new(record.Deliberation)
	drafts, err := askForDrafts(ctx, s, "challenge-draft")
	if err != nil || len(drafts) == 1 {
		return err
	}
	if !s.Request.HasChair() {
		s.Warn("A challenge without a chair ends with the drafts: nobody picks a leader or rules.")
		return nil
	}
	c := &challenge{s: s, Drafts: s.Blind(drafts), ChairBrief: s.BriefChair(drafts)}
	if s.Request.Effort == request.Light {
		return c.synthesise(ctx)
	}

	triage, err := ParseChair(ctx, s, record.TriageRound, c.chairTurn("challenge-triage"), c.readTriage)
	switch {
	case err != nil || !triage.Answered():
		return err
	case triage.Unreadable != nil:
		s.Warn(fmt.Sprintf("The triage could not be read, so no leader was attacked and the chair weighed the drafts directly: %v.", triage.Unreadable))
		return c.synthesise(ctx)
	}
	c.Triage, c.Reasons = triage.Value, strings.TrimSpace(triageLines().ReplaceAllString(s.Anonymise(triage.Call), ""))
	s.Result.Triage = &triage.Value
	if c.Triage.Consensus != record.FullConsensus {
		if err := c.attack(ctx); err != nil {
			return err
		}
	}
	return c.askForRuling(ctx)
}

// chairTurn builds a turn for the chair, which is shown the drafts.
func (c *challenge) chairTurn(task string) engine.Turn {
	turn := c.s.NewTurn(task, c)
	turn.Shown = c.Drafts.Labels()
	return turn
}

// readLine reads the value of the chair's "key: value" line. A line copied from the material or a draft does not count.
func (c *challenge) readLine(call record.Call, key string, allowed ...string) (string, error) {
	quotable := slice.Map(slices.Concat(c.Drafts, c.Attacks), func(r Response) string { return r.Text })
	return verdictline.Word(call.Text, key, allowed, slices.Insert(quotable, 0, c.s.Context.Text)...)
}

// readTriage reads from the chair's reply how far the drafts agree, and which one leads.
func (c *challenge) readTriage(call record.Call) (record.Triage, error) {
	letters := c.Drafts.Letters()
	consensus, err := c.readLine(call, "CONSENSUS", string(record.FullConsensus), string(record.PartialConsensus), string(record.NoConsensus))
	leader, leaderErr := c.readLine(call, "LEADER", letters...)
	if err := cmp.Or(err, leaderErr); err != nil {
		return record.Triage{}, err
	}
	return record.Triage{Consensus: record.Consensus(consensus), Leader: leader, Seat: c.Drafts[slices.Index(letters, leader)].Seat}, nil
}

// readRuling reads the ruling and, if the chair gave it, whether the asker's claim held.
func (c *challenge) readRuling(call record.Call) (record.Deliberation, error) {
	if call.Status == record.Cut {
		return record.Deliberation{}, errors.New("it stopped before its end")
	}
	ruling, err := c.readLine(call, "RULING", string(record.Survived), string(record.Modified), string(record.Overturned))
	claim, _ := c.readLine(call, "CLAIM", string(record.ClaimHolds), string(record.ClaimHoldsInPart), string(record.ClaimFails))
	return record.Deliberation{Ruling: record.Ruling(ruling), Claim: record.ClaimRuling(claim)}, err
}

// triageLines are removed from a triage before it is shown again, so that a later reply cannot copy them.
var triageLines = text.Pattern(`(?im)^[\W_]*(?:CONSENSUS|LEADER)[*_ ]*:[\W_]*\w+[*_.\x60 ]*$`)

// attack has every seat but the leader's author attack the leading draft.
func (c *challenge) attack(ctx context.Context) error {
	s := c.s
	leader, _ := c.Drafts.split(c.Triage.Seat)
	attackers := slices.DeleteFunc(slices.Clone(s.Seats), func(seat record.Seat) bool { return seat.ID == leader.Seat })
	contested := ""
	if c.Triage.Consensus == record.PartialConsensus {
		contested = c.Reasons
	}
	attacks, err := s.AskEach(ctx, record.AttackRound, attackers, func(seat record.Seat) engine.Turn {
		own, _ := c.Drafts.split(seat.ID)
		turn := s.NewTurn("challenge-attack", struct {
			Leader, Own Response
			Contested   string
			Speaker     Speaker
		}{leader, own, contested, s.SpeakerFor(seat)})
		turn.Shown = Responses{leader, own}.Labels()
		return turn
	})
	c.Attacks = s.Relabel(c.Drafts, attacks)
	if err == nil && len(attacks) == 0 {
		s.Warn("No seat answered the attack round, so the leader was tested by the chair alone.")
	}
	return err
}

// askForRuling has the chair say whether the leader survived the attacks.
func (c *challenge) askForRuling(ctx context.Context) error {
	// The triage saw the drafts in the first order; the ruling should not inherit its bias.
	c.Drafts = c.Drafts.Rotated(1, 2)
	ruling, err := ParseChair(ctx, c.s, record.RulingRound, c.chairTurn("challenge-ruling"), c.readRuling)
	if err == nil {
		c.recordRuling(ruling)
	}
	return err
}

// synthesise ends a challenge that has no leader. Its ruling is only on the obvious answer, so an unreadable one gets no repair.
func (c *challenge) synthesise(ctx context.Context) error {
	turn := c.chairTurn("challenge-synthesis")
	turn.Readable = readableBy(c.readRuling, turn)
	call, _, err := c.s.AskChair(ctx, record.SynthesisRound, turn)
	if err == nil {
		ruling, unreadable := c.readRuling(call)
		c.recordRuling(Parsed[record.Deliberation]{Call: call, Value: ruling, Unreadable: unreadable})
	}
	return err
}

// recordRuling stores the chair's reply as the synthesis, and its ruling if that could be read.
func (c *challenge) recordRuling(ruling Parsed[record.Deliberation]) {
	c.s.Result.Synthesis = ruling.Text
	if ruling.Readable() {
		c.s.Result.Ruling, c.s.Result.Claim = ruling.Value.Ruling, ruling.Value.Claim
	} else if ruling.Answered() {
		c.s.Warn(fmt.Sprintf("There is no ruling, because the chair's could not be read: %v.", ruling.Unreadable))
	}
}
