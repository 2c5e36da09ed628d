// Package api reaches models over their vendors' HTTP APIs.
package api

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/wrap"
)

// maxContinuations bounds how often an answer is resumed, since each time is billed.
const maxContinuations = 4

// Client makes single attempts at one endpoint. Retries, deadlines, fallback and
// caching are package wrap's. It is safe for concurrent use.
type Client struct {
	Endpoint
	base    *url.URL
	dialect dialect
	// Memory keeps what a model has refused, so that later calls and runs leave it out at once. It may be nil.
	Memory *wrap.DiskCache
	// ModelInSeat is set if the seat names the model, as in openai:MODEL, so that no variable would change it.
	ModelInSeat bool
}

// New checks the endpoint's address and dialect.
func New(e Endpoint) (*Client, error) {
	d, ok := dialectOf(e)
	if !ok {
		return nil, fmt.Errorf("unknown dialect %q", e.Dialect)
	}
	base, err := url.Parse(e.BaseURL)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the base URL is not an http:// or https:// address")
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), d.extraSuffix)
	return &Client{Endpoint: e, base: base, dialect: d}, nil
}

// Ask implements provider.Provider. A request that the server turns down for
// something it can do without is changed and sent again.
func (c *Client) Ask(ctx context.Context, req provider.Request) (provider.Reply, error) {
	call := newCall(c, req)
	a := &answer{watcher: req.Watch()}
	err := call.run(ctx, a)

	text := a.text.answer(a.end == complete)
	// A model that was shown the tag may be quoting it, and one with a field for its reasoning never writes it.
	if !a.hasReasoningField && !strings.Contains(req.Context, thinkClose) && !strings.Contains(req.Task, thinkClose) {
		text = afterUnopenedThink(text)
	}
	reply := provider.Reply{
		Text: text, Model: cmp.Or(a.model, call.req.Model), Sources: a.sources, Usage: a.totalUsage(),
		WithoutImage: req.Image != nil && call.image == nil, Notes: slices.Concat(call.notes, a.notes),
		Capped: call.stoppedByCaller(a), Unconfirmed: a.unconfirmed,
	}
	if err != nil && ctx.Err() != nil {
		return reply, ctx.Err()
	}
	failure, stoppedEarly := call.failure(a, err)
	switch hasText := strings.TrimSpace(reply.Text) != ""; {
	case stoppedEarly && hasText:
		reply.Cut = failure.Message + "; " + failure.Help
	case failure != nil:
		return reply, failure
	case !hasText && a.text.state == thinking:
		return reply, &provider.Error{Kind: provider.Empty, Message: "the model stopped while it was still reasoning", Help: c.helpAskAgain()}
	case !hasText:
		return reply, &provider.Error{Kind: provider.Empty, Message: "the model finished without any text", Help: c.helpAskAgain()}
	}
	return reply, nil
}

