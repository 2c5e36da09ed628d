package report

import (
	"fmt"
	"strings"

	"claude-council/helper/internal/record"
)

// analyses adds what the analysts of ask --agents made of the answers.
func (p *page) analyses() {
	if len(p.run.Result.Analyses) > 0 {
		p.section("Analyses")
	}
	for _, a := range p.run.Result.Analyses {
		body := fmt.Sprintf("Recommends:\n\n- %s\n\nOnly here: %s\n\nBlind spots: %s", strings.Join(a.KeyRecommendations, "\n- "), a.UniquePerspective, a.BlindSpots)
		if a.Retried {
			body += "\n\nAsked further: " + a.FollowUp
		}
		p.quote(fmt.Sprintf("### %s · quality %s · confidence %s", plain(a.Seat), plain(a.Quality), plain(a.Confidence)), body)
	}
	p.replies("Follow-ups", p.run.CallsIn(record.FollowUpRound))
}
