package decide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/decide/jsonreply"
	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/engine"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
)

// score has the reviewers score the blinded proposals, each in a different order, and tallies their ballots.
func (d *decisionState) score(ctx context.Context) error {
	reviewers := d.pickJudges(d.size.Reviewers)
	if len(d.impartialSeats()) < len(d.ActiveSeats(d.Seats)) {
		d.size.ReviewerQuorum = min(d.size.ReviewerQuorum, len(reviewers))
	}
	turns := make([]engine.Turn, len(reviewers))
	for i, seat := range reviewers {
		turns[i] = d.scoreTurn(seat, d.blinded.Rotated(i, len(reviewers)))
	}
	parser := d.parser()
	read := func(call record.Call) (tally.Ballot, error) {
		return parser.ReadScores(d.Anonymise(call))
	}
	readings, err := protocol.ParseRound(ctx, d.Session, record.ScoreRound, turns, read)
	if err != nil {
		return err
	}
	for _, r := range readings {
		// A ballot with faulty scores is worth a repair, and still counts if the repair is no better.
		if r.Repair.Answered() {
			first, _ := read(r.Call)
			repairIsWorse := r.Value.Ranking == nil || scoresGiven(first) > scoresGiven(r.Value)
			if first.Ranking != nil && repairIsWorse {
				r.Value = first
			}
		}
		if r.Answered() {
			d.addBallot(r)
		}
	}
	if len(d.Ballots) < d.size.ReviewerQuorum {
		return quorumError(len(d.Ballots), len(reviewers), d.size.ReviewerQuorum, "reviewers gave a ballot that could be read")
	}
	d.Tally = d.countBallots(d.Ballots)
	d.OwnVendor = d.ownVendorRatings(readings)
	return nil
}

func (d *decisionState) scoreTurn(seat record.Seat, shown protocol.Responses) engine.Turn {
	turn := d.NewTurn(d.template("decide-score"), struct {
		Proposals  protocol.Responses
		Letters    string
		Dimensions []catalog.Dimension
		Research   bool
		Objections []string
	}{shown, strings.Join(shown.Letters(), ", "), d.dimensions(), d.Request.Mode == request.ModeResearch, d.objections})
	turn.Seat, turn.Shown, turn.Schema, turn.Image = seat, shown.Labels(), d.parser().ScoresSchema(), true
	return turn
}

func (d *decisionState) parser() jsonreply.Parser {
	dimensions := slice.Map(d.dimensions(), func(dimension catalog.Dimension) string { return dimension.ID })
	return jsonreply.Parser{Letters: d.blinded.Letters(), Dimensions: dimensions, Options: d.Comparison != nil, Quotable: d.Context.Text + prompts.Render("responses", d.blinded) + strings.Join(d.objections, "\n")}
}

func scoresGiven(b tally.Ballot) (n int) {
	for _, a := range b.Assessments {
		n += len(a.Scores)
	}
	return n
}

// addBallot adds a reviewer's ballot, or says why it does not count in full.
func (d *decisionState) addBallot(r protocol.Parsed[tally.Ballot]) {
	ballot := r.Value
	if ballot.Ranking == nil {
		d.Unreadable = append(d.Unreadable, r.Seat)
		d.Warn(fmt.Sprintf("The ballot of %s is unreadable and was not counted: %v.", r.Seat, r.Unreadable))
		return
	}
	if r.Unreadable != nil {
		d.Warn(fmt.Sprintf("The ballot of %s lacks some scores, even after a repair. Its ranking counts, and no score was made up.", r.Seat))
	}
	ballot.Reviewer, ballot.Shown = r.Seat, slice.Map(r.Shown, func(shown record.Label) string { return shown.Label })
	d.Ballots = append(d.Ballots, ballot)
}

func (d *decisionState) countBallots(ballots []tally.Ballot) *tally.Tally {
	proposals := slice.Map(d.blinded, func(r protocol.Response) tally.Proposal { return tally.Proposal{ID: r.Label, Text: r.Text} })
	if d.Comparison != nil {
		// The same advisors wrote every option's cases to one length, so likeness and length say nothing.
		proposals = slice.Map(d.blinded, func(r protocol.Response) tally.Proposal { return tally.Proposal{ID: r.Label} })
	}
	dimensions := slice.Map(d.dimensions(), func(dimension catalog.Dimension) tally.Dimension {
		return tally.Dimension{ID: dimension.ID, Name: dimension.Name, Weight: dimension.Weight}
	})
	t := tally.Count(proposals, dimensions, ballots)
	if d.Request.FindsOptions { // an older run's chair must be told what it was told then
		t.LongestWon = t.IsMuchLonger()
	}
	return &t
}

// ownVendorRatings compares how each reviewer scored its own vendor's proposals with how other vendors' reviewers did.
func (d *decisionState) ownVendorRatings(reviews []protocol.Parsed[tally.Ballot]) []record.OwnVendorRating {
	var ratings []record.OwnVendorRating
	for _, review := range reviews {
		var own, peers []string
		for _, p := range d.Proposals {
			if slices.ContainsFunc(d.advice, func(c record.Call) bool { return c.ID == p.Call && c.Vendor == review.Vendor }) {
				own = append(own, p.ID)
			}
		}
		for _, other := range reviews {
			if other.Vendor != review.Vendor {
				peers = append(peers, other.Seat)
			}
		}
		if score := d.Tally.MeanScore([]string{review.Seat}, own); score > 0 {
			ratings = append(ratings, record.OwnVendorRating{Reviewer: review.Seat, Vendor: review.Vendor, Own: score, Peers: d.Tally.MeanScore(peers, own)})
		}
	}
	return ratings
}
