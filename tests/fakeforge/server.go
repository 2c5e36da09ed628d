// Package fakeforge is a strict GitHub or GitLab on loopback, with one project and one pull request
// in a real git repository. It refuses what the forge would refuse, and records what a comment set off.
//
//	f := fakeforge.Start(t, fakeforge.GitHub)
//	f.Commit(fakeforge.Base, map[string]string{"a.go": "package a\n"})
//	f.Commit(fakeforge.Head, map[string]string{"a.go": "package b\n"})
//	env := f.Env(fakeforge.BotToken)
package fakeforge

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"claude-council/tests/sandbox"
)

// Kind is the forge that a mock plays.
type Kind string

// The forges.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
)

// The project, its pull request, and that one's branches.
const (
	Project = "acme/shop"
	Number  = 42
	Base    = "main"
	Head    = "feature"

	projectID = 7
)

// Settings are what a test may change about the forge.
type Settings struct {
	Title, Description string
	// Private hides the project, from git too, unless a request has a token with access.
	Private bool
	// Unprepared is how many more times GitLab gives the merge request without its diff_refs, as it does at first.
	Unprepared int
	// ResolveOutdated has GitLab resolve a thread whose line is changed, in the name of Maintainer as the one who pushed.
	ResolveOutdated bool
	// Fork puts the head of GitHub's pull request in another repository.
	Fork bool
	// PageSize is the most that a page holds, whatever is asked for.
	PageSize int
	// WriteLimit is the number of writes allowed in any Window.
	WriteLimit int
	Window     time.Duration
}

// Schemas are the paths of GitHub's published OpenAPI description and GraphQL schema.
type Schemas struct{ REST, GraphQL string }

// SchemasIn finds the schemas in the directories of the entries github-rest and github-graphql of tests/tools.txt.
func SchemasIn(rest, graphQL string) Schemas {
	return Schemas{filepath.Join(rest, "data", "generated", "api.github.com.json"), filepath.Join(graphQL, "data", "schema.graphql")}
}

// Forge is a running mock.
type Forge struct {
	Kind Kind
	// URL is the host over HTTP. Secure is the same over HTTPS, with the certificate in CertFile.
	URL, Secure, CertFile string

	dir     string
	schemas Schemas
	servers []*httptest.Server
	routes  *http.ServeMux

	mu         sync.Mutex
	repo       *repo
	settings   Settings
	state      State
	intercept  func(Request) Fault
	requests   []Request
	violations []string
	writes     []time.Time
	retryAt    time.Time
}

// Start runs a forge for a test, which fails at its end if there are violations that it has not taken.
func Start(t testing.TB, kind Kind) *Forge {
	t.Helper()
	var schemas Schemas
	if kind == GitHub {
		schemas = SchemasIn(sandbox.ToolDir(t, "github-rest"), sandbox.ToolDir(t, "github-graphql"))
	}
	f := New(kind, t.TempDir(), schemas)
	t.Cleanup(func() {
		f.Close()
		for _, violation := range f.Violations() {
			t.Errorf("%s: %s", kind, violation)
		}
	})
	return f
}

// New runs a forge that keeps its files in dir. Like httptest, it panics if it cannot be set up.
func New(kind Kind, dir string, schemas Schemas) *Forge {
	f := &Forge{
		Kind: kind, CertFile: filepath.Join(dir, "certificate.pem"), dir: dir, schemas: schemas, routes: http.NewServeMux(), repo: newRepo(dir, kind),
		settings: Settings{Title: "Change the shop", Description: "A change to review.", PageSize: 100, WriteLimit: 80, Window: time.Minute},
	}
	if kind == GitHub {
		f.routeGitHub()
	} else {
		f.routeGitLab()
	}
	f.routes.HandleFunc("/"+Project+".git/", f.serveGit)
	f.routes.HandleFunc("/"+Project+"/", f.serveGit)
	f.route("/", func(c *call) answer {
		if strings.Contains(c.URL.Path, Project) {
			c.violate("no such call is known")
		}
		return f.notFound()
	})
	plain, secure := httptest.NewServer(f.routes), httptest.NewTLSServer(f.routes)
	f.servers, f.URL, f.Secure = []*httptest.Server{plain, secure}, plain.URL, secure.URL
	check(os.WriteFile(f.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o644))
	return f
}

// Close stops the forge.
func (f *Forge) Close() {
	for _, server := range f.servers {
		server.Close()
	}
}

// API is the root of the REST API.
func (f *Forge) API() string { return f.URL + pick(f.Kind, "/api/v3", "/api/v4") }

// GraphQL is GitHub's GraphQL endpoint.
func (f *Forge) GraphQL() string { return f.URL + "/api/graphql" }

// CloneURL is where git finds the project.
func (f *Forge) CloneURL() string { return f.URL + "/" + Project + ".git" }

// PullURL is the pull request's page.
func (f *Forge) PullURL() string { return f.URL + f.pullPath() }

func (f *Forge) pullPath() string {
	return fmt.Sprint("/", Project, pick(f.Kind, "/pull/", "/-/merge_requests/"), Number)
}

// Set changes the settings.
func (f *Forge) Set(change func(*Settings)) {
	defer f.lock()()
	change(&f.settings)
}

// Intercept has fault asked about each later request to the API, before that takes effect. Nil ends it.
func (f *Forge) Intercept(fault func(Request) Fault) {
	defer f.lock()()
	f.intercept = fault
}

// Requests are those so far, git's too, in order of arrival.
func (f *Forge) Requests() []Request {
	defer f.lock()()
	return slices.Clone(f.requests)
}

// Violations takes the list of the requests that broke a schema or a documented rule.
func (f *Forge) Violations() []string {
	defer f.lock()()
	taken := f.violations
	f.violations = nil
	return taken
}

// lock also notices pushes, and returns the function that unlocks.
func (f *Forge) lock() func() {
	f.mu.Lock()
	if f.repo.sync() && f.Kind == GitLab {
		f.markOutdated()
	}
	return f.mu.Unlock
}

func pick[T any](kind Kind, gitHub, gitLab T) T {
	if kind == GitHub {
		return gitHub
	}
	return gitLab
}

func check(err error) {
	if err != nil {
		panic("fakeforge: " + err.Error())
	}
}
