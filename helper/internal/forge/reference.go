package forge

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/text"
)

var (
	bareNumber = text.Pattern(`^[#!]?([1-9]\d{0,8})$`)
	githubPage = text.Pattern(`^/([^/]+/[^/]+)/pull/([1-9]\d{0,8})(?:$|[/.])`)
	gitlabPage = text.Pattern(`^/(.+?/.+?)(?:/-)?/merge_requests/([1-9]\d{0,8})(?:$|[/.])`)
	repoPath   = text.Pattern(`^(?:\.*[\w-][\w.-]*/)+\.*[\w-][\w.-]*$`)
)

// parseReference returns as much of a target as a word tells: 42, #42, !42, or the URL of one of its pages.
func parseReference(word string) (target Target, ok bool) {
	if match := bareNumber().FindStringSubmatch(word); match != nil {
		target.Number, _ = strconv.Atoi(match[1])
		return target, true
	}
	page, err := url.Parse(word)
	if err != nil || page.Host == "" || page.Scheme != "https" && page.Scheme != "http" {
		return Target{}, false
	}
	kind, match := GitLab, gitlabPage().FindStringSubmatch(page.Path)
	if match == nil {
		kind, match = GitHub, githubPage().FindStringSubmatch(page.Path)
	}
	if match == nil || !repoPath().MatchString(match[1]) {
		return Target{}, false
	}
	number, _ := strconv.Atoi(match[2])
	return Target{Kind: kind, Origin: originOf(page), Repo: match[1], Number: number}, true
}

// originOf spells a URL's scheme and host in one way, so that origins can be compared.
func originOf(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"https": ":443", "http": ":80"}[u.Scheme])
	if host == "www.github.com" || host == "www.gitlab.com" {
		host = strings.TrimPrefix(host, "www.")
	}
	return u.Scheme + "://" + host
}

// URL is the address of the request's page.
func (t Target) URL() string {
	if t.Kind == GitLab {
		return t.Origin + "/" + t.Repo + "/-/merge_requests/" + strconv.Itoa(t.Number)
	}
	return t.Origin + "/" + t.Repo + "/pull/" + strconv.Itoa(t.Number)
}

// CloneURL is where git can fetch from, if the checkout has no remote for the repository.
func (t Target) CloneURL() string { return t.Origin + "/" + t.Repo + ".git" }

// numberInCI returns the number of the request that a pipeline or a workflow runs for, or "".
func numberInCI(env config.Env) string {
	var event struct {
		Pull  struct{ Number json.Number } `json:"pull_request"`
		Issue struct {
			Number json.Number
			Pull   *struct{} `json:"pull_request"`
		}
	}
	data, _ := sizelimit.ReadFile(env.Get("GITHUB_EVENT_PATH"), 32<<20) // there is none outside a workflow
	if json.Unmarshal(data, &event) == nil && event.Issue.Pull != nil {
		return event.Issue.Number.String()
	}
	return cmp.Or(event.Pull.Number.String(), env.Get("CI_MERGE_REQUEST_IID"))
}
