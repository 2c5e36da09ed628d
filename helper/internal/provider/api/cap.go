package api

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"claude-council/helper/internal/provider"
)

// minCap is the least room for an answer that is worth a call. A prompt that leaves less is too large.
const minCap = 1024

// maxBytesPerToken is more than an answer averages.
const maxBytesPerToken = 6

// limitKind is what a server's limit on tokens applies to.
type limitKind int

const (
	noLimit limitKind = iota
	// outputLimit is the most that the model writes.
	outputLimit
	// totalLimit holds the prompt and the answer together: a context window, or the tokens allowed in a minute.
	totalLimit
	// balanceLimit is what is left of an allowance, such as the account's credit, so it is never remembered.
	balanceLimit
)

const outputLimitKey, totalLimitKey = "output limit", "total limit"

// outputCap is how much one call lets the model write.
type outputCap struct {
	tokens int
	// allowed is what the settings and the caller allow.
	allowed int
	// loweredBy is the kind of limit that has brought tokens below that, and refusal the server's latest words on it.
	loweredBy limitKind
	refusal   string
}

func (c *call) promptTokens() int { return c.req.Size() / provider.BytesPerToken }

// recallLimits lowers the cap by the limits that the server reported on earlier calls.
func (c *call) recallLimits() {
	var output, total int
	if c.recall(outputLimitKey, &output) && output > 0 && output < c.cap.tokens {
		c.cap.tokens, c.cap.loweredBy = output, outputLimit
	}
	// Where the prompt fills much of the window, a guess would waste the rest, so the server is left to count.
	if c.recall(totalLimitKey, &total) {
		room := total - c.promptTokens()*3/2 - minCap/8
		if room >= max(total/2, minCap) && room < c.cap.tokens {
			c.cap.tokens, c.cap.loweredBy = room, totalLimit
		}
	}
}

// lowerCap lowers the output cap if that could get past the error, and reports whether it did.
// It stores in p what it learns about a prompt that is too large.
func (c *call) lowerCap(p *serverError, kind provider.Kind) bool {
	f := readFigures(p, c.req.Model, c.cap.tokens)
	limit := c.limitInError(p, kind, f)
	var tokens int
	switch limit {
	case noLimit:
		return false
	case totalLimit:
		tokens = c.roomBesidePrompt(p, f)
	case balanceLimit:
		tokens = f.limitBelow(c.cap.tokens)
		if tokens < minCap {
			return false
		}
	case outputLimit:
		tokens = f.limitBelow(c.cap.tokens)
		if isRound(tokens) {
			c.learned[outputLimitKey] = tokens
		}
		if tokens == 0 && !p.mentionsUnsupported() {
			tokens = max(c.cap.tokens/2, minCap)
		}
	}
	if tokens <= 0 || tokens >= c.cap.tokens || c.capField == "" {
		return false
	}
	// The server's numbers were wrong once, so at least halve the cap: following them could take a request per token.
	if half := c.cap.tokens / 2; c.cap.refusal != "" && tokens > half {
		if c.cap.tokens <= minCap {
			return false
		}
		tokens = min(tokens, max(half, minCap))
	}
	c.cap.tokens, c.cap.loweredBy, c.cap.refusal = tokens, limit, p.message
	return true
}

// isRound reports whether a number looks like a configured limit. Any other is what was left of a window
// or a balance, and must not be remembered.
func isRound(tokens int) bool { return tokens > 0 && (tokens%500 == 0 || tokens%512 == 0) }

// limitInError returns the kind of limit that an error is about, if any.
func (c *call) limitInError(p *serverError, kind provider.Kind, f figures) limitKind {
	aboutCap := f.quotesCap || p.namesCap()
	switch {
	case p.imageTooLarge():
		return noLimit
	case p.status == http.StatusPaymentRequired || kind == provider.Quota:
		if aboutCap || p.mentions("afford") {
			return balanceLimit
		}
		return noLimit
	case kind == provider.TooLarge, kind == provider.RateLimit && p.exceedsFixedLimit():
		return totalLimit
	case !aboutCap, kind == provider.RateLimit, kind == provider.Auth, kind == provider.Refused, kind == provider.Server && f.limit == 0:
		return noLimit
	case p.mentions("remaining", " left", "afford", "balance", "budget"):
		return balanceLimit
	case p.mentions("prompt", "input token", "inputs`", "input length", "total", "model_len") && f.limit > 0:
		return totalLimit
	}
	return outputLimit
}

