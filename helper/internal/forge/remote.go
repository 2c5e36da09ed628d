package forge

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// location is a repository on some host.
type location struct {
	// host has no port if ssh is set, since that is not the port of the forge's pages.
	host, path string
	ssh        bool
}

var (
	scpForm  = text.Pattern(`^(?:[^@/]+@)?(\w[\w.-]+):(.+)$`)
	hostName = text.Pattern(`^\w[\w.-]*$`)
	sshHost  = text.Pattern(`(?m)^hostname (\S+)`)
	// sshPorts are the hosts that offer ssh on port 443.
	sshPorts = map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}
)

// parseLocation reads a remote's URL in any of git's forms.
func parseLocation(address string) (l location, ok bool) {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		l = location{host: hostOf(originOf(u)), path: u.Path}
		if !strings.HasPrefix(u.Scheme, "http") {
			l.host, l.ssh = strings.ToLower(u.Hostname()), true
		}
	} else if match := scpForm().FindStringSubmatch(address); match != nil && !strings.Contains(address, "://") {
		l = location{host: strings.ToLower(match[1]), path: match[2], ssh: true}
	}
	l.path = strings.TrimSuffix(strings.Trim(l.path, "/"), ".git")
	return l, repoPath().MatchString(l.path)
}

// on returns the repository's name on a site, if it is there.
func (l location) on(s site) (repo string, ok bool) {
	u, err := url.Parse(s.origin)
	if err != nil {
		return "", false
	}
	if l.ssh {
		repo, ok = l.path, cmp.Or(sshPorts[l.host], l.host) == u.Hostname()
	} else {
		repo, ok = strings.CutPrefix(l.host+"/"+l.path, u.Host+u.Path+"/")
	}
	return repo, ok && (s.kind == GitLab || strings.Count(repo, "/") == 1)
}

// locate returns the first site that has the location.
func locate(sites []site, l location) (found site, repo string, ok bool) {
	for _, s := range sites {
		if repo, ok := l.on(s); ok {
			return s, repo, true
		}
	}
	return site{}, "", false
}

// remote is one URL of a git remote.
type remote struct {
	location
	name string
	// chosen is what `gh repo set-default` or glab stored: "base" for this remote, or another repository on its host.
	chosen string
}

// remotes lists the checkout's remotes in the order in which gh and glab try them. Each is there
// as it was written, and again as git's insteadOf or an alias in the settings of ssh makes it.
func remotes(ctx context.Context, cfg *config.Config, sites []site) (list []remote) {
	if cfg.Repo == nil {
		return nil
	}
	settings, _, _ := cfg.Repo.Exec(ctx, "", "config", "-z", "--get-regexp", `^remote\..*\.(url|gh-resolved|glab-resolved)$`) // fails if there is none
	rewritten, _, _ := cfg.Repo.Exec(ctx, "", "remote", "-v")
	chosen := map[string]string{}
	add := func(name, address string) {
		if l, ok := parseLocation(address); ok && !strings.HasPrefix(name, "-") && !slices.Contains(list, remote{location: l, name: name}) {
			list = append(list, remote{location: l, name: name})
		}
	}
	for setting := range strings.SplitSeq(settings, "\x00") {
		key, value, _ := strings.Cut(strings.TrimPrefix(setting, "remote."), "\n")
		if name, ok := strings.CutSuffix(key, ".url"); ok {
			add(name, value)
		} else if dot := strings.LastIndexByte(key, '.'); dot > 0 && !strings.HasPrefix(value, "head") {
			chosen[key[:dot]] = strings.TrimPrefix(value, "base:")
		}
	}
	for line := range strings.Lines(rewritten) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[2] == "(fetch)" {
			add(fields[0], fields[1])
		}
	}
	list = slice.Map(list, func(r remote) remote {
		if _, _, known := locate(sites, r.location); !known && r.ssh && hostName().MatchString(r.host) {
			if match := sshHost().FindStringSubmatch(ask(ctx, cfg.Env, "ssh", "-G", r.host)); match != nil {
				r.host = match[1]
			}
		}
		r.chosen = chosen[r.name]
		return r
	})
	slices.SortStableFunc(list, func(a, b remote) int { return b.rank() - a.rank() })
	return list
}

func (r remote) rank() int {
	order := []string{"origin", "gitlab", "github", "upstream"}
	if r.chosen != "" {
		return len(order)
	}
	return slices.Index(order, r.name)
}
