package api

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"claude-council/helper/internal/provider"
)

var errWrongFormat = errors.New("the server did not answer in the API's format")

func wrongFormat(body []byte) error {
	return fmt.Errorf("%w, but with %s", errWrongFormat, shortLine(pageText(body)))
}

// explain turns an error of a request into a failure with a kind, the server's own words and a next step.
func (c *Client) explain(err error, model string) *provider.Error {
	var failure *provider.Error
	if p, ok := errors.AsType[*serverError](err); ok {
		failure = c.explainServerError(p, model)
	} else if b, ok := errors.AsType[*connectionError](err); ok {
		failure = c.explainConnectionError(b)
	} else if errors.Is(err, errWrongFormat) {
		failure = &provider.Error{Kind: provider.Unreadable, Message: err.Error(), Help: c.helpCheckAddress()}
	} else {
		return provider.AsError(err)
	}
	failure.Cause = err
	return failure
}

func (c *Client) explainServerError(p *serverError, model string) *provider.Error {
	failure := &provider.Error{Kind: p.kind(model), Message: shortLine(p.message), RetryAfter: p.retryAfter}
	if p.status != 0 {
		failure.Message = fmt.Sprintf("%s (HTTP %d)", cmp.Or(failure.Message, http.StatusText(p.status)), p.status)
	}
	if failure.Kind == provider.TooLarge {
		failure.Window, failure.PromptTokens, failure.ImageTooLarge = p.window, p.promptTokens, p.imageTooLarge()
	}
	failure.Help = c.nextStep(failure.Kind, p, model)
	failure.Transient = (failure.Kind == provider.RateLimit || failure.Kind == provider.Server) && !p.noRetry && !p.exceedsFixedLimit()
	return failure
}

// exceedsFixedLimit reports whether this one request exceeds a limit per minute or the machine's memory, so that waiting cannot help.
func (p *serverError) exceedsFixedLimit() bool {
	return p.status == http.StatusRequestEntityTooLarge || p.mentions("request too large", "more system memory")
}

func (c *Client) nextStep(kind provider.Kind, p *serverError, model string) string {
	switch {
	case kind == provider.Auth && c.Key == "":
		return "set " + c.KeyVar
	case kind == provider.Auth && c.KeyProblem.Message != "":
		return c.KeyProblem.Message + "; put a valid key in it"
	case kind == provider.Auth && p.status == http.StatusForbidden:
		return "check what the key in " + c.KeyVar + " is permitted to do"
	case kind == provider.Auth:
		return "put a valid key in " + c.KeyVar
	case kind == provider.Quota:
		return c.helpAddCredit()
	case p.noQuotaForModel():
		return "the plan behind " + c.KeyVar + " has no quota for this model; " + c.helpSetModel("one that it includes") + ", or turn on billing"
	case kind == provider.Model && c.isOllama():
		return "run `ollama pull " + model + "`, or " + c.helpSetModel("an installed model")
	case kind == provider.Model:
		return c.helpSetModel("a model that this account can use") + "; `council models` lists the models"
	case kind == provider.TooLarge && p.imageTooLarge():
		return helpSmallerImage
	case kind == provider.TooLarge && p.mentions("per minute"):
		return "attach less material, or raise the rate limit of the account behind " + c.KeyVar
	case kind == provider.TooLarge:
		return c.helpAttachLess()
	case kind == provider.Refused:
		return helpReword
	case p.exceedsFixedLimit():
		return "attach less material, or lower " + c.Prefix + "_MAX_TOKENS"
	case kind == provider.RateLimit:
		return "wait and ask again, or raise COUNCIL_MAX_RETRIES"
	case kind == provider.Server:
		return "ask again later; the fault is the server's"
	case p.isWrongPath():
		return c.helpCheckAddress()
	case p.isNetworkBlocked():
		return "connect from a network that " + c.base.Host + " allows, such as your VPN, or have this machine's address allowed"
	case p.isRegionBlocked():
		return "leave " + c.Name + " out with --providers; it does not serve this region"
	case p.status == http.StatusBadRequest || p.status == http.StatusUnprocessableEntity || p.status == 0:
		return "check " + c.Prefix + "_MODEL and the other " + c.Prefix + "_ settings against this message"
	}
	return c.helpCheckAddress()
}

