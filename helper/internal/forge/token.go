package forge

import (
	"cmp"
	"context"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/git"
	"claude-council/helper/internal/program"
	"claude-council/helper/internal/sizelimit"
)

// token is a secret, and where it came from.
type token struct {
	value, source string
	// header is "" for a bearer token.
	header string
	// forGit is set if the site's pages, where git fetches, are on the host that the token is for.
	forGit bool
}

const (
	privateTokenHeader = "PRIVATE-TOKEN"
	jobTokenHeader     = "JOB-TOKEN"
)

// login is a host's entry in the settings of gh or glab.
type login struct {
	host, api string
	// token is "" if it is in the system's keyring.
	token string
	oauth bool
}

func origins(logins map[string]*login) []string { return slices.Sorted(maps.Keys(logins)) }

// readSettings decodes a tool's file from the first of its directories that has it.
// A relative one is skipped, since it would let a repository supply the file.
func readSettings(name string, into any, dirs ...string) {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		if data, err := sizelimit.ReadFile(filepath.Join(dir, name), 1<<20); err == nil {
			_ = yaml.Unmarshal(data, into) // a broken file signs nobody in
			return
		}
	}
}

// settingsDirs lists where a tool may keep its settings, unless its own variable says.
func settingsDirs(env config.Env, variable, name string, others ...string) []string {
	if dir := env.Get(variable); dir != "" {
		return []string{dir}
	}
	return append([]string{filepath.Join(env.Get("XDG_CONFIG_HOME"), name), filepath.Join(env.Dirs().Home, ".config", name)}, others...)
}

func githubLogins(env config.Env) map[string]*login {
	var hosts map[string]struct {
		Token string `yaml:"oauth_token"`
	}
	readSettings("hosts.yml", &hosts, settingsDirs(env, "GH_CONFIG_DIR", "gh", filepath.Join(env.Get("APPDATA"), "GitHub CLI"))...)
	logins := map[string]*login{}
	for host, entry := range hosts {
		logins[address(host)] = &login{host: host, token: entry.Token}
	}
	return logins
}

// gitlabLogins also returns the origin of glab's default host.
func gitlabLogins(env config.Env) (logins map[string]*login, usual string) {
	var file struct {
		Host  string
		Hosts map[string]struct {
			Token    yaml.Node // glab may tag it !!null
			Host     string    `yaml:"api_host"`
			Protocol string    `yaml:"api_protocol"`
			OAuth    string    `yaml:"is_oauth2"`
		}
	}
	readSettings("config.yml", &file, settingsDirs(env, "GLAB_CONFIG_DIR", "glab-cli",
		filepath.Join(env.Dirs().Home, "Library", "Application Support", "glab-cli"), filepath.Join(env.Get("LOCALAPPDATA"), "glab-cli"))...)
	logins, usual = map[string]*login{}, address(file.Host)
	for host, entry := range file.Hosts {
		scheme := cmp.Or(entry.Protocol, "https") + "://"
		origin := address(scheme + host)
		logins[origin] = &login{host: host, api: address(scheme+cmp.Or(entry.Host, host)) + "/api/v4", token: entry.Token.Value, oauth: entry.OAuth == "true"}
		if host == file.Host {
			usual = origin
		}
	}
	return logins, usual
}

// findToken returns the site's token, or the zero value.
func (s site) findToken(ctx context.Context, env config.Env) token {
	var t token
	if t.value, t.source = env.First(s.variables...); t.value == "" && s.login != nil {
		tool, args := "gh", []string{"auth", "token", "--hostname=" + s.login.host}
		if s.kind == GitLab {
			tool, args = "glab", []string{"config", "get", "token", "--host=" + s.login.host}
		}
		if t.value, t.source = s.login.token, tool+"'s login"; t.value == "" {
			t.value = ask(ctx, env, tool, args...)
		}
		if s.login.oauth {
			return t
		}
	}
	switch {
	case t.source == "CI_JOB_TOKEN":
		t.header = jobTokenHeader
	case s.kind == GitLab && t.value != "" && t.source != "OAUTH_TOKEN":
		t.header = privateTokenHeader
	}
	return t
}

// ask returns what a tool prints, or "" if it is missing or fails. The tool gets no token
// from the environment, since gh and glab would print that for any host.
func ask(ctx context.Context, env config.Env, tool string, args ...string) string {
	path := env.LookPath(tool)
	if path == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second) // a keyring may ask for a password
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.WaitDelay = filepath.Dir(path), time.Second // away from the repository's settings
	cmd.Env = slices.DeleteFunc(slices.Clone(env.List), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasSuffix(strings.ToUpper(name), "_TOKEN")
	})
	cmd.Env = append(cmd.Env, "GH_NO_UPDATE_NOTIFIER=1", "GLAB_CHECK_UPDATE=false", "GLAB_SEND_TELEMETRY=false")
	program.CancelWithChildren(cmd)
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// Authorize uses a credential helper, which git itself keeps to one host. It replaces the user's
// helpers for that host, which would store the token. The token is in no command line.
func (c *client) Authorize(repo git.Repo) git.Repo {
	if c.token.value == "" || !c.token.forGit {
		return repo
	}
	user := map[Kind]string{GitHub: "x-access-token", GitLab: "oauth2"}[c.Kind]
	if c.token.header == jobTokenHeader {
		user = "gitlab-ci-token"
	}
	helper := "credential." + c.Origin + ".helper="
	return repo.WithEnv("COUNCIL_FORGE_TOKEN="+c.token.value).
		WithConfig(helper, helper+`!f() { printf 'username=%s\npassword=%s\n' `+user+` "$COUNCIL_FORGE_TOKEN"; }; f`)
}
