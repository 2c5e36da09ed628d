package protocol

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/protocol/verdictline"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

const (
	defaultDebateRounds = 5
	leastDebaters       = 2
)

// Debate has seats, and the caller, speak in turn until all agree.
var Debate = Protocol{
	Name:     request.Debate,
	Prefixes: []string{"argue"},
	Summary:  "have models argue in turn, with you, until no objection is left",
	Examples: []string{
		`debate --file plan.md "Is this migration safe to run online?"`,
		`debate turn last "The table has 40M rows, so a lock is out. VERDICT: DISAGREE"`,
		`debate turn last --file schema.sql "What about locks?"`,
		`debate stop last`,
		`debate --no-participate --max-rounds 2 --full "Monorepo or not?"`,
		`debate abort last`,
	},
	Revision: 1,
	Prepare: func(req *request.Request) error {
		req.Chair = cmp.Or(req.Chair, request.ChairNone)
		req.MaxRounds = cmp.Or(req.MaxRounds, defaultDebateRounds)
		req.OpensWithoutVerdict = true
		return RequireQuestion(req)
	},
	Need: func(req request.Request) roster.Need {
		return roster.Need{Least: leastDebaters, Most: 3, Repeat: true, HostSeats: 3, Caller: !req.NoParticipate}
	},
	Calls: func(run *record.Run) (least, most int) {
		chair := ChairCalls(run.Request)
		return len(run.Seats) + chair, len(run.Seats)*run.Request.MaxRounds + chair
	},
	Quorum: func(round OpenRound) int {
		if round.Name == record.TurnRound {
			return max(round.RunQuorum, leastDebaters) - round.SpareSeats
		}
		return round.UsualQuorum()
	},
	Play: playDebate,
	View: debateView,
}

// debateState is a debate in progress.
type debateState struct {
	*Session
	*record.Debate
	// transcript holds the turns as the speakers see them, in step with Turns.
	transcript []transcriptEntry
	calls      []record.Call
	// asked is set while the caller's latest turn is a question.
	asked bool
}

// transcriptEntry is a turn as the other speakers see it, without its author.
type transcriptEntry struct {
	Response
	Round           int
	Verdict         record.Stance
	Opens, ByCaller bool
	// Added are the paths of the files that came with the turn.
	Added []string
}

func playDebate(ctx context.Context, s *Session) error {
	d := &debateState{Session: s, Debate: &record.Debate{
		Verdicts: map[string]record.Stance{}, Dissent: []string{}, Openings: map[string]string{}, Turns: []record.DebateTurn{},
	}}
	s.Result.Debate = d.Debate
	if err := d.requireSpeakers(); err != nil {
		return err
	}
	over := false
	for !over && (d.Rounds < s.Request.MaxRounds || d.asked) {
		d.Rounds++
		for _, seat := range s.ActiveSeats(s.Seats) {
			// A question in the last round still gets its answers, and they close the debate.
			if seat.Provider == record.CallerProvider && d.Rounds > s.Request.MaxRounds {
				d.asked = false
				continue
			}
			if err := d.takeTurn(ctx, seat); err != nil {
				return err
			}
			if err := d.requireSpeakers(); err != nil {
				return err
			}
		}
		// A dissenter who has dropped out rules out a consensus, but leaves nobody to argue with.
		open := d.asked || d.Verdicts[record.CallerProvider] == record.NoStance
		over = d.Stopped || !open && !slices.ContainsFunc(d.Dissent, func(seat string) bool { return !s.Failed[seat] })
		d.Consensus = len(d.Dissent) == 0 && !open
	}
	if !s.Request.HasChair() && !d.Stopped {
		return nil
	}
	turn := s.NewTurn("debate-synthesis", struct {
		Transcript         []transcriptEntry
		Consensus, Stopped bool
		ChairBrief
	}{d.transcript, d.Consensus, d.Stopped, s.BriefChair(d.calls)})
	turn.Shown = d.shownLabels()
	summary, _, err := s.AskChair(ctx, record.SynthesisRound, turn)
	s.Result.Synthesis = summary.Text
	return err
}

// requireSpeakers fails a debate with too few speakers. The caller counts as one only after the first round.
func (d *debateState) requireSpeakers() error {
	speakers := d.ActiveSeats(d.Seats)
	if d.Rounds <= 1 {
		speakers = slices.DeleteFunc(speakers, func(seat record.Seat) bool { return seat.Provider == record.CallerProvider })
	}
	least := max(leastDebaters, d.Request.Quorum)
	switch {
	case len(speakers) >= least:
		return nil
	case d.Rounds == 0:
		return fault.New(fault.NoQuorum, "a debate needs %d judges, and has %d", least, len(speakers)).
			Hint("name more with --providers; one provider may sit twice")
	default:
		return fault.New(fault.NoQuorum, "a debate needs %d judges, and failures have left %d", least, len(speakers)).
			Hint("the turns so far are kept in the report; fix the failed seats and start again")
	}
}

