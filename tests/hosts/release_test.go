package hosts

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"claude-council/tests/fakevendor"
	"claude-council/tests/release"
	"claude-council/tests/sandbox"
)

// archive is a plugin archive, which a user unpacks and installs.
type archive string

func (a archive) publish(_ *testing.T, w *sandbox.World, dir string) string {
	release.Unpack(w, string(a), filepath.Dir(dir))
	return dir
}

// repository is the address of a repository that pins a release.
type repository string

func (r repository) publish(_ *testing.T, w *sandbox.World, _ string) string {
	delete(w.Env, "COUNCIL_BIN")
	return string(r)
}

// publishRelease serves a repository and its release as GitHub does, and counts the downloads.
func publishRelease(t *testing.T, m release.Maintainer) (repository, *atomic.Int32) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	site, downloads, assets := http.NewServeMux(), new(atomic.Int32), "/council/releases/download/"+release.Tag()+"/"
	site.Handle("/council.git/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + m.Home, "GIT_HTTP_EXPORT_ALL=1"}})
	site.HandleFunc(assets+"{name}", func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		http.ServeFile(w, r, filepath.Join(m.Dist(), r.PathValue("name")))
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	address := server.URL + "/council.git"
	m.Build(release.Native, address)
	m.Commit()
	m.Must("git", "tag", release.Tag())
	// The branch moves on, and users still have to get the tag.
	m.Write("helper/unreleased.go", "package helper\n")
	m.Commit()
	m.Must("git", "clone", "-q", "--bare", ".", filepath.Join(m.Home, "council.git"))
	return repository(address), downloads
}

func TestAReleaseNeedsNoGo(t *testing.T) {
	t.Parallel()
	m := release.New(t)
	pinned, downloads := publishRelease(t, m)
	use := func(t *testing.T, s *session) {
		if s.Run("sh", "-c", `command -v go || command -v council || test -n "$COUNCIL_BIN"`).Exit == 0 {
			t.Fatal("the user has Go or a helper")
		}
		s.checkAsk(obedient{host: s.host, words: awkwardQuestion, skill: "second-opinion"}, "Ask the council: "+awkwardQuestion)
		s.checkReview()
	}
	for _, h := range everyHost {
		for name, from := range map[string]struct {
			publisher
			downloads bool
		}{"archive": {archive(m.Archive(release.Native)), false}, "git": {pinned, true}} {
			t.Run(h.String()+"/"+name, func(t *testing.T) {
				before := downloads.Load()
				use(t, open(t, h, from.publisher))
				if got := downloads.Load() - before; got > 0 != from.downloads {
					t.Errorf("%d downloads", got)
				}
			})
		}
	}

	t.Run("copilot/skills", func(t *testing.T) {
		s := openSkills(t, copilot{}, "uninstall", m)
		s.checkStandalone("grok would take BIGINT.", "--allow-tool", "shell")
	})
	// Codex's sandbox has a read-only home, and no network unless it is given one.
	t.Run("codex/skills", func(t *testing.T) {
		s := openSkills(t, codex{}, "remove", m)
		s.checkStandalone("grok would take BIGINT.", "-c", "sandbox_workspace_write.network_access=true")
	})
	t.Run("codex/skills offline", func(t *testing.T) {
		s := openSkills(t, codex{}, "remove", m)
		refusal := s.checkStandalone("outside any sandbox")
		s.Run("sh", "-c", find(refusal, "help: run `(.+?)`"))
		s.checkStandalone("Council ask: interrupted")
	})
}

// checkReview has the user ask for a review of a harmful change, and holds that the host is shown the blocker.
func (s *session) checkReview() {
	s.t.Helper()
	s.Vendors(fairJudge, "gemini", "grok")
	s.Write("app.go", "package app\ndropTables()\n")
	agent, prompt := obedient{host: s.host, skill: "council-review", words: "review:"}, "Have the council review this."
	if s.host == (claude{}) {
		agent, prompt = obedient{host: s.host}, "/claude-council:review"
	}
	if brief := s.prompt(agent.answer, prompt).brief(); !strings.Contains(brief, gateBlocker) {
		s.t.Errorf("the host was shown:\n%s", brief)
	}
	if run := s.lastRun(); run.Result.Review == nil || run.Result.Outcome != "block" {
		s.t.Errorf("the last run is %s, with the result %+v", run.ID, run.Result.Review)
	}
}

// openSkills is a user who has the skills archive in the project, and no plugin.
func openSkills(t *testing.T, h host, uninstall string, m release.Maintainer) *session {
	s := open(t, h, archive(m.Archive(release.Native)))
	s.Must(sandbox.Tool(t, h.String()), "plugin", uninstall, plugin)
	release.Unpack(s.World, m.Archive("skills"), filepath.Join(s.Project, ".agents", "skills"))
	s.Commit()
	s.Vendors(vendorSays, "gemini", "grok")
	return s
}

// checkStandalone asks the council through those skills, and returns what the host was shown, which has to hold want.
func (s *session) checkStandalone(want string, flags ...string) string {
	s.t.Helper()
	brief := s.prompt(standalone(s.host), "Ask the council.", flags...).brief()
	if !strings.Contains(brief, want) {
		s.t.Fatalf("the host was not shown %q", want)
	}
	return brief
}

// standalone is a model that finds the launcher as a skill outside a plugin tells it to.
func standalone(h host) model {
	return func(r fakevendor.Request) fakevendor.Reply {
		switch page := shown(r); len(r.ToolResults) {
		case 0:
			return calls(h.loadSkill(r, "second-opinion"))
		case 1:
			above := find(page, `(/\S+/\.agents/skills)\b`)
			path := filepath.Join(above, find(page, "The launcher is `([^`]+)` in the directory above this skill's"))
			return calls(h.shell(path + find(page, `(?s)sh\nCOUNCIL( run [^\n]*<<'\w+'\n.*?\n\w+)\n`)))
		default:
			return says(presented)
		}
	}
}
