package forge

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
)

// site is a forge that the user has named: by a variable, by signing in, or by running in its CI.
// A URL or a remote only chooses among sites, so it can never decide where a token goes.
type site struct {
	kind Kind
	// origin is where its pages start. GitLab may be under a path.
	origin       string
	api, graphql string
	// variables may hold its token, and are tried in order.
	variables []string
	// login is nil unless gh or glab is signed in there.
	login *login
	// ci is set for the forge whose CI has started us.
	ci bool
}

const (
	githubCom = "https://github.com"
	gitlabCom = "https://gitlab.com"
)

var (
	githubVariables     = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	enterpriseVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	gitlabVariables     = []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN"}
)

// address spells a host or a URL from the user's settings as a URL without credentials or a last slash, or returns "".
func address(setting string) string {
	if !strings.Contains(setting, "://") {
		setting = "https://" + setting
	}
	u, err := url.Parse(setting)
	if err != nil || u.Host == "" {
		return ""
	}
	return originOf(u) + strings.TrimRight(u.EscapedPath(), "/")
}

// hostOf returns the host of an address, with its port.
func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// isCloud reports whether GitHub itself runs the site.
func isCloud(origin string) bool { return origin == githubCom || strings.HasSuffix(origin, ".ghe.com") }

func knownSites(env config.Env) []site { return append(githubSites(env), gitlabSites(env)...) }

func githubSites(env config.Env) (sites []site) {
	named, ci, ciAPI := address(env.Get("GH_HOST")), address(env.Get("GITHUB_SERVER_URL")), address(env.Get("GITHUB_API_URL"))
	if ci == "" && ciAPI != "" {
		// Any API but an Enterprise server's, or a tenant's, is github.com's or stands in for it.
		ci = githubCom
		if server, ok := strings.CutSuffix(ciAPI, "/api/v3"); ok {
			ci = server
		} else if isCloud(ciAPI) {
			ci = strings.Replace(ciAPI, "://api.", "://", 1)
		}
	}
	logins := githubLogins(env)
	for _, origin := range slices.Concat([]string{ci, named, githubCom}, origins(logins)) {
		if origin == "" {
			continue
		}
		s := site{kind: GitHub, origin: origin, api: origin + "/api/v3", login: logins[origin], ci: origin == ci}
		if isCloud(origin) {
			s.api = strings.Replace(origin, "://", "://api.", 1)
		} else if origin == cmp.Or(named, ci) {
			s.variables = enterpriseVariables
		}
		// A workflow's token is for the server that runs the workflow, whichever that is.
		if s.ci || ci == "" && (origin == named && isCloud(named) || origin == githubCom && (named == githubCom || !isCloud(named))) {
			s.variables = slices.Concat(s.variables, githubVariables)
		}
		if s.ci {
			s.api, s.graphql = cmp.Or(ciAPI, s.api), address(env.Get("GITHUB_GRAPHQL_URL"))
		}
		if hostOf(s.graphql) != hostOf(s.api) {
			s.graphql = strings.TrimSuffix(s.api, "/v3") + "/graphql"
		}
		sites = append(sites, s)
	}
	return sites
}

func gitlabSites(env config.Env) (sites []site) {
	host, _ := env.First("GITLAB_HOST", "GITLAB_URI", "GL_HOST")
	ciAPI := address(env.Get("CI_API_V4_URL"))
	named, ci := address(host), cmp.Or(address(env.Get("CI_SERVER_URL")), strings.TrimSuffix(ciAPI, "/api/v4"))
	if hostOf(named) == hostOf(ci) {
		named = ci
	}
	logins, usual := gitlabLogins(env)
	for _, origin := range slices.Concat([]string{ci, named, usual, gitlabCom}, origins(logins)) {
		if origin == "" {
			continue
		}
		s := site{kind: GitLab, origin: origin, api: origin + "/api/v4", login: logins[origin], ci: origin == ci}
		if s.login != nil {
			s.api = cmp.Or(s.login.api, s.api)
		}
		if origin == cmp.Or(named, ci, usual, gitlabCom) {
			s.variables = gitlabVariables
		}
		if s.ci {
			s.api, s.variables = cmp.Or(ciAPI, s.api), slices.Concat(s.variables, []string{"CI_JOB_TOKEN"})
		}
		sites = append(sites, s)
	}
	return sites
}

// hasOwnAPI reports whether the API is on the host of the site's pages, or on its subdomain "api".
func (s site) hasOwnAPI() bool {
	return hostOf(s.api) == hostOf(s.origin) || hostOf(s.api) == "api."+hostOf(s.origin)
}

// loginHelp says how to give the site a token.
func (s site) loginHelp() string {
	host := hostOf(s.origin)
	tool, variables := "gh", "GH_HOST="+host+" and GH_ENTERPRISE_TOKEN"
	switch {
	case s.kind == GitLab:
		tool, variables = "glab", "GITLAB_HOST="+host+" and GITLAB_TOKEN"
	case isCloud(s.origin):
		variables = "GH_HOST=" + host + " and GH_TOKEN"
	}
	if len(s.variables) > 0 && s.variables[0] != "CI_JOB_TOKEN" {
		variables = s.variables[0]
	}
	if s.ci && s.kind == GitHub {
		variables = "GITHUB_TOKEN"
	}
	return "set " + variables + ", or run `" + tool + " auth login --hostname " + host + "`"
}
