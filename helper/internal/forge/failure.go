package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// failure is an attempt that went wrong.
type failure struct {
	// status is 0 if there was no answer. For a GraphQL error, it is what REST would have given.
	status  int
	message string
	// passing is set if another attempt may succeed. Such a write may have landed.
	passing bool
	// limited is set for a rate limit, and wait if the forge said how long it lasts.
	limited bool
	wait    time.Duration
	// untrusted is set for a certificate that could not be verified.
	untrusted bool
}

func (f *failure) Error() string {
	if f.status < http.StatusMultipleChoices {
		return f.message
	}
	status := strconv.Itoa(f.status) + " " // GitLab's messages start with it too
	return strings.TrimSpace("HTTP " + status + strings.TrimPrefix(f.message, status))
}

func (f *failure) Is(target error) bool {
	return target == ErrDenied && !f.limited && (f.status == http.StatusUnauthorized || f.status == http.StatusForbidden)
}

// hasStatus reports whether err is the forge's answer with that status.
func hasStatus(err error, status int) bool {
	failed, ok := errors.AsType[*failure](err)
	return ok && failed.status == status && !failed.limited
}

var (
	rateLimit     = text.Pattern(`(?i)rate limit|abuse detection|submitted too quickly`)
	queryStatuses = map[string]int{
		"FORBIDDEN": http.StatusForbidden, "INSUFFICIENT_SCOPES": http.StatusForbidden, "NOT_FOUND": http.StatusNotFound,
		"RATE_LIMITED": http.StatusTooManyRequests, "RATE_LIMIT": http.StatusTooManyRequests,
	}
)

// readFailure returns what is wrong with an answer, or nil.
func readFailure(response *http.Response, data []byte, query bool, now time.Time) *failure {
	f := &failure{status: response.StatusCode}
	ok := f.status < http.StatusMultipleChoices
	if ok && !query {
		return nil
	}
	var body struct {
		Message, Error json.RawMessage
		Description    json.RawMessage `json:"error_description"`
		Errors         []json.RawMessage
	}
	_ = sizelimit.UnmarshalJSON(data, &body) // a proxy's page tells no more than its status
	if ok && len(body.Errors) == 0 {
		return nil
	}
	reasons := slice.Map(append([]json.RawMessage{body.Message, body.Error, body.Description}, body.Errors...), reason)
	f.message = strings.Join(slice.Unique(slice.NonEmpty(reasons...)), ": ")
	if ok {
		var first struct{ Type string }
		_ = json.Unmarshal(body.Errors[0], &first)
		f.status = cmp.Or(queryStatuses[first.Type], f.status)
		f.passing = strings.Contains(f.message, "Something went wrong") // GraphQL's 500
	}
	f.passing = f.passing || f.status >= http.StatusInternalServerError

	header := response.Header
	after, spent := header.Get("Retry-After"), header.Get("X-Ratelimit-Remaining") == "0"
	f.limited = !f.passing && (f.status == http.StatusTooManyRequests || rateLimit().MatchString(f.message) ||
		f.status == http.StatusForbidden && (after != "" || spent))
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		f.wait = max(time.Duration(seconds)*time.Second, time.Second)
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && spent {
		if date, err := http.ParseTime(header.Get("Date")); err == nil {
			now = date // our clock may differ from the forge's
		}
		f.wait = max(time.Unix(reset, 0).Sub(now), time.Second)
	}
	return f
}

// reason puts one part of an error into words. It may be a string, an object with a message, or anything else.
func reason(part json.RawMessage) string {
	var words string
	var detail struct{ Message string }
	if json.Unmarshal(part, &words) == nil {
		return words
	}
	_ = json.Unmarshal(part, &detail)
	return cmp.Or(detail.Message, string(part))
}

// explain makes a failure into an error for the user.
func (c *client) explain(call call, f *failure) error {
	f.message = text.Line(f.message)
	if c.token.value != "" {
		f.message = strings.ReplaceAll(f.message, c.token.value, "[token]")
	}
	f.message = text.Clip(f.message, 400)
	err := fault.New(fault.Forge, "could not %s at %s: %w", call.action, c.URL(), f)
	switch denied, missing := f.Is(ErrDenied), f.status == http.StatusNotFound; {
	case f.limited && f.wait > maxWait:
		return err.Hint("%s's rate limit ends in %s; try again then", c.Kind, text.Count(int(f.wait.Round(time.Minute).Minutes()), "minute"))
	case f.limited:
		return err.Hint("this is %s's rate limit; try again in a few minutes", c.Kind)
	case missing && c.token.value == "":
		return err.Hint("check the number; if the repository is private, %s", c.login)
	case denied && c.token.value == "":
		return err.Hint("there is no token for this host; %s", c.login)
	case (denied || missing) && c.token.header == jobTokenHeader:
		return err.Hint("CI_JOB_TOKEN can read only the merge request itself; set GITLAB_TOKEN to an access token with the api scope and the Developer role")
	case f.status == http.StatusUnauthorized:
		return err.Hint("the token from %s is wrong or has expired; %s", c.token.source, c.login)
	case denied:
		return err.Hint("the token from %s needs %s", c.token.source, call.needs)
	case missing:
		return err.Hint("check that it exists, and that the token from %s has %s in %s", c.token.source, call.needs, c.Repo)
	case f.untrusted:
		return err.Hint("if you trust this server, add its certificate to the system's store, or set NODE_EXTRA_CA_CERTS to its PEM file")
	case f.status/100 == 3:
		return err.Hint("a token follows no redirect to another host; if the repository has moved, use its new address")
	case f.passing:
		return err.Hint("check that %s can be reached, and try again", c.Origin)
	case strings.Contains(f.message, pendingReview):
		return err.Hint("submit or discard the review that you have begun there, and try again")
	default:
		return err
	}
}