// run sends the request, and continues an answer that the server pauses.
func (c *call) run(ctx context.Context, a *answer) error {
	if c.isOllama() {
		if err := c.prepareOllama(ctx); err != nil {
			return err
		}
	}
	if c.dialect.format == (perplexity{}) {
		c.replaceRetiredSonar()
	}
	if failure := c.CheckImage(c.req.Image); failure != nil {
		return failure
	}
	c.recallLimits()
	if err := c.sendUntilAccepted(ctx, a); err != nil {
		return err
	}
	for range maxContinuations {
		if a.end != paused {
			break
		}
		c.continuation, a.earlier, a.usage = a.continuation, a.totalUsage(), provider.Usage{}
		a.end, a.closed, a.generated = unfinished, false, 0
		// The cap is the user's, and the budget's, for the whole answer.
		c.cap.tokens = min(c.cap.tokens, c.cap.allowed-a.totalUsage().OutputTokens)
		if c.cap.tokens <= 0 {
			a.end = tokenLimit
			break
		}
		if err := c.send(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

// sendUntilAccepted sends the request, changing it after each error, until the server accepts it or no change is left.
func (c *call) sendUntilAccepted(ctx context.Context, a *answer) error {
	err := c.send(ctx, a)
	for range maxAdaptations {
		p, refused := errors.AsType[*serverError](err)
		if !refused || a.generated > 0 || !c.adapt(p) {
			break
		}
		// A rejected request costs nothing, unless the server reports usage for it.
		a.usage.Estimated = false
		*a = answer{watcher: a.watcher, earlier: a.totalUsage()}
		err = c.send(ctx, a)
	}
	if err != nil {
		return err
	}
	c.noteLoweredCap()
	for subject, value := range c.learned {
		c.remember(subject, value)
	}
	// A lowered cap has cut the answer, so the next call checks whether the limit still holds.
	if a.end == tokenLimit && c.cap.loweredBy != noLimit {
		c.remember(outputLimitKey, 0)
		c.remember(totalLimitKey, 0)
	}
	return nil
}

// send makes one HTTP request, and reads its response into a.
func (c *call) send(ctx context.Context, a *answer) error {
	path, body := c.request()
	client := *c.Client
	if !c.streaming {
		// The server is silent until it has the whole answer, so only the deadline applies.
		client.Silence = 0
		a.watcher.Reasoning()
	}
	stream, err := client.open(ctx, path, body)
	if err != nil {
		if broken, ok := errors.AsType[*connectionError](err); ok && broken.connected {
			a.estimateUsage()
		}
		return err
	}
	defer stream.close()
	if c.streaming {
		a.maxGenerated = c.req.MaxTokens * maxBytesPerToken
	}
	a.promptEstimate = c.promptTokens()
	err = stream.readInto(c.dialect.format, a)
	if a.end == complete && c.usedWholeCap(a) {
		a.end = tokenLimit
	}
	if cost := a.usage.USD; cost != nil && *cost == 0 && c.isPaidModel(a.model) {
		// Gateways report zero for a model whose price they do not know.
		a.usage.USD = nil
	}
	if !a.hasFinalUsage(err) {
		a.estimateUsage()
	}
	if p, ok := errors.AsType[*serverError](err); ok && a.generated > 0 && p.kind(c.req.Model) == provider.TooLarge {
		// The prompt was taken, so it is the answer that has filled the window.
		a.end = max(a.end, windowFull)
		return nil
	}
	return err
}

// failure returns the failure of a call, or nil. If stoppedEarly is set, any text that arrived is a cut answer, not a failure.
func (c *call) failure(a *answer, err error) (failure *provider.Error, stoppedEarly bool) {
	if a.end == refused || a.refusal != "" {
		message := cmp.Or(a.refusal, "the model declined to answer ("+a.reason+")")
		return &provider.Error{Kind: provider.Refused, Message: shortLine(message), Help: helpReword}, false
	}
	if err != nil {
		_, broke := errors.AsType[*connectionError](err)
		// Asking again after a failed continuation would buy the first part twice.
		return c.explain(err, c.req.Model), broke || c.continuation != ""
	}
	empty := func(message, help string) (*provider.Error, bool) {
		return &provider.Error{Kind: provider.Empty, Message: message, Help: help}, true
	}
	switch a.end {
	case complete:
		if a.unconfirmed && stopsMidSentence(a.text.answer(true)) {
			return empty("the answer stops in mid-sentence, and the server gave no reason", c.helpAskAgain())
		}
		return nil, false
	case tokenLimit, windowFull:
		return empty(c.limitReached(a))
	case overlong:
		return empty(fmt.Sprintf("the answer passed %d MB", provider.MaxAnswerBytes>>20), c.helpAskAgain())
	default:
		return empty("the model stopped with the reason "+shortLine(a.reason), c.helpAskAgain())
	}
}

// Endpoint is one server, as the user's settings describe it.
type Endpoint struct {
	// Name is the provider's, and Prefix begins its variables in hints: OPENAI for OPENAI_MODEL.
	Name, Prefix string
	// Dialect is one of the catalog's, or "compatible" for any other Chat Completions server.
	Dialect string
	BaseURL string
	// Custom is set when BaseURL is not the vendor's own.
	Custom bool
	// KeyVar names where the key comes from, for errors.
	Key, KeyVar string
	KeyProblem  KeyProblem
	// Token is sent as a bearer token, besides the key in its own header. If it equals Key, only the token is sent.
	Token string
	// Header holds the user's own headers, which replace ours.
	Header    http.Header
	Network   Network
	MaxTokens int
	// Temperature is sent only when set.
	Temperature *float64
	// Silence bounds the time for which the server may send nothing. Zero is no limit.
	Silence time.Duration
	// Recency limits Perplexity's search, and APIVersion overrides Anthropic's version header.
	Recency, APIVersion string
	// Sandboxed is set inside the host's sandbox, which a network error then names as a likely cause.
	Sandboxed bool
}

// KeyProblem is what looks wrong with a key. It is shown if the server rejects the key.
type KeyProblem struct {
	Message string
	// An Unusable key is not sent at all.
	Unusable bool
}

// CheckImage fails if the vendor is known to refuse an image of this size.
func (c *Client) CheckImage(image *provider.Image) *provider.Error {
	limit := c.dialect.maxImageBase64
	if image == nil || limit == 0 || base64.StdEncoding.EncodedLen(len(image.Data)) <= limit {
		return nil
	}
	const megabyte = 1 << 20
	return &provider.Error{
		Kind: provider.TooLarge, ImageTooLarge: true, Help: helpSmallerImage,
		Message: fmt.Sprintf("the image has %.1f MB, and %s takes at most %.1f MB (%d MB in base64)",
			float64(len(image.Data))/megabyte, c.Name, float64(base64.StdEncoding.DecodedLen(limit))/megabyte, limit/megabyte),
	}
}