func (c *Client) explainConnectionError(b *connectionError) *provider.Error {
	switch {
	case !b.connected:
		return c.explainNoConnection(b)
	case errors.Is(b, errStreamTooLong):
		return &provider.Error{
			Kind: provider.Unreadable, Help: c.helpAskAgain(),
			Message: fmt.Sprintf("%s sent more than an answer can take: %d MB or %d values in one event, or %d MB in all",
				c.base.Host, maxEventBytes>>20, maxEventValues, provider.MaxStreamBytes>>20),
		}
	case errors.Is(b, errSilent):
		return &provider.Error{
			Kind:    provider.Stall,
			Message: fmt.Sprintf("%s sent nothing for %s", c.base.Host, c.Silence),
			Help:    "raise COUNCIL_STALL_SECS if the model needs longer to think",
		}
	}
	return &provider.Error{
		Kind: provider.Network, Transient: true,
		Message: fmt.Sprintf("the answer from %s broke off: %s", c.base.Host, shortLine(b.Error())),
		Help:    "ask again",
	}
}

func (c *Client) explainNoConnection(b *connectionError) *provider.Error {
	failure := &provider.Error{Kind: provider.Network, Message: fmt.Sprintf("cannot connect to %s: %s", c.base.Host, shortLine(b.Error()))}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](b)
	switch {
	case untrusted:
		failure.Help = c.Network.trustHelp()
	case c.Sandboxed:
		failure.Message += "; the host's sandbox may be blocking the network"
		failure.Help = "run the command outside the sandbox, or allow it to reach " + c.base.Hostname()
	case c.isOllama():
		failure.Help = "start it with `ollama serve`, or correct OLLAMA_HOST"
	case c.Custom:
		failure.Help, failure.Transient = "check that the server is running, and that "+c.Prefix+"_BASE_URL is its address", isTransient(b)
	default:
		failure.Help, failure.Transient = "check your network connection, and HTTPS_PROXY if you need a proxy", isTransient(b)
	}
	return failure
}

// isTransient is false for an unknown name, and for a timeout, which would only be waited out again.
func isTransient(err error) bool {
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return false
	}
	timeout, ok := errors.AsType[net.Error](err)
	return !ok || !timeout.Timeout()
}

const (
	helpReword       = "reword the question, or ask another model"
	helpSmallerImage = "scale the image down, or crop it"
)

// helpSetModel says how to change to a model of some kind, in the place where this one was chosen.
func (c *Client) helpSetModel(kind string) string {
	if c.ModelInSeat {
		return "write -m " + c.Name + ":MODEL with " + kind
	}
	return "set " + c.Prefix + "_MODEL to " + kind
}

func (c *Client) helpAnotherModel() string {
	if c.ModelInSeat {
		return "choose another model with -m " + c.Name + ":MODEL"
	}
	return "choose another model with " + c.Prefix + "_MODEL"
}

func (c *Client) helpAskAgain() string {
	return "ask again, or " + c.helpAnotherModel()
}

func (c *Client) helpAddCredit() string {
	return "add credit or raise the limit of the account behind " + c.KeyVar
}

func (c *Client) helpAttachLess() string {
	return "attach less material, or " + c.helpSetModel("a model with a larger context window")
}

func (c *Client) helpCheckAddress() string {
	if c.Custom {
		return "check that " + c.Prefix + "_BASE_URL is the API's root; for most servers it ends in /v1"
	}
	return "check whether a proxy or a login page stands between you and " + c.base.Host
}
