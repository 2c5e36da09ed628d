package web

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/slice"
)

// Eval is what the page of an eval is filled from. Answer and Details are Markdown.
type Eval struct {
	Headline, Answer, Details string
	// Scores is nil if there is nothing to plot.
	Scores *eval.Scores
}

// WriteEval draws the page of an eval.
func WriteEval(w io.Writer, e Eval) error { return write(w, "eval", e) }

// The edges of the plot's area, in the units of its viewBox.
const plotLeft, plotRight, plotTop, plotBottom = 56, 690, 14, 330

// Plot is a rate against cost, with a point for each roster.
type Plot struct {
	Title, Rate              string
	Left, Right, Top, Bottom float64
	XTicks, YTicks           []Tick
	Points                   []Point
	// Seats has each seat under the letter that the points use for it.
	Seats []Rank
}

// Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

// Point is a roster, with the ends of its intervals.
type Point struct {
	X, Y, XLow, XHigh, YLow, YHigh, LabelY float64
	Label, Name, Class                     string
}

// Plots lays out the catches and, if there were quiet changes, the alarms.
func (e Eval) Plots() []Plot {
	plots := []Plot{e.plot("Catches against cost", "Regressions caught", func(r eval.Roster) eval.Share { return r.Catches })}
	if e.Scores.Rosters[0].Alarms.Of > 0 {
		plots = append(plots, e.plot("Alarms against cost", "Quiet changes blocked", func(r eval.Roster) eval.Share { return r.Alarms }))
	}
	return plots
}

func (e Eval) plot(title, rate string, shareOf func(eval.Roster) eval.Share) Plot {
	const ticks, lineHeight, labelWidth = 4, 13, 60
	p, letters, mostUSD := Plot{Title: title, Rate: rate, Left: plotLeft, Right: plotRight, Top: plotTop, Bottom: plotBottom}, map[string]string{}, 0.0
	for _, r := range e.Scores.Rosters {
		if mostUSD = max(mostUSD, r.USD.Value); len(r.Seats) == 1 {
			letters[r.Name()] = string(rune('A' + len(letters)))
			p.Seats = append(p.Seats, Rank{Letter: letters[r.Name()], Text: r.Name()})
		}
	}
	step := roundStep(max(1.1*mostUSD, 0.001) / ticks)
	x := func(usd float64) float64 { return math.Round(plotLeft + min(1, usd/step/ticks)*(plotRight-plotLeft)) }
	y := func(share float64) float64 { return math.Round(plotBottom - share*(plotBottom-plotTop)) }
	_, fraction, _ := strings.Cut(strings.TrimRight(fmt.Sprintf("%.6f", step), "0"), ".")
	for i := range ticks + 1 {
		p.XTicks = append(p.XTicks, Tick{x(float64(i) * step), fmt.Sprintf("$%.*f", max(2, len(fraction)), float64(i)*step)})
		p.YTicks = append(p.YTicks, Tick{y(float64(i) / ticks), strconv.Itoa(100*i/ticks) + "%"})
	}
	for _, r := range e.Scores.Rosters {
		point := Point{
			X: x(r.USD.Value), XLow: x(r.USD.Low), XHigh: x(r.USD.High), Name: r.Name(), Class: "plain",
			Y: y(shareOf(r).Value), YLow: y(shareOf(r).Low), YHigh: y(shareOf(r).High),
		}
		if pick := e.Scores.Recommended; pick != nil && pick.Name() == r.Name() {
			point.Class = "good"
		} else if r.ClearlyWorse() || r.Indiscriminate {
			point.Class = "worse"
		}
		members := slice.Map(r.Seats, func(seat string) string { return letters[seat] })
		slices.Sort(members)
		point.Label = strings.Join(members, "+")
		// A label goes below any that it would cover.
		point.LabelY = point.Y
		for moved := true; moved; {
			moved = false
			for _, other := range p.Points {
				if math.Abs(other.X-point.X) < labelWidth && math.Abs(other.LabelY-point.LabelY) < lineHeight {
					point.LabelY, moved = other.LabelY+lineHeight, true
				}
			}
		}
		p.Points = append(p.Points, point)
	}
	return p
}

// roundStep rounds a step of an axis up to a figure that is easy to read.
func roundStep(least float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 1.5, 2, 3, 4, 5, 8} {
		if factor*unit >= least {
			return factor * unit
		}
	}
	return 10 * unit
}