// takeTurn has a seat speak, and adds its turn and its verdict to the debate.
func (d *debateState) takeTurn(ctx context.Context, seat record.Seat) error {
	own := record.Letter(slices.IndexFunc(d.Seats, func(s record.Seat) bool { return s.ID == seat.ID }))
	_, hasOpened := d.Openings[seat.ID]
	byCaller := seat.Provider == record.CallerProvider
	turn := d.NewTurn("debate-turn", struct {
		Transcript                 []transcriptEntry
		Speaker                    Speaker
		Label                      string
		HasOpened, Asked, ByCaller bool
	}{d.transcript, d.SpeakerFor(seat), own, hasOpened, d.asked && !byCaller, byCaller})
	turn.Seat, turn.Step, turn.Shown = seat, strconv.Itoa(d.Rounds), d.shownLabels()
	turn.Image, turn.Optional = true, true

	r, err := d.askAndParse(ctx, turn)
	if err != nil {
		return err
	}
	var added []string
	if byCaller {
		if added = d.readCaller(&r); d.Stopped && r.Text == "" {
			return nil
		}
	}
	delete(d.Verdicts, seat.ID)
	if r.Answered() {
		taken := record.DebateTurn{
			Round: d.Rounds, Seat: seat.ID, Label: own, Position: firstLineOf(r.Text), Call: r.ID, Verdict: cmp.Or(r.Value, record.NoStance),
		}
		// The first speaker has nobody to differ from, so it stands by the only position there is.
		if taken.Opens = len(d.Turns) == 0 && !byCaller && r.Readable() && r.Value == ""; taken.Opens {
			taken.Verdict = record.Agree
		}
		if !hasOpened {
			d.Openings[seat.ID] = taken.Position
		}
		d.Verdicts[seat.ID] = taken.Verdict
		d.Turns, d.calls = append(d.Turns, taken), append(d.calls, r.Call)
		d.transcript = append(d.transcript, transcriptEntry{d.anonymousResponse(own, r.Call), d.Rounds, taken.Verdict, taken.Opens, byCaller, added})
	}
	d.Dissent = d.Dissent[:0]
	for _, last := range d.LastTurns() {
		if side := lastSide(d.Turns, last.Seat); side != "" && side != record.Agree {
			d.Dissent = append(d.Dissent, last.Seat)
		}
	}
	return nil
}

// lastSide is the last side that a seat took, or "". A question takes none, nor does a turn of the caller's without a verdict.
func lastSide(turns []record.DebateTurn, seat string) record.Stance {
	for _, turn := range slices.Backward(turns) {
		if turn.Seat == seat && turn.Verdict != record.Asks && (turn.Verdict != record.NoStance || seat != record.CallerProvider) {
			return turn.Verdict
		}
	}
	return ""
}

// readCaller does what only the caller's turn can: stop the debate, add files, or ask a question. It returns the added paths.
func (d *debateState) readCaller(r *Parsed[record.Stance]) (added []string) {
	turn := record.ReadCallerTurn(r.Text)
	if d.Stopped = turn.Stops; d.Stopped {
		r.Text = turn.Words
	}
	addition, adds := slice.Find(d.Added, func(a record.Addition) bool { return a.Call == r.ID })
	if adds && r.Answered() {
		m := &d.Material
		m.Items = slices.Concat(m.Items, addition.Material.Items)
		m.Manifest.Files = slices.Concat(m.Manifest.Files, addition.Material.Manifest.Files)
		m.Manifest.Omitted = slices.Concat(m.Manifest.Omitted, addition.Material.Manifest.Omitted)
		d.Context = d.NewContext(*m, d.Request.Question)
		added = slice.Map(addition.Material.Items, func(item material.Item) string { return item.Path })
	}
	if d.asked = r.Answered() && r.Value == "" && (adds || strings.ContainsAny(r.Text, "?？؟")); d.asked {
		r.Value = record.Asks
	}
	if r.Answered() && r.Value == "" && !d.Stopped {
		d.Warn(fmt.Sprintf("Your turn in round %d had no verdict, so it took no side and could not close the debate. "+
			"To take one, end a turn with `VERDICT: AGREE` or `VERDICT: DISAGREE`.", d.Rounds))
	}
	return added
}

// askAndParse plays a turn and reads its VERDICT line. Neither the caller nor the first speaker needs one.
func (d *debateState) askAndParse(ctx context.Context, turn engine.Turn) (Parsed[record.Stance], error) {
	quotable := append([]string{d.Context.Text}, slice.Map(d.transcript, func(earlier transcriptEntry) string { return earlier.Text })...)
	stance := func(call record.Call) (record.Stance, error) {
		word, err := verdictline.Word(call.Text, "VERDICT", []string{string(record.Agree), string(record.Disagree)}, quotable...)
		opens := len(d.Turns) == 0 && d.Request.OpensWithoutVerdict && len(readLookUps(call.Text, d.Key)) == 0
		if opens || turn.Seat.Provider == record.CallerProvider {
			err = nil
		}
		return record.Stance(word), err
	}
	readings, err := ParseRound(ctx, d.Session, record.TurnRound, []engine.Turn{turn}, stance)
	if err != nil {
		return Parsed[record.Stance]{}, err
	}
	return readings[0], nil
}

// shownLabels maps the letters in the transcript to their seats.
func (d *debateState) shownLabels() []record.Label {
	return slice.Map(d.LastTurns(), func(turn record.DebateTurn) record.Label { return record.Label{Label: turn.Label, Seat: turn.Seat} })
}

var closingVerdict = text.Pattern("(?i)[\\s*_`]*VERDICT[*_]*:[\\s*_`]*(?:DIS)?AGREE[\\s*_`.!]*$")

// firstLineOf is the first line of a turn that is not a heading or its verdict, which states its position.
func firstLineOf(turn string) string {
	const longest = 300
	for line := range strings.Lines(closingVerdict().ReplaceAllString(text.Head(turn, 16<<10), "")) {
		line = strings.TrimSpace(text.Line(strings.ReplaceAll(line, "**", "")))
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasSuffix(line, ":") {
			return text.Clip(line, longest)
		}
	}
	return text.Clip(text.Line(text.Head(turn, 16<<10)), longest)
}
