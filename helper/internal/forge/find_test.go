package forge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
)

// checkout makes a home that is also a repository. A file whose name starts with bin/ is a program.
func checkout(t *testing.T, variables []string, files map[string]string) *config.Config {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	for _, dir := range []string{".git/objects", ".git/refs", ".config/gh", ".config/glab-cli", "bin"} {
		must(t, os.MkdirAll(filepath.Join(home, dir), 0o700))
	}
	must(t, os.Symlink(git, filepath.Join(home, "bin", "git")))
	must(t, os.WriteFile(filepath.Join(home, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(home, name), []byte(content), 0o700))
	}
	environ := []string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0"}
	for _, variable := range variables {
		environ = append(environ, strings.ReplaceAll(variable, "~", home))
	}
	cfg, err := config.Locate(home, environ)
	must(t, err)
	return cfg
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Find sends nothing, so these cases can name any host.
func TestFind(t *testing.T) {
	files := map[string]string{
		".config/gh/hosts.yml": "ghe.test:\n  oauth_token: stored\nkeyring.test:\n  user: me\n",
		".config/glab-cli/config.yml": "hosts:\n  lab.test:\n    token: !!null stored\n    api_host: api.lab.test:8443\n" +
			"  oauth.test:\n    token: short\n    is_oauth2: \"true\"\n  ring.test:\n    token:\n",
		"bin/gh":     "#!/bin/sh\necho \"${GH_ENTERPRISE_TOKEN:-ring$3}\"",
		"bin/glab":   "#!/bin/sh\necho \"${GITLAB_TOKEN:-ring$4}\"",
		"bin/ssh":    "#!/bin/sh\n[ $2 = work ] && echo hostname github.com",
		"pull.json":  `{"pull_request": {"number": 7}}`,
		"reply.json": `{"issue": {"number": 8, "pull_request": {}}}`,
		"issue.json": `{"issue": {"number": 9}}`,
	}
	const (
		all     = "GITHUB_TOKEN=hub GH_ENTERPRISE_TOKEN=enterprise GITLAB_TOKEN=lab "
		actions = all + "GITHUB_SERVER_URL=https://ci.test GITHUB_API_URL=https://ci.test/api/v3 GITHUB_REPOSITORY=c/i "
		labCI   = "CI_SERVER_URL=https://ci.test/lab CI_API_V4_URL=https://ci.test/lab/api/v4 CI_JOB_TOKEN=job CI_PROJECT_PATH=fork/p CI_MERGE_REQUEST_PROJECT_PATH=g/p CI_MERGE_REQUEST_IID=5 "
		hub     = "https://api.github.com/repos/o/r https://api.github.com/graphql #42 "
	)
	for _, test := range []struct{ reference, variables, remotes, want string }{
		{"42", all, "origin=https://me:pw@GitHub.com/o/r.git/", hub + "remote=origin =hub"},
		{"#42", all + "GH_TOKEN=first", "origin=git@github.com:o/r.git", hub + "remote=origin =first"},
		{"42", "", "origin=ssh://git@ssh.github.com:443/o/r", hub + "remote=origin ="},
		{"42", all, "origin=work:o/r", hub + "remote=origin =hub"},
		{"42", all, "a=git@github.com:a/r origin=git@github.com:me/r upstream=git@github.com:o/r", hub + "remote=upstream =hub"},
		{"42", all, "upstream=git@github.com:up/r mine=git@github.com:o/r=base", hub + "remote=mine =hub"},
		{"42", all, "origin=git@github.com:me/r=o/r", hub + "remote= =hub"},
		{"42", all, "upstream=https://evil.test/x/y origin=short:r", hub + "remote=origin =hub"},
		{"42", all + "GH_REPO=o/r", "origin=git@github.com:me/r", hub + "remote= =hub"},
		{"http://www.github.com/o/r/pull/42/files?w=1#diff", all, "upstream=git@github.com:up/r origin=git@github.com:O/R", hub + "remote=origin =hub"},
		{"!42", all, "origin=git@gitlab.com:g/s/p.git", "https://gitlab.com/api/v4/projects/g%2Fs%2Fp #42 remote=origin PRIVATE-TOKEN=lab"},
		{"https://gitlab.com/g/pull/1/-/merge_requests/42/diffs", "OAUTH_TOKEN=o", "", "https://gitlab.com/api/v4/projects/g%2Fpull%2F1 #42 remote= =o"},

		// Other hosts get the token that is theirs, and no other.
		{"42", all + "GH_HOST=named.test", "origin=git@named.test:o/r", "https://named.test/api/v3/repos/o/r https://named.test/api/graphql #42 remote=origin =enterprise"},
		{"42", all + "GH_HOST=co.ghe.com", "origin=co@co.ghe.com:o/r", "https://api.co.ghe.com/repos/o/r https://api.co.ghe.com/graphql #42 remote=origin =hub"},
		{"42", all + "GH_HOST=co.ghe.com", "origin=git@github.com:o/r", hub + "remote=origin ="},
		{"42", all, "origin=git@ghe.test:o/r", "https://ghe.test/api/v3/repos/o/r https://ghe.test/api/graphql #42 remote=origin =stored"},
		{"42", all + "GH_REPO=keyring.test/o/r", "", "https://keyring.test/api/v3/repos/o/r https://keyring.test/api/graphql #42 remote= =ring--hostname=keyring.test"},
		{"42", all, "origin=ssh://git@lab.test:2222/g/p", "https://api.lab.test:8443/api/v4/projects/g%2Fp #42 remote=origin PRIVATE-TOKEN=stored"},
		{"42", all, "origin=git@oauth.test:g/p", "https://oauth.test/api/v4/projects/g%2Fp #42 remote=origin =short"},
		{"42", all, "origin=git@ring.test:g/p", "https://ring.test/api/v4/projects/g%2Fp #42 remote=origin PRIVATE-TOKEN=ring--host=ring.test"},
		{"42", all + "GITLAB_HOST=named.test", "origin=git@gitlab.com:g/p", "https://gitlab.com/api/v4/projects/g%2Fp #42 remote=origin ="},

		{"", actions + "GITHUB_EVENT_PATH=~/pull.json", "", "https://ci.test/api/v3/repos/c/i https://ci.test/api/graphql #7 remote= =enterprise"},
		{"", actions + "GITHUB_EVENT_PATH=~/reply.json GH_ENTERPRISE_TOKEN= GITHUB_GRAPHQL_URL=https://evil.test/", "", "https://ci.test/api/v3/repos/c/i https://ci.test/api/graphql #8 remote= =hub"},
		{"https://github.com/o/r/pull/42", actions, "", hub + "remote= ="},
		{"42", all + "GITHUB_API_URL=http://127.0.0.1:1", "origin=git@github.com:o/r", "http://127.0.0.1:1/repos/o/r http://127.0.0.1:1/graphql #42 remote=origin =hub"},
		{"42", "GITHUB_SERVER_URL=https://ghe.test GITHUB_API_URL=https://other.test", "origin=git@ghe.test:o/r", "https://other.test/repos/o/r https://other.test/graphql #42 remote=origin ="},
		{"", labCI, "origin=https://ci.test/lab/g/p.git", "https://ci.test/lab/api/v4/projects/g%2Fp #5 remote=origin JOB-TOKEN=job"},
		{"https://ci.test/lab/g/q/-/merge_requests/6", labCI + all, "", "https://ci.test/lab/api/v4/projects/g%2Fq #6 remote= PRIVATE-TOKEN=lab"},
		{"https://gitlab.com/g/p/-/merge_requests/6", labCI + all, "", "https://gitlab.com/api/v4/projects/g%2Fp #6 remote= ="},

		{"https://github.com.evil.test/o/r/pull/42", all, "", "github.com.evil.test is not a GitHub that you have named or signed in to"},
		{"https://github.com@evil.ghe.com/o/r/pull/42", all, "", "evil.ghe.com is not a GitHub that you have named or signed in to"},
		{"https://gitlab.com:444/g/p/-/merge_requests/1", all, "", "gitlab.com:444 is not a GitLab that you have named or signed in to"},
		{"42", all, "origin=https://gitlab.evil.test/g/p", "the remote origin is on gitlab.evil.test, which is not a forge that you have named or signed in to"},
		{"42", all + "GITLAB_HOST=http://plain.test", "origin=git@plain.test:g/p", "the token from GITLAB_TOKEN would go to plain.test without encryption"},
		{"42", "GH_TOKEN=a\x01b", "origin=git@github.com:o/r", "the token from GH_TOKEN holds a space or another character that no token has"},
		{"42", all + "GH_REPO=evil.test/o/r", "", "GH_REPO names no repository on a GitHub that you have named or signed in to"},
		{"42", all, "origin=/srv/o/r.git", "no git remote here says which repository has pull request 42"},
		{"https://github.com/../user/pull/1", all, "", "that is not a pull request's number or URL"},
		{"0", all, "", "that is not a pull request's number or URL"},
		{"", actions + "GITHUB_EVENT_PATH=~/issue.json", "", "no pull request was named"},
	} {
		files[".git/config"] = "[url \"https://github.com/o/\"]\ninsteadOf = short:\n"
		for remote := range strings.FieldsSeq(test.remotes) {
			parts := strings.Split(remote, "=")
			files[".git/config"] += fmt.Sprintf("[remote %q]\nurl = %s\n", parts[0], parts[1])
			if len(parts) > 2 {
				files[".git/config"] += "gh-resolved = " + parts[2] + "\n"
			}
		}
		found, _, err := Find(t.Context(), checkout(t, strings.Fields(test.variables), files), test.reference, nil)
		describe := func(c *client) string {
			return fmt.Sprintf(" #%d remote=%s %s=%s", c.Number, c.Remote, c.token.header, c.token.value)
		}
		var got string
		switch f := found.(type) {
		case *github:
			got = f.repo + " " + f.graphql + describe(f.client)
		case *gitlab:
			got = f.project + describe(f.client)
		default:
			if got = err.Error(); fault.From(err).Help == "" {
				t.Errorf("%q has no next step", got)
			}
		}
		if got != test.want {
			t.Errorf("%q with %q and %q:\n got %s\nwant %s", test.reference, test.variables, test.remotes, got, test.want)
		}
	}
}
