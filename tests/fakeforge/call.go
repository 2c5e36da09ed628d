package fakeforge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Request is one that the forge has received.
type Request struct {
	// Path includes the query.
	Method, Path, Token, Body string
	// Write holds for a request that would change something, and Git for one of git's.
	Write, Git bool
	// Status is that of the answer, and 0 until there is one.
	Status int
}

// Fault is a failure to answer a request with. The zero Fault lets the request through.
type Fault struct {
	Status int
	// Landed has the request take effect all the same.
	Landed bool
	// RetryAfter, in seconds, makes it a rate limit. To come back sooner is a violation.
	RetryAfter int
	// Hourly makes that GitHub's primary limit, which gives the time only in X-RateLimit-Reset, and in GraphQL has status 200.
	Hourly bool
}

type object = map[string]any

// call is a request to the API, while it is answered.
type call struct {
	*http.Request
	grant
	forge       *Forge
	token, host string
	write       bool
	// body is the JSON object that was sent, and nil if something else was.
	body object
	raw  []byte
}

// answer has a body that is sent as JSON, unless it is a string.
type answer struct {
	status int
	body   any
	header map[string]string
}

func ok(body any) answer      { return answer{status: http.StatusOK, body: body} }
func created(body any) answer { return answer{status: http.StatusCreated, body: body} }

func failure(status int, message string) answer {
	return answer{status: status, body: object{"message": message}}
}

func (f *Forge) notFound() answer {
	return failure(http.StatusNotFound, pick(f.Kind, "Not Found", "404 Not found"))
}

func (c *call) violate(why string) {
	c.forge.violations = append(c.forge.violations, c.Method+" "+c.URL.RequestURI()+": "+why)
}

func (f *Forge) route(pattern string, handle func(*call) answer) {
	f.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		raw, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		c := &call{Request: r, forge: f, token: tokenOf(r), host: "http://" + r.Host, raw: raw}
		if r.TLS != nil {
			c.host = "https://" + r.Host
		}
		_ = json.Unmarshal(raw, &c.body) // each forge has its own answer to a body that is no object
		c.grant, c.write = grants[c.token], r.Method != http.MethodGet
		if query, isGraphQL := c.body["query"].(string); isGraphQL {
			c.write = strings.HasPrefix(strings.TrimSpace(query), "mutation")
		}
		request := Request{Method: r.Method, Path: r.URL.RequestURI(), Token: c.token, Body: string(raw), Write: c.write}
		serial, intercept := f.record(request)
		var fault Fault
		if intercept != nil {
			fault = intercept(request)
		}
		defer f.lock()()
		a := f.answer(c, fault, handle)
		f.requests[serial].Status = a.status
		a.send(w)
	})
}

func (f *Forge) record(request Request) (serial int, intercept func(Request) Fault) {
	defer f.lock()()
	f.requests = append(f.requests, request)
	return len(f.requests) - 1, f.intercept
}

func (f *Forge) answer(c *call, fault Fault, handle func(*call) answer) answer {
	now := time.Now()
	f.writes = slices.DeleteFunc(f.writes, func(at time.Time) bool { return now.Sub(at) >= f.settings.Window })
	switch {
	case fault.Hourly:
		return c.hourlyLimit(now.Add(time.Duration(fault.RetryAfter) * time.Second).Truncate(time.Second).Add(time.Second))
	case fault.RetryAfter > 0:
		return f.rateLimit(fault.Status, time.Duration(fault.RetryAfter)*time.Second)
	case fault.Status != 0:
		if fault.Landed {
			f.answer(c, Fault{}, handle)
		}
		return answer{status: fault.Status, body: "<html><h1>" + http.StatusText(fault.Status) + "</h1></html>"}
	case now.Before(f.retryAt):
		c.violate("it came before the end of a rate limit")
		return f.rateLimit(0, f.retryAt.Sub(now))
	case c.token != "" && c.user == "", c.write && c.token == "":
		return failure(http.StatusUnauthorized, pick(f.Kind, "Bad credentials", "401 Unauthorized"))
	case c.write && len(f.writes) >= f.settings.WriteLimit:
		return f.rateLimit(0, f.settings.Window-now.Sub(f.writes[0]))
	case c.write:
		f.writes = append(f.writes, now)
	}
	return handle(c)
}

func (f *Forge) rateLimit(status int, wait time.Duration) answer {
	f.retryAt = time.Now().Add(wait)
	return answer{
		status: cmp.Or(status, pick(f.Kind, http.StatusForbidden, http.StatusTooManyRequests)),
		body:   pick[any](f.Kind, object{"message": "You have exceeded a secondary rate limit and have been temporarily blocked from content creation."}, "Retry later\n"),
		header: map[string]string{"Retry-After": fmt.Sprint(math.Ceil(wait.Seconds()))},
	}
}

func (c *call) hourlyLimit(reset time.Time) answer {
	const message = "API rate limit exceeded"
	a := failure(http.StatusForbidden, message)
	if c.body["query"] != nil {
		a = ok(object{"errors": []object{{"type": "RATE_LIMITED", "message": message}}})
	}
	c.forge.retryAt, a.header = reset, map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(reset.Unix())}
	return a
}

func (a answer) send(w http.ResponseWriter) {
	for name, value := range a.header {
		w.Header().Set(name, value)
	}
	var body bytes.Buffer
	if text, plain := a.body.(string); plain {
		body.WriteString(text)
	} else if a.body != nil {
		w.Header().Set("Content-Type", "application/json")
		check(json.NewEncoder(&body).Encode(a.body))
	}
	w.WriteHeader(a.status)
	_, _ = body.WriteTo(w) // the client may have been killed
}

// page answers with the page of items that the query asks for.
func (c *call) page(items []object) answer {
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size = min(cmp.Or(max(size, 0), pick(c.forge.Kind, 30, 20)), c.forge.settings.PageSize)
	number = max(number, 1)
	a := ok(append([]object{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...))
	if number*size < len(items) {
		query.Set("page", fmt.Sprint(number+1))
		a.header = map[string]string{"Link": fmt.Sprintf(`<%s%s?%s>; rel="next"`, c.host, c.URL.EscapedPath(), query.Encode())}
		if c.forge.Kind == GitLab {
			a.header["X-Next-Page"] = query.Get("page")
		}
	}
	return a
}

// id is the number that the path has in the place of a wildcard.
func (c *call) id(wildcard string) int {
	id, _ := strconv.Atoi(c.PathValue(wildcard))
	return id
}

func text(o object, key string) string {
	s, _ := o[key].(string)
	return s
}

func integer(o object, key string) int {
	n, _ := strconv.Atoi(fmt.Sprint(o[key]))
	if f, isFloat := o[key].(float64); isFloat {
		return int(f)
	}
	return n
}

// orNull is nil for a zero value.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

func each[T any](items []T, convert func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = convert(item)
	}
	return objects
}
