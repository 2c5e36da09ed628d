package release_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	plugin "claude-council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/release"
	"claude-council/tests/sandbox"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// ask puts a question through a launcher, and returns what that said on stderr.
func ask(t *testing.T, user *sandbox.World, launcher string) string {
	t.Helper()
	user.Vendors(func(r fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Text: r.Name + " says 42."} }, "openai", "gemini")
	out := user.Run(launcher, "ask", "--format", "markdown", "Why?")
	if out.Exit != 0 || !strings.Contains(out.Stdout, "gemini says 42.") {
		t.Errorf("%+v", out)
	}
	return out.Stderr
}

func refuses(t *testing.T, m release.Maintainer, cause string, args ...string) {
	t.Helper()
	if out := m.Run(m.Script(), args...); out.Exit != 2 || !strings.Contains(out.Stderr, cause) {
		t.Errorf("%q: want a refusal for %q, got %+v", args, cause, out)
	}
}

// forMaintainers matches the files that a plugin archive leaves out on purpose.
var forMaintainers = regexp.MustCompile(`^(helper/|tests/|\.ci/|\.git|\.go|\.pre-commit-hooks\.yaml|action\.yml|gitlab-job\.yml|go\.|version\.go|\.claude-plugin/helper\.pin|scripts/(` +
	`bench|demo|first-use|fuzz|identity|install-tools|lint|live-test|offline|platforms|release|screenshots|test|trigger-check|try-forge|update-catalog|update-manual)$)`)

func TestAPinnedRelease(t *testing.T) {
	m := release.New(t)
	site := httptest.NewServer(http.StripPrefix("/council/releases/download/"+release.Tag(), http.FileServer(http.Dir(m.Dist()))))
	defer site.Close()
	repository := site.URL + "/council.git"
	m.Build(release.Native, repository)
	checksums := read(t, m.Dist(), "checksums.txt")

	t.Run("checksums cover every file", func(t *testing.T) {
		if got := m.Must("sh", "-ec", "cd dist; sha256sum c[lo]*"); got != checksums || strings.Count(got, "\n") != 3 {
			t.Errorf("checksums.txt:\n%sthe files:\n%s", checksums, got)
		}
	})

	t.Run("the inventory is complete", func(t *testing.T) {
		packed := strings.Fields(strings.ReplaceAll(m.Must("tar", "-tzf", m.Archive(release.Native)), "claude-council/", ""))
		for file := range strings.FieldsSeq(m.Must("git", "ls-files")) {
			if slices.Contains(packed, file) == forMaintainers.MatchString(file) {
				t.Errorf("%s belongs in either .goreleaser.yaml or forMaintainers", file)
			}
		}
	})

	t.Run("the plugin archive needs nothing", func(t *testing.T) {
		user := sandbox.New(t)
		root := filepath.Join(user.Home, "my plugins", "claude-council")
		release.Unpack(user, m.Archive(release.Native), filepath.Dir(root))
		if said := ask(t, user, filepath.Join(root, "scripts", "council")); strings.Contains(said, "the helper") {
			t.Errorf("it said %s", said)
		}
	})

	t.Run("the skills archive downloads its helper", func(t *testing.T) {
		user := sandbox.New(t)
		skills := filepath.Join(user.Project, ".agents", "skills")
		delete(user.Env, "COUNCIL_BIN")
		user.Must("cp", m.Archive("skills"), ".")
		asDocumented := regexp.MustCompile("(?s)```sh\n(mkdir -p .agents.*?)```").FindStringSubmatch(read(t, m.Project, "docs", "hosts.md"))[1]
		if out := user.Run("sh", "-ec", asDocumented); out.Exit != 0 || !strings.Contains(out.Stderr, "downloading the helper") {
			t.Fatalf("%+v", out)
		}
		names, _ := os.ReadDir(filepath.Join(m.Project, "skills"))
		for _, name := range names {
			if !strings.Contains(read(t, skills, name.Name(), "SKILL.md"), "`claude-council/scripts/council` in the directory above this skill's") {
				t.Errorf("%s does not say where the launcher is", name.Name())
			}
		}
		for _, file := range []string{"LICENSE", "schemas/run.schema.json"} {
			if read(t, skills, "claude-council", file) != read(t, m.Project, file) {
				t.Errorf("%s differs", file)
			}
		}
		if said := ask(t, user, filepath.Join(skills, "claude-council", "scripts", "council")); strings.Contains(said, "the helper") {
			t.Errorf("it said %s", said)
		}
		// Without the download, its source has to be enough.
		m.Must("env", "CGO_ENABLED=0", "go", "-C", filepath.Join(skills, "claude-council"), "list", "-deps", "./helper/cmd/council")
	})

	t.Run("the marketplace names the tag", func(t *testing.T) {
		marketplace := sandbox.Decode[struct {
			Plugins []struct{ Source struct{ URL, Ref string } }
		}](t, read(t, m.Project, ".claude-plugin", "marketplace.json"))
		if got := marketplace.Plugins[0].Source; got.URL != repository || got.Ref != release.Tag() {
			t.Errorf("got %+v", got)
		}
	})

	t.Run("the tag gives the same bytes elsewhere", func(t *testing.T) {
		m.Commit()
		m.Must("git", "tag", release.Tag())
		other := release.New(t)
		other.Must("sh", "-ec", `git fetch -q --tags "$0"; git checkout -q "$1"; echo stray >skills/notes.md`, m.Project, release.Tag())
		other.Must("sh", "-ec", `umask 077; TZ=Asia/Tokyo GOFLAGS=-gcflags=-N GOAMD64=v3 GOARM64=v9.0 scripts/release --verify "$0"`, release.Tag())
		if again := read(t, other.Dist(), "checksums.txt"); again != checksums {
			t.Errorf("first:\n%sthen:\n%s", checksums, again)
		}
	})

	t.Run("a stale pin is refused", func(t *testing.T) {
		refuses(t, m, "the tag has to be "+release.Tag(), "--verify", "v1")
		m.Write("helper/notes.md", "A change.\n")
		m.Commit()
		refuses(t, m, "is another commit's", repository)
		m.Must("git", "tag", "-f", release.Tag())
		refuses(t, m, "is not the pinned one", "--verify", release.Tag())
	})
}

func TestRefusals(t *testing.T) {
	m := release.New(t)
	refuses(t, m, "usage:", "--targets")
	refuses(t, m, "usage:", "--publish")
	refuses(t, m, "not a list of targets", "--targets", "linux/amd64")
	refuses(t, m, "not an http or https address", "owner/repository")
	refuses(t, m, "cannot hold a login", "http://me:secret@127.0.0.1/council")

	m.Must("rm", "-f", ".claude-plugin/helper.pin")
	m.Write(".codex-plugin/plugin.json", strings.Replace(read(t, m.Project, ".codex-plugin", "plugin.json"), plugin.Version(), "2000.1.0", 1))
	m.Commit()
	refuses(t, m, "pins nothing", "--verify", release.Tag())
	refuses(t, m, ".codex-plugin/plugin.json has version 2000.1.0")
}
