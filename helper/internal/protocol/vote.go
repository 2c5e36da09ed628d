package protocol

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/protocol/verdictline"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Vote has seats choose among lettered options, and stops asking once the winner is certain.
var Vote = Protocol{
	Name:     request.Vote,
	Prefixes: []string{"vote"},
	Summary:  "have models choose among your options, asking no more of them than it takes",
	Examples: []string{
		`vote "Which queue for 50 jobs a second?" --option Postgres --option SQS --option Kafka`,
		`vote --file trace.txt "What causes this? A) a data race B) a deadlock C) a leak"`,
		`vote --all --weights openai=2 "Ship on Friday? A) yes B) no"`,
	},
	Revision: 1,
	Prepare: func(req *request.Request) error {
		req.Chair = cmp.Or(req.Chair, request.ChairNone)
		return cmp.Or(RequireQuestion(req), moveOptionsToQuestion(req))
	},
	Need:  func(request.Request) roster.Need { return roster.Need{Least: 3, Most: 3, Lend: true, HostSeats: 3} },
	Calls: voteCalls,
	Quorum: func(round OpenRound) int {
		if round.Name == record.VoteRound {
			return round.RunQuorum - round.SpareSeats
		}
		return round.UsualQuorum()
	},
	Play: playVote,
	View: voteView,
}

func voteCalls(run *record.Run) (least, most int) {
	chair := ChairCalls(run.Request)
	return len(newPoll(run.Request, run.Seats).nextWave()) + chair, len(run.Seats) + chair
}

func playVote(ctx context.Context, s *Session) error {
	p := newPoll(s.Request, s.Seats)
	warnOfUnusedWeights(s)
	s.Result.Vote = p.Vote
	names := slice.Map(p.Options, func(option record.VoteOption) string { return option.Text })
	var reasons []record.Call
	for wave := p.nextWave(); len(wave) > 0; wave = p.nextWave() {
		turns := make([]engine.Turn, len(wave))
		for i, seat := range wave {
			turns[i] = s.NewTurn("vote", struct {
				Speaker Speaker
				Letters string
			}{s.SpeakerFor(seat), strings.Join(p.letters(), ", ")})
			turns[i].Seat, turns[i].Image = seat, true
			turns[i].Optional = len(reasons) > 0 || len(wave) == 1 && len(s.Seats) > 1
		}
		readings, err := ParseRound(ctx, s, record.VoteRound, turns, func(call record.Call) (string, error) {
			return verdictline.SoleNamed(call.Text, "CHOICE", p.letters(), names, s.Context.Text)
		})
		if err != nil {
			return err
		}
		for _, r := range readings {
			p.addVote(r)
			if r.Readable() {
				reasons = append(reasons, r.Call)
			}
		}
	}
	if err := requireVotes(s, p); err != nil {
		return err
	}
	p.setWinners()
	if !s.Request.HasChair() || len(reasons) < 2 {
		return nil
	}
	blinded := s.Blind(reasons)
	turn := s.NewTurn("vote-synthesis", struct {
		Answers Responses
		Vote    *record.Vote
		ChairBrief
	}{blinded, p.Vote, s.BriefChair(reasons)})
	return s.Synthesise(ctx, turn, blinded.Labels())
}

// requireVotes fails a vote with no readable choice, or with fewer than --quorum.
func requireVotes(s *Session, p *poll) error {
	least := max(1, s.Request.Quorum)
	if p.votes < least && slices.ContainsFunc(p.Voters, func(b record.SeatVote) bool { return b.Unreadable != "" }) {
		return fault.New(fault.NoQuorum, "%d of %d seats gave a readable choice, and it takes %d", p.votes, len(p.seats), least).
			Hint("their answers are kept in the report, and may say that no option fits")
	}
	return s.RequireQuorum(p.votes)
}

// weightNames are the names by which a seat can be given a weight, the most specific first.
func weightNames(seat record.Seat) []string {
	names := []string{seat.ID, strings.ToLower(seat.Model), seat.Provider}
	if seat.ID == seat.Provider {
		return names[1:]
	}
	return names
}

// weightOf is the weight that --weights gives a seat, or 1.
func weightOf(seat record.Seat, weights map[string]float64) float64 {
	for _, name := range weightNames(seat) {
		if weight, ok := weights[name]; ok {
			return weight
		}
	}
	return 1
}

// warnOfUnusedWeights warns of a weight that fits no seat and is likely a typo. A setting may well name a provider that has no seat today.
func warnOfUnusedWeights(s *Session) {
	var seated []string
	for _, seat := range s.Seats {
		seated = append(seated, weightNames(seat)...)
	}
	named := slices.Sorted(maps.Keys(s.Request.Weights))
	unused := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return slices.Contains(seated, name) })
	for _, name := range unused {
		if near, ok := text.Nearest(name, seated); ok {
			s.Warn(fmt.Sprintf("The weight for %s fits no seat. Did you mean %s?", name, near))
		} else if len(unused) == len(named) {
			s.Warn(fmt.Sprintf("The weight for %s fits no seat, model or provider of this vote.", name))
		}
	}
}

