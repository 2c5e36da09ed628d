package agentcli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// reportedError is an error as a program reported it.
type reportedError struct {
	// status is an HTTP status, or zero. kind is set where the event itself shows it.
	status  int
	kind    provider.Kind
	message string
}

// pattern is text.Pattern, ignoring case.
func pattern(expression string) func() *regexp.Regexp {
	return text.Pattern("(?i)" + expression)
}

var (
	// A number counts as a status only where the text calls it one: ids and token counts hold "429" too.
	statedStatus = pattern(`(?:status(?:[ _]?code)?|\bhttp(?:/[\d.]+)?|error(?: code)?|provider\.\w+|"code")["':= (]+([45]\d\d)\b` +
		`|(?:unauthorized|rejected) \(([45]\d\d)\)|\b([45]\d\d) (?:too many|unauthorized|forbidden|bad request|bad gateway|service unavailable|internal server)`)
	goneThread = pattern(`no rollout found|no conversation found|no session, task, or name matched|invalid session identifier` +
		`|\b(?:thread|session|conversation|rollout)\b[^\n]{0,60}\b(?:not found|expired)`)
	unknownArgument = pattern(`unknown (?:option|argument|feature|configuration)|unexpected argument|unrecognized`)
	errorLine       = pattern(`^\W*(?:error|fatal)\b`)
)

// wordings classify a failure by its message. The first match wins.
var wordings = []struct {
	kind    provider.Kind
	pattern func() *regexp.Regexp
}{
	{provider.Quota, pattern(`usage limit|hit your \w* ?limit|insufficient[_ ](?:quota|balance|credit)|quota (?:exceeded|exhausted)|` +
		`(?:exceeded|exhausted) your [\w ]{0,20}(?:quota|capacity)|credit balance|out of credits|no quota`)},
	{provider.TooLarge, pattern(`context window|context[_ ]length|prompt budget|prompt is too long|input_too_large|exceeds the maximum`)},
	{provider.Auth, pattern(`not (?:logged|signed) in|not authenticated|no authentication|auth method|no model configured|unauthori[sz]ed|` +
		`(?:invalid|incorrect)[_ ]api[_ ]key|api key not valid|(?:please|must|need to) (?:log|sign) ?in|log ?in (?:is )?required|` +
		`authentication[_ ](?:failed|error|required)|token[^\n]{0,30}(?:expired|refresh)|refresh[^\n]{0,30}token`)},
	{provider.Model, pattern(`\bmodel\b[^\n]{0,80}(?:not found|not exist|not supported|not available)|model_not_found|(?:unknown|invalid|unsupported) model`)},
	{provider.RateLimit, pattern(`rate[-_ ]?limit|too many requests|throttl`)},
	{provider.Network, pattern(`waiting for network|connection (?:failed|refused|error)|error sending request|fetch failed|(?:unable to|could not) connect|` +
		`ENOTFOUND|ECONNREFUSED|EAI_AGAIN|ENETUNREACH|network is unreachable|dns error|name resolution|no such host|could not resolve|failed to lookup`)},
	{provider.Server, pattern(`overloaded|high demand|at capacity|server[_ ]error|service unavailable|stream (?:disconnected|ended)|missing finish_reason`)},
}

// statusCode is the HTTP status that the event gave, or else one that the message states, or zero.
func (c reportedError) statusCode() int {
	if match := statedStatus().FindStringSubmatch(c.message); c.status == 0 && match != nil {
		c.status, _ = strconv.Atoi(cmp.Or(match[1:]...))
	}
	return c.status
}

// classify trusts a status first, then the error's type, then its wording.
func (c reportedError) classify() provider.Kind {
	worded := provider.Other
	for _, w := range wordings {
		if w.pattern().MatchString(c.message) {
			worded = w.kind
			break
		}
	}
	switch status := c.statusCode(); {
	case c.kind != "":
		return c.kind
	case status == 401:
		return provider.Auth
	case status == 402, status == 429 && worded == provider.Quota:
		return provider.Quota
	case status == 429:
		return provider.RateLimit
	case status == 413:
		return provider.TooLarge
	case status >= 500:
		return provider.Server
	case status == 404 && strings.Contains(strings.ToLower(c.message), "model"):
		return provider.Model
	case status >= 400 || strings.Contains(c.message, "invalid_request_error"):
		// The request itself was rejected, so a retry cannot help, whatever its text mentions.
		if worded == provider.RateLimit || worded == provider.Server || worded == provider.Network {
			return provider.Other
		}
	}
	return worded
}

// errorLineOf picks the line of stderr that says what went wrong, from among notices and stack traces.
func errorLineOf(stderr string) string {
	var known, marked, last string
	for line := range strings.Lines(text.Printable(stderr)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "at ") {
			continue
		}
		last = line
		isMarked := errorLine().MatchString(line)
		if isMarked {
			marked = line
		}
		if (reportedError{message: line}).classify() != provider.Other && (isMarked || !errorLine().MatchString(known)) {
			known = line
		}
	}
	return cmp.Or(known, marked, last)
}

// maxMessageBytes keeps a server's whole error page out of the report.
const maxMessageBytes = 1000

func oneLine(message string) string {
	return text.Clip(strings.Join(strings.Fields(text.Line(message)), " "), maxMessageBytes)
}

// nextStep gives the next step after a failure of the program that a provider runs.
func nextStep(env config.Env, name string, kind provider.Kind) string {
	if kind == provider.Network && env.Sandboxed() {
		return "Codex's sandbox blocks the network; ask the user to approve this one command outside it"
	}
	steps := map[provider.Kind]string{
		provider.Quota:     "wait for the limit to reset, or seat another provider",
		provider.RateLimit: "wait a little, or run fewer at once with COUNCIL_MAX_PARALLEL",
		provider.Server:    "try again later",
		provider.TooLarge:  "attach less, or seat a model with a larger context",
		provider.Model:     fmt.Sprintf("set %s_MODEL, or write the seat as %s:MODEL", env.HintPrefix(name), name),
		provider.Stall:     "ask again, or raise COUNCIL_STALL_SECS",
		provider.Network:   "check the network and any proxy",
		provider.Empty:     "ask again, or seat another provider",
		provider.Refused:   "ask again, or seat another provider",
	}
	return cmp.Or(steps[kind], "`council status --live` checks it")
}

func stallError(env config.Env, name string, p process) *provider.Error {
	return &provider.Error{
		Kind: provider.Stall, Cause: errSilent, Help: nextStep(env, name, provider.Stall),
		Message: fmt.Sprintf("%s printed nothing for %s, and was stopped", name, p.silence),
	}
}

// refusedOption finds which optional setting a CLI has named as unknown.
func refusedOption(message string, offered []string) (name string, ok bool) {
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(" \t`'\":,", r) })
	name, ok = slice.Find(offered, func(name string) bool { return slices.Contains(words, name) })
	return name, ok && unknownArgument().MatchString(message)
}