// roomBesidePrompt is the next cap to try under a limit on prompt and answer together, or zero if the prompt itself is too large.
func (c *call) roomBesidePrompt(p *serverError, f figures) int {
	estimate := c.promptTokens()
	if f.limit == 0 {
		f = f.withSmallestAsLimit()
	}
	onlyPrompt := p.blamesPrompt() && !f.quotesCap
	// A figure that did not move with the cap does not include it.
	prompt := f.promptTokens(c.cap.tokens, estimate, !onlyPrompt && p.message != c.cap.refusal)
	p.window, p.promptTokens = cmp.Or(p.window, f.limit, c.window.most), cmp.Or(p.promptTokens, prompt)
	if isRound(p.window) && !onlyPrompt {
		c.learned[totalLimitKey] = p.window
	}
	switch {
	case p.window > 0 && p.promptTokens > 0:
		room := p.window - p.promptTokens
		if room < minCap {
			p.promptTooLarge = true
			return 0
		}
		return c.roomOrHalf(room)
	case onlyPrompt || c.isOllama():
		return 0
	case p.window > 0:
		p.promptTooLarge = c.cap.tokens <= minCap
		return c.roomOrHalf(p.window - estimate)
	case estimate < c.cap.tokens && p.status != http.StatusRequestEntityTooLarge:
		// With no figures to go by, the cap is suspect for as long as it is most of the request.
		return max(c.cap.tokens/4, minCap)
	}
	return 0
}

// roomOrHalf returns room as the next cap, or half of the current cap if room is no lower than that.
func (c *call) roomOrHalf(room int) int {
	if room >= c.cap.tokens {
		room = c.cap.tokens / 2
	}
	return max(room, minCap)
}

func (p *serverError) namesCap() bool {
	inPlainWords := p.mentions("maximum tokens", "max tokens") && !p.mentions("prompt", "input")
	return inPlainWords || p.mentions("output token", "completion token") || slices.ContainsFunc(fieldWords(p.param+" "+p.message), func(word string) bool {
		return slices.Contains([]string{"maxtokens", "maxcompletiontokens", "maxoutputtokens", "maxnewtokens", "numpredict"}, word)
	})
}

func (p *serverError) blamesPrompt() bool {
	return (p.param == "input" || p.mentions("prompt", "input")) && !p.namesCap() && !p.mentions("output", "completion")
}

// noteLoweredCap tells the user of a cap that a server has lowered.
func (c *call) noteLoweredCap() {
	if c.cap.refusal != "" {
		c.notes = append(c.notes, fmt.Sprintf("The server refused an output limit of %d tokens, so %d was sent: %s", c.cap.allowed, c.cap.tokens, shortLine(c.cap.refusal)))
	} else if c.cap.loweredBy != noLimit {
		c.notes = append(c.notes, "The server refused the output limit on an earlier call, so a lower one was sent.")
	}
}

// usedWholeCap reports whether an answer ended just at the cap, with or without its reasoning, whatever
// reason the server gave. One that went well past the cap comes from a server that ignores it.
func (c *call) usedWholeCap(a *answer) bool {
	const overshoot = 8
	atCap := func(tokens int) bool { return tokens >= c.cap.tokens && tokens <= c.cap.tokens+overshoot }
	return c.capField != "" && c.cap.tokens > 0 && (atCap(a.usage.OutputTokens) || atCap(a.usage.OutputTokens-a.reasoningTokens))
}

// limitReached names the limit that stopped the model, since only one of them is the user's to raise.
func (c *call) limitReached(a *answer) (message, help string) {
	switch {
	case c.filledWindow(a):
		return "the model's context window is full", c.helpAttachLess()
	case c.cap.loweredBy == totalLimit:
		return fmt.Sprintf("the prompt left room for only %d tokens of answer", c.cap.tokens), c.helpAttachLess()
	case c.cap.loweredBy == balanceLimit:
		return fmt.Sprintf("the server had only %d tokens left for the answer", c.cap.tokens), c.helpAddCredit()
	case c.cap.loweredBy == outputLimit || c.capField == "":
		return "the model's own output limit was reached", "ask for a shorter answer, or " + c.helpAnotherModel()
	case c.stoppedByCaller(a):
		return fmt.Sprintf("the budget allowed only %d tokens of answer, and reasoning counts toward them", c.cap.allowed), "raise --budget"
	}
	return fmt.Sprintf("the output limit was reached (%s_MAX_TOKENS is %d, and reasoning counts toward it)", c.Prefix, c.MaxTokens),
		"raise " + c.Prefix + "_MAX_TOKENS, or lower the effort"
}

// stoppedByCaller reports whether the request's own cap, and no other limit, stopped the model.
func (c *call) stoppedByCaller(a *answer) bool {
	return a.end == tokenLimit && c.cap.allowed < c.MaxTokens && c.cap.loweredBy == noLimit && !c.filledWindow(a)
}

func (c *call) filledWindow(a *answer) bool {
	return a.end == windowFull || c.window.filledBy(a.usage) || c.filledUnknownWindow(a.usage)
}

// filledUnknownWindow recognises a server that stops short of the cap at a round total, as llama.cpp does when its window is full.
func (c *call) filledUnknownWindow(usage provider.Usage) bool {
	const step, slack = 1024, 2
	total := usage.InputTokens + usage.OutputTokens
	return !usage.Estimated && usage.OutputTokens < c.cap.tokens && total > step && (total+slack)%step <= 2*slack
}
