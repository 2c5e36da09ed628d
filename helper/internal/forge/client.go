package forge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	plugin "claude-council"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/text"
)

const (
	maxAttempts  = 5
	requestLimit = time.Minute
	// maxWait is the longest that one rate limit is waited for.
	maxWait = 5 * time.Minute
	// burst is how many writes may go at once. Later ones are a second apart, which stays under GitHub's 80 a minute.
	burst = 10
	// maxPages bounds the requests of one listing, and maxListBytes their answers together.
	maxPages     = 200
	maxListBytes = 64 << 20
)

// object is the JSON body of a request.
type object = map[string]any

// client makes the requests of both forges.
type client struct {
	Target
	token token
	// login is the next step for a user without a good token.
	login string
	http  *http.Client
	now   func() time.Time
	sleep func(context.Context, time.Duration) error
	// notify may be nil.
	notify func(string)
	// paidUntil is when the writes so far would have ended at one a second.
	paidUntil time.Time
}

// call is one request, and what to say and do if it fails.
type call struct {
	method, url string
	body        object
	// action completes "could not ...", and needs completes "the token needs ...".
	action, needs string
	// query marks a GraphQL request, whose errors come with status 200.
	query bool
	write bool
	// landed is for a write that must not be made twice. It reports whether an attempt that seemed to fail took effect.
	landed func() (bool, error)
	// listing is shared by the pages of one list.
	listing *listing
}

// listing counts what a list has taken so far.
type listing struct{ pages, bytes int }

func newClient(target Target, token token, login string, transport http.RoundTripper) *client {
	return &client{
		Target: target, token: token, login: login, now: time.Now, sleep: sleep,
		http: &http.Client{Transport: transport, Timeout: requestLimit, CheckRedirect: stayOnHost},
	}
}

// stayOnHost follows the redirect of a renamed repository, and none that would take the token elsewhere or turn a write into a read.
func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0]; len(via) > 3 || originOf(next.URL) != originOf(first.URL) || next.Method != first.Method {
		return http.ErrUseLastResponse
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// do makes a call until it succeeds or cannot, and decodes the answer unless into is nil.
// If the call had landed after all, into is left as it was.
func (c *client) do(ctx context.Context, call call, into any) (http.Header, error) {
	if body, _ := call.body["body"].(string); len(body) > MaxBody {
		return nil, fault.New(fault.Forge, "could not %s: the text has %d bytes, and a comment holds %d", call.action, len(body), MaxBody)
	}
	call.listing = cmp.Or(call.listing, new(listing))
	if call.listing.pages++; call.listing.pages > maxPages {
		return nil, fault.New(fault.Forge, "could not %s: %s has more than %d pages of them", call.action, c.Kind, maxPages)
	}
	for attempt := 0; ; attempt++ {
		if call.write {
			if err := c.pace(ctx); err != nil {
				return nil, err
			}
		}
		header, failed := c.try(ctx, call, into)
		if failed == nil {
			return header, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		wait := time.Second / 2 << attempt
		if failed.limited {
			wait = cmp.Or(failed.wait, time.Minute<<attempt)
		}
		if !failed.limited && !failed.passing || wait > maxWait {
			return nil, c.explain(call, failed)
		}
		last := attempt == maxAttempts-1
		if !last {
			if failed.limited && c.notify != nil {
				c.notify(fmt.Sprintf("waiting %s for %s's rate limit to end", wait.Round(time.Second), c.Kind))
			}
			if err := c.sleep(ctx, wait); err != nil {
				return nil, err
			}
		}
		if failed.passing && call.landed != nil {
			if landed, err := call.landed(); landed || err != nil {
				return nil, err
			}
		}
		if last {
			return nil, c.explain(call, failed)
		}
	}
}

// pace waits until the next write is due.
func (c *client) pace(ctx context.Context) error {
	now := c.now()
	if c.paidUntil.Before(now) {
		c.paidUntil = now
	}
	c.paidUntil = c.paidUntil.Add(time.Second)
	if wait := c.paidUntil.Sub(now) - burst*time.Second; wait > 0 {
		return c.sleep(ctx, wait)
	}
	return nil
}

// try makes one attempt.
func (c *client) try(ctx context.Context, call call, into any) (http.Header, *failure) {
	request, err := c.newRequest(ctx, call)
	if err != nil {
		return nil, &failure{message: err.Error()}
	}
	response, err := c.http.Do(request)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		return nil, &failure{message: err.Error(), passing: !untrusted, untrusted: untrusted}
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(maxListBytes-call.listing.bytes+1)))
	if err != nil {
		return nil, &failure{message: err.Error(), passing: true}
	}
	if call.listing.bytes += len(data); call.listing.bytes > maxListBytes {
		return nil, &failure{message: "the answer is larger than 64 MB", status: response.StatusCode}
	}
	if failed := readFailure(response, data, call.query, c.now()); failed != nil {
		return nil, failed
	}
	if into != nil && sizelimit.UnmarshalJSON(data, into) != nil {
		return nil, &failure{message: "the answer is not what its API gives", status: response.StatusCode}
	}
	return response.Header, nil
}

func (c *client) newRequest(ctx context.Context, call call) (*http.Request, error) {
	var payload bytes.Buffer
	if call.body != nil {
		if err := json.NewEncoder(&payload).Encode(call.body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(call.method, http.MethodGet), call.url, &payload)
	if err != nil {
		return nil, err
	}
	if call.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("User-Agent", "claude-council/"+plugin.Version())
	request.Header.Set("Accept", "application/json")
	switch {
	case c.token.header != "":
		request.Header.Set(c.token.header, c.token.value)
	case c.token.value != "":
		request.Header.Set("Authorization", "Bearer "+c.token.value)
	}
	return request, nil
}

var nextLink = text.Pattern(`<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b`)

// listPages reads every page of a REST list. It takes only the query from a Link header,
// whose host may be a stranger's, or one that only the forge's proxy can reach.
func listPages[T any](ctx context.Context, c *client, call call) (all []T, err error) {
	address, query := call.url, "per_page=100"
	for call.listing = new(listing); ; {
		var page []T
		call.url = address + "?" + query
		header, err := c.do(ctx, call, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		next := nextLink().FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if next == nil {
			return all, nil
		}
		query = next[1]
	}
}
