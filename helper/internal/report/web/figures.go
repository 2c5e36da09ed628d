package web

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/decide/tally"
	"claude-council/helper/internal/view"
)

// Rank is a row of a bar chart: a proposal with its score, or an option with its votes.
type Rank struct {
	Letter, Text, Note, Figure string
	// Width is a percentage.
	Width float64
	First bool
}

// voteBars has a bar for each option of a vote, in the options' own order.
func voteBars(vote view.VoteChart) (ranks []Rank) {
	total := 0.0
	for _, option := range vote.Options {
		total += option.Weight
	}
	for _, option := range vote.Options {
		ranks = append(ranks, Rank{
			Letter: option.Letter, Text: option.Text, Note: strings.Join(vote.Votes[option.Letter], ", "), First: slices.Contains(vote.Winners, option.Letter),
			Figure: strconv.FormatFloat(option.Weight, 'f', -1, 64), Width: percent(option.Weight, total),
		})
	}
	return ranks
}

func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(1000*part/whole) / 10
}

// Scores is a decision's tally, ready to draw.
type Scores struct {
	*tally.Tally
	Ranks                   []Rank
	ByDimension, HeadToHead Grid
}

// Grid is a table with a column for each proposal, best first.
type Grid struct {
	Columns []Rank
	Rows    []Row
}

// Row is a row of a Grid.
type Row struct {
	Name  string
	Total bool
	Cells []Cell
}

// Cell is a figure with its shade, from 0 for the worst to 8 for the best. One without text is blank.
type Cell struct {
	Text string
	Heat int
}

// shadedCell makes a cell that is shaded by where value lies between worst and best.
func shadedCell(text string, value, worst, best float64) Cell {
	return Cell{text, int(math.Round(8 * (value - worst) / (best - worst)))}
}

// scoreCell makes a cell for a score from 1 to 5, or a blank one for a missing score.
func scoreCell(value float64, digits int) Cell {
	if value == 0 {
		return Cell{}
	}
	return shadedCell(strconv.FormatFloat(value, 'f', digits, 64), value, 1, 5)
}

// scoreTables lays out a decision's final tally.
func scoreTables(decision view.ScoreChart) *Scores {
	s := &Scores{Tally: decision.FinalTally()}
	row := func(name string, cell func(tally.Standing) Cell) Row {
		row := Row{Name: name}
		for _, standing := range s.Standings {
			row.Cells = append(row.Cells, cell(standing))
		}
		return row
	}
	for _, standing := range s.Standings {
		proposal := decision.Proposal(standing.Proposal)
		s.Ranks = append(s.Ranks, Rank{
			Letter: proposal.ID, Text: proposal.Position, Note: proposal.Lens, First: proposal.ID == s.Winner,
			Figure: scoreCell(standing.Mean, 2).Text, Width: percent(standing.Mean, 5),
		})
		s.HeadToHead.Rows = append(s.HeadToHead.Rows, row(standing.Proposal, func(other tally.Standing) Cell {
			won, lost := s.Pairwise[standing.Proposal][other.Proposal], s.Pairwise[other.Proposal][standing.Proposal]
			if other.Proposal == standing.Proposal {
				return Cell{}
			}
			reviewers := float64(max(1, won+lost))
			return shadedCell(fmt.Sprintf("%d–%d", won, lost), float64(won-lost), -reviewers, reviewers)
		}))
	}
	for _, dimension := range s.Dimensions {
		s.ByDimension.Rows = append(s.ByDimension.Rows, row(capitalise(dimension.Name), func(st tally.Standing) Cell { return scoreCell(st.ByDimension[dimension.ID], 1) }))
	}
	total := row("Weighted mean", func(st tally.Standing) Cell { return scoreCell(st.Mean, 2) })
	total.Total = true
	s.ByDimension.Rows = append(s.ByDimension.Rows, total)
	s.ByDimension.Columns, s.HeadToHead.Columns = s.Ranks, s.Ranks
	return s
}

// Lead is the winner's lead over the second, in percent.
func (s *Scores) Lead() float64 { return percent(s.Gap, 1) }

// AgreementText is the reviewers' agreement, or "" with only one of them.
func (s *Scores) AgreementText() string {
	if s.Agreement == nil {
		return ""
	}
	return fmt.Sprintf("%.2f", *s.Agreement)
}
