package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	plugin "claude-council"
	"claude-council/helper/internal/provider"
)

const (
	connectLimit  = 5 * time.Second
	maxErrorBytes = 64 << 10
)

// httpClients holds a client for each Network, so that calls share connections.
var httpClients sync.Map

// httpClient returns the shared client for the endpoint's network. It follows no redirect,
// which would take the key and the material somewhere that the user did not name.
func (c *Client) httpClient() *http.Client {
	network := c.Network
	if c.base.Scheme == "http" && network.Proxy.HTTPProxy == "" {
		network.Authorities = "" // reading certificates takes time
	}
	client, _ := httpClients.LoadOrStore(network, sync.OnceValue(network.newClient))
	return client.(func() *http.Client)()
}

func (n Network) newClient() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport:     n.Transport(),
	}
}

// Transport makes connections through the network.
func (n Network) Transport() *http.Transport {
	return &http.Transport{
		Proxy:               n.proxy(),
		TLSClientConfig:     n.tlsConfig(),
		DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: 2 * connectLimit,
		IdleConnTimeout:     time.Minute,
		ForceAttemptHTTP2:   true,
	}
}

var errSilent = errors.New("the server went silent")

// connectionError is a connection that could not be made, or did not last.
type connectionError struct {
	cause     error
	connected bool
}

func (b *connectionError) Error() string { return b.cause.Error() }
func (b *connectionError) Unwrap() error { return b.cause }

// open posts body to path, or gets path if body is nil. It fails with a *serverError if the server said no.
func (c *Client) open(ctx context.Context, path string, body object) (*stream, error) {
	s := newStream(ctx, c.Silence)
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request, err := c.newRequest(httptrace.WithClientTrace(s.ctx, trace), path, body)
	if err != nil {
		s.close()
		return nil, err
	}
	response, err := c.httpClient().Do(request) //nolint:bodyclose // the stream closes it
	if err != nil {
		defer s.close()
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			// The URL that it quotes could hold a credential.
			err = wrapped.Err
		}
		return nil, s.connectionError(err, connected.Load())
	}
	s.response = response
	s.watchdog.Reset(s.silence)
	if response.StatusCode >= http.StatusMultipleChoices {
		defer s.close()
		data, _ := io.ReadAll(io.LimitReader(s, maxErrorBytes))
		return nil, errorFromResponse(response, data)
	}
	return s, nil
}

func (c *Client) newRequest(ctx context.Context, path string, body object) (*http.Request, error) {
	if c.KeyProblem.Unusable {
		return nil, &provider.Error{Kind: provider.Auth, Message: c.KeyProblem.Message + ", so it was not sent", Help: "set " + c.KeyVar + " to the whole key, and nothing else"}
	}
	method, payload := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		encoder := json.NewEncoder(payload)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.address(path), payload)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("User-Agent", "claude-council/"+plugin.Version())
	c.authorize(request.Header)
	return request, nil
}

// address is the URL for a path. It keeps the base URL's query, such as Azure's api-version, and accepts a base that already ends in path.
func (c *Client) address(path string) string {
	u := *c.base
	path, query, _ := strings.Cut(path, "?")
	u.Path, u.RawPath = strings.TrimSuffix(u.Path, path)+path, ""
	u.RawQuery = strings.Trim(u.RawQuery+"&"+query, "&")
	return u.String()
}

// fetchJSON decodes the answer to a request that is not a model call.
func (c *Client) fetchJSON(ctx context.Context, path string, body object, into any) error {
	s, err := c.open(ctx, path, body)
	if err != nil {
		return err
	}
	defer s.close()
	data, err := io.ReadAll(io.LimitReader(s, maxEventBytes))
	if err != nil {
		return s.connectionError(err, true)
	}
	if c.isOllama() && tooManyValues(data) || decode(data, into) != nil {
		return wrongFormat(data)
	}
	return nil
}