// poll is a vote in progress.
type poll struct {
	*record.Vote
	req request.Request
	// seats are in the order of asking, as the voters are.
	seats        []record.Seat
	asked, votes int
}

func newPoll(req request.Request, seats []record.Seat) *poll {
	p := &poll{req: req, seats: roster.ByStrength(seats)}
	p.Vote = &record.Vote{Winners: []string{}, Votes: map[string][]string{}, Options: findOptions(req.Question)}
	// The user's weights outrank the catalog's order of strength.
	slices.SortStableFunc(p.seats, func(a, b record.Seat) int { return cmp.Compare(weightOf(b, req.Weights), weightOf(a, req.Weights)) })
	for _, seat := range p.seats {
		p.Voters = append(p.Voters, record.SeatVote{Seat: seat.ID, Weight: weightOf(seat, req.Weights)})
	}
	return p
}

func (p *poll) letters() []string {
	return slice.Map(p.Options, func(option record.VoteOption) string { return option.Letter })
}

// thousandths turns a weight into an integer, so that 0.1 and 0.2 tie with 0.3.
func thousandths(weight float64) int { return int(math.Round(weight * 1000)) }

// lead returns the best total, and its margin over the next.
func (p *poll) lead() (best, margin int) {
	second := 0
	for _, option := range p.Options {
		total := thousandths(option.Weight)
		best, second = max(best, total), max(second, min(best, total))
	}
	return best, best - second
}

// nextWave returns the seats to ask next: the fewest that would decide the vote by all backing the leader.
// It is empty once the winner cannot change.
func (p *poll) nextWave() []record.Seat {
	if p.req.All {
		return p.seats[p.asked:]
	}
	_, margin := p.lead()
	for _, b := range p.Voters[p.asked:] {
		margin -= thousandths(b.Weight)
	}
	end := p.asked
	for ; end < len(p.seats) && (margin <= 0 || p.votes+end-p.asked < p.req.PlannedQuorum()); end++ {
		// This seat no longer counts against the leader, but for it.
		margin += 2 * thousandths(p.Voters[end].Weight)
	}
	if end == p.asked && len(p.sharedVotes()) > 0 {
		// The margin counted a model once for each of its seats, so it decides nothing.
		return p.seats[p.asked:]
	}
	return p.seats[p.asked:end]
}

// addVote counts the next seat's reply.
func (p *poll) addVote(r Parsed[string]) {
	ballot := &p.Voters[p.asked]
	ballot.Call = r.ID
	p.asked++
	if !r.Readable() {
		p.Agreement.Lost++
		if r.Unreadable != nil {
			ballot.Unreadable = r.Unreadable.Error()
		}
		return
	}
	ballot.Choice = r.Value
	p.votes++
	p.Votes[r.Value] = append(p.Votes[r.Value], r.Seat)
	option := &p.Options[slices.Index(p.letters(), r.Value)]
	option.Weight = float64(thousandths(option.Weight)+thousandths(ballot.Weight)) / 1000
}

// sharedVotes lists the seats, by index, of each model that sits more than once beside other models.
// Seats to which the user gave a weight are left out.
func (p *poll) sharedVotes() (shared [][]int) {
	byModel := map[string][]int{}
	for i, seat := range p.seats {
		model := strings.ToLower(cmp.Or(seat.Model, seat.Provider))
		byModel[model] = append(byModel[model], i)
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		seats := slices.DeleteFunc(byModel[model], func(i int) bool {
			return slices.ContainsFunc(weightNames(p.seats[i]), func(name string) bool { return p.req.Weights[name] > 0 })
		})
		if len(seats) > 1 && len(byModel) > 1 {
			shared = append(shared, seats)
		}
	}
	return shared
}

// shareVotes divides a model's one vote among its seats that voted, so that no model outvotes another by sitting twice.
func (p *poll) shareVotes() {
	for _, seats := range p.sharedVotes() {
		voted := slices.DeleteFunc(seats, func(i int) bool { return p.Voters[i].Choice == "" })
		left := thousandths(1)
		for n, i := range voted {
			share := left / (len(voted) - n)
			left -= share
			option := &p.Options[slices.Index(p.letters(), p.Voters[i].Choice)]
			option.Weight = float64(thousandths(option.Weight)-thousandths(1)+share) / 1000
			p.Voters[i].Weight = float64(share) / 1000
		}
	}
}

// setWinners closes the vote, and fills in its winners and its counts.
func (p *poll) setWinners() {
	p.shareVotes()
	best, _ := p.lead()
	for _, option := range p.Options {
		if thousandths(option.Weight) == best {
			p.Winners = append(p.Winners, option.Letter)
		}
	}
	if len(p.Winners) > 1 {
		p.Lean = p.StrongestForWinners().Choice
	}
	p.Agreement.For = len(p.Votes[p.Winners[0]])
	p.Agreement.Against = p.votes - p.Agreement.For
	p.Agreement.Unasked = len(p.seats) - p.asked
}
