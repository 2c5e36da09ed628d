package catalog

import "claude-council/helper/internal/provider"

// Rate is a price, with the most output that a call may have.
type Rate struct {
	Price
	OutputCap int
}

// imageTokens is above what any vendor counts for one picture.
const imageTokens = 8000

// Most bounds what a call can cost. No tokenizer makes more than one token of a
// byte; as most make a quarter of one, that also covers cache writes and long-prompt tiers.
func (r Rate) Most(promptBytes int, image bool) float64 {
	if image {
		promptBytes += imageTokens
	}
	return r.Cost(provider.Usage{InputTokens: promptBytes, OutputTokens: r.OutputCap})
}

// Least is what a call costs with a short answer and no reasoning.
func (r Rate) Least(promptBytes int) float64 {
	return r.Cost(provider.Usage{InputTokens: promptBytes / 4, OutputTokens: min(r.OutputCap, 300)})
}
