package report

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// spending sums what some calls used.
type spending struct {
	input, output int
	usd           float64
	// priced and unpriced count the calls that were paid by the token.
	priced, unpriced int
}

func spend(run *record.Run, calls []record.Call) (s spending) {
	for _, call := range calls {
		s.input, s.output = s.input+call.Usage.InputTokens, s.output+call.Usage.OutputTokens
		switch {
		case run.Billing(call) != "":
		case call.Usage.USD != nil:
			s.usd, s.priced = s.usd+*call.Usage.USD, s.priced+1
		case call.Status != record.CallFailed || call.Text != "":
			s.unpriced++
		}
	}
	return s
}

func (s spending) tokens() string {
	if s.input+s.output == 0 {
		return ""
	}
	return fmt.Sprintf("%d in, %d out", s.input, s.output)
}

func (s spending) dollars() string {
	switch {
	case s.priced == 0 && s.unpriced == 0:
		return ""
	case s.priced == 0:
		return "unknown"
	case s.unpriced == 0:
		return Dollars(s.usd)
	default:
		return fmt.Sprintf("%s and %s of unknown cost", Dollars(s.usd), text.Count(s.unpriced, "call"))
	}
}

// Dollars shows small amounts with the digits that tell them apart.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.1 {
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

func totalCost(run *record.Run) string {
	s, line := spend(run, run.Calls), ""
	if s.tokens() != "" {
		line += fmt.Sprintf(", %d tokens", s.input+s.output)
	}
	if s.dollars() != "" {
		line += ", cost " + s.dollars()
	}
	if run.Request.Budget != nil {
		line += ", budget " + Dollars(*run.Request.Budget)
	}
	return line
}

// Estimate bounds the cost of a run that has not been made.
type Estimate struct {
	LeastUSD float64 `json:"least_usd"`
	MostUSD  float64 `json:"most_usd"`
	// Unpriced seats are paid by the token, and are not in the figures.
	Unpriced []string `json:"unpriced,omitempty"`
}

func (e Estimate) String() string {
	line := "No seat is paid by the token."
	if e.MostUSD > 0 {
		line = fmt.Sprintf("It would cost from about %s, with short answers, to %s if every call reached its output limit.", Dollars(e.LeastUSD), Dollars(e.MostUSD))
	}
	if len(e.Unpriced) == 0 {
		return line
	}
	unknown := "The cost of " + plain(strings.Join(e.Unpriced, ", ")) + " is unknown"
	if e.MostUSD == 0 {
		return unknown + "."
	}
	return line + " " + unknown + ", and comes on top."
}
