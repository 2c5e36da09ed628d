package forge

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/provider/api"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Find returns the pull request that a number or a URL means, and its forge. It sends nothing.
// An empty reference means the request for which CI has started us. notify, which may be nil, is told of each wait for a rate limit.
func Find(ctx context.Context, cfg *config.Config, reference string, notify func(string)) (Forge, Target, error) {
	target, ok := parseReference(cmp.Or(reference, numberInCI(cfg.Env)))
	if !ok && reference == "" {
		return nil, Target{}, fault.New(fault.BadArg, "no pull request was named").Hint("give its number or URL, as in `council review 42`")
	}
	if !ok {
		return nil, Target{}, fault.New(fault.BadArg, "that is not a pull request's number or URL").
			Hint("give one such as 42, or https://github.com/OWNER/REPO/pull/42")
	}
	sites := knownSites(cfg.Env)
	remotes := remotes(ctx, cfg, sites)
	s, repo, err := chooseRepo(cfg.Env, target, sites, remotes)
	if err != nil {
		return nil, Target{}, err
	}
	target.Kind, target.Origin, target.Repo = s.kind, s.origin, repo
	own, _ := slice.Find(remotes, func(r remote) bool {
		name, ok := r.on(s)
		return ok && strings.EqualFold(name, repo)
	})
	target.Remote = own.name

	if s.ci && !s.hasOwnAPI() {
		s.login = nil // that is for the site itself, and not for what stands in for its API
	}
	token := s.findToken(ctx, cfg.Env)
	switch {
	case token.value == "":
	case !isPrivate(s.api) || s.kind == GitHub && !isPrivate(s.graphql):
		return nil, Target{}, fault.New(fault.BadConfig, "the token from %s would go to %s without encryption", token.source, hostOf(s.api)).
			Hint("name the forge by its https address")
	case strings.ContainsFunc(token.value, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, Target{}, fault.New(fault.BadConfig, "the token from %s holds a space or another character that no token has", token.source).Hint("%s", s.loginHelp())
	}
	token.forGit = isPrivate(s.origin) && s.hasOwnAPI()
	c := newClient(target, token, s.loginHelp(), api.NetworkOf(cfg.Env, "CI_SERVER_TLS_CA_FILE").Transport())
	c.notify = notify
	if s.kind == GitLab {
		return &gitlab{client: c, api: s.api, project: s.api + "/projects/" + url.PathEscape(repo), writers: map[int64]bool{}}, target, nil
	}
	return &github{client: c, repo: s.api + "/repos/" + repo, graphql: s.graphql, writers: map[string]bool{}}, target, nil
}

// isPrivate reports whether nobody on the way to an address can read what is sent.
func isPrivate(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()))
}

// chooseRepo takes the repository from the URL, or else from the variables, or else from the remotes.
func chooseRepo(env config.Env, target Target, sites []site, remotes []remote) (site, string, error) {
	if target.Origin != "" {
		ofKind := slice.Filter(sites, func(s site) bool { return s.kind == target.Kind })
		if s, repo, ok := locate(ofKind, location{host: hostOf(target.Origin), path: target.Repo}); ok {
			return s, repo, nil
		}
		return site{}, "", fault.New(fault.BadArg, "%s is not a %s that you have named or signed in to", hostOf(target.Origin), target.Kind).
			Hint("if you trust it, %s", site{kind: target.Kind, origin: target.Origin}.loginHelp())
	}
	for _, s := range sites {
		if value, variable := s.repoVariable(env); value != "" {
			return namedRepo(sites, s, value, variable)
		}
	}
	for _, r := range remotes {
		if s, repo, ok := locate(sites, r.location); ok {
			if repoPath().MatchString(r.chosen) {
				repo = r.chosen
			}
			return s, repo, nil
		}
	}
	if len(remotes) == 0 {
		return site{}, "", fault.New(fault.BadArg, "no git remote here says which repository has pull request %d", target.Number).Hint("give its URL")
	}
	host := text.Line(remotes[0].host)
	return site{}, "", fault.New(fault.BadArg, "the remote %s is on %s, which is not a forge that you have named or signed in to", text.Line(remotes[0].name), host).
		Hint("run `gh auth login` or `glab auth login` for it, or set GH_HOST and GH_ENTERPRISE_TOKEN, or GITLAB_HOST and GITLAB_TOKEN")
}

// repoVariable returns the variable that names a repository, if one does.
func (s site) repoVariable(env config.Env) (value, name string) {
	switch {
	case s.kind == GitHub && s.ci:
		return env.First("GH_REPO", "GITHUB_REPOSITORY")
	case s.kind == GitHub:
		return env.First("GH_REPO")
	case s.ci:
		// A fork's pipeline runs in the fork, and its merge request is in the parent.
		return env.First("GITLAB_REPO", "CI_MERGE_REQUEST_PROJECT_PATH", "CI_PROJECT_PATH")
	default:
		return env.First("GITLAB_REPO")
	}
}

// namedRepo reads a variable that holds a repository's URL, HOST/OWNER/NAME, or its name on the usual site.
func namedRepo(sites []site, usual site, value, variable string) (site, string, error) {
	ofKind := slice.Filter(sites, func(s site) bool { return s.kind == usual.kind })
	for _, address := range []string{usual.origin + "/" + value, "https://" + value, value} {
		if l, ok := parseLocation(address); ok {
			if s, repo, ok := locate(ofKind, l); ok {
				return s, repo, nil
			}
		}
	}
	return site{}, "", fault.New(fault.BadConfig, "%s names no repository on a %s that you have named or signed in to", variable, usual.kind).
		Hint("set it to OWNER/NAME, or give the pull request's URL")
}
