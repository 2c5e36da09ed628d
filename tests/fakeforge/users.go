package fakeforge

import (
	"net/http"
	"slices"
	"strings"

	"claude-council/tests/sandbox"
)

// User is an account on the forge.
type User string

// The accounts. Only Bot and Maintainer may write to the repository.
const (
	Bot        User = "bot" // github-actions[bot], or the user of a project access token
	Maintainer User = "maintainer"
	Author     User = "author" // opened the pull request, from outside the project
	Member     User = "member" // is in the organisation, with read access
	Stranger   User = "stranger"
	Ghost      User = "ghost" // has been deleted
)

var users = []User{Bot, Maintainer, Author, Member, Stranger, Ghost}

func (u User) id() int { return 101 + slices.Index(users, u) }

func (u User) writes() bool { return u == Bot || u == Maintainer }

// Login is a user's name in the REST API.
func (f *Forge) Login(u User) string {
	if u == Bot {
		return pick(f.Kind, "github-actions[bot]", "project_7_bot_5f3a")
	}
	return string(u)
}

// The tokens. They begin as all made-up keys do, so that sandbox.Audit finds a leak.
const (
	BotToken        = tokenPrefix + "bot"
	NoResolveToken  = tokenPrefix + "no-resolve" // Bot's, without contents: write, or with the Reporter role
	ReadOnlyToken   = tokenPrefix + "read-only"  // Bot's, as in a run for a fork, or with the scope read_api
	JobToken        = tokenPrefix + "job"        // GitLab's CI_JOB_TOKEN
	MaintainerToken = tokenPrefix + "maintainer"
	StrangerToken   = tokenPrefix + "stranger"

	tokenPrefix = sandbox.KeyPrefix + "forge-"
)

// grant is what a token allows. The zero grant is that of a request without one.
type grant struct {
	user            User
	posts, resolves bool
}

var grants = map[string]grant{
	BotToken:        {Bot, true, true},
	NoResolveToken:  {Bot, true, false},
	ReadOnlyToken:   {Bot, false, false},
	JobToken:        {Maintainer, false, false},
	MaintainerToken: {Maintainer, true, true},
	StrangerToken:   {Stranger, true, false},
}

func (f *Forge) hiddenFrom(g grant) bool { return f.settings.Private && !g.user.writes() }

// tokenOf is the token that a request carries, in any of the ways that a forge or git knows.
func tokenOf(r *http.Request) string {
	if name, password, ok := r.BasicAuth(); ok {
		if password == "" {
			return name
		}
		return password
	}
	_, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return bearer + r.Header.Get("Private-Token") + r.Header.Get("Job-Token")
}
