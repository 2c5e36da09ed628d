package manual

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"claude-council/tests/fakeforge"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
	"claude-council/tests/shop"
)

const (
	columns   = 100
	shownHome = "/home/you"
)

var (
	// progressLine is what the live view shows instead, when a shell has the command in its foreground.
	progressLine = regexp.MustCompile(`(?m)^council: (run \S+|.*: \w+ in [\d.]+ s(: .*)?)\n`)
	// In a pipeline, the line that ends a run races with the next program's output. A page has it last.
	piped, doneLine = regexp.MustCompile(`(?s)council .*\|\s`), regexp.MustCompile(`COUNCIL_DONE ok=.*\n`)
	address         = regexp.MustCompile(`https?://[^\s'"]+`)
	needs           = regexp.MustCompile(`<!-- setup:.*\bneeds ([a-z ]+) -->`)
	forgeKind       = regexp.MustCompile(`open-pull-request (github|gitlab)`)
)

// terminal is a reader's shell in the sample shop. Variables, the directory and $? carry over from one command to the next.
type terminal struct {
	t       *testing.T
	w       *sandbox.World
	vendors *fakevendor.Server
	state   string
	status  int
	// shownAs has what a page shows in place of each real path, address and id, in pairs.
	shownAs []string
	runs    map[string]bool
}

func openTerminal(t *testing.T, p page) *terminal {
	t.Helper()
	w := sandbox.New(t)
	s := &terminal{t: t, w: w, state: filepath.Join(t.TempDir(), "state"), runs: map[string]bool{}}
	w.Home = shortHome(t)
	w.Project = filepath.Join(w.Home, "shop")
	s.shownAs = []string{w.Home, shownHome}
	s.vendors = w.Vendors(s.answer)
	maps.Copy(w.Env, map[string]string{
		"HOME": w.Home, "TERM": "xterm-256color", "COUNCIL_THEME": "dark", "TZ": "UTC", "COUNCIL_SESSION_KEY": "manual", "SAMPLE_URL": s.vendors.URL(""), "SAMPLE_KEY": sandbox.KeyPrefix,
		"GIT_AUTHOR_DATE": "2026-01-05T09:00:00Z", "GIT_COMMITTER_DATE": "2026-01-05T09:00:00Z", "GIT_PAGER": "cat",
	})
	if kind := forgeKind.FindStringSubmatch(p.text); kind != nil {
		s.startForge(fakeforge.Kind(kind[1]))
	}
	s.check(shop.Write(w.Project))
	for _, programs := range matches(needs, p.text) {
		s.install(strings.Fields(programs)...)
	}
	w.Write(s.state+".sh", shop.Commands()+pages(t, "tests/manual/commands.sh")[0].text)
	s.mustRun("begin-shop; seat "+strings.Join(shop.Seats, " "), false)
	return s
}

// shortHome makes a directory whose path is as long as shownHome, so that lines wrap as they would there.
func shortHome(t *testing.T) string {
	t.Helper()
	for {
		home := fmt.Sprintf("/tmp/%04x", rand.N(1<<16))
		if err := os.Mkdir(home, 0o700); err == nil {
			t.Cleanup(func() { _ = os.RemoveAll(home) })
			return home
		} else if !os.IsExist(err) {
			t.Fatal(err)
		}
	}
}

func (s *terminal) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *terminal) answer(r fakevendor.Request) fakevendor.Reply {
	if status, err := strconv.Atoi(strings.TrimPrefix(r.Name, "status-")); err == nil {
		return fakevendor.Reply{Status: status, Text: http.StatusText(status)}
	}
	reply := shop.Model(r)
	if reply.Text == shop.NoSample {
		s.t.Errorf("tests/shop has no answer to:\n%s", r.Prompt)
	}
	return reply
}

func (s *terminal) startForge(kind fakeforge.Kind) {
	forge := fakeforge.Start(s.t, kind)
	control := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out, err := forge.Do(r.URL.Query()["word"]...)
		if err != nil {
			s.t.Error(err)
		}
		fmt.Fprint(w, out)
	}))
	s.t.Cleanup(control.Close)
	maps.Copy(s.w.Env, forge.DeskEnv(fakeforge.BotToken))
	s.w.Env["SAMPLE_FORGE"], s.w.Env["SAMPLE_CONTROL"] = forge.Securely(forge.CloneURL()), control.URL
	s.shownAs = append(s.shownAs, strings.TrimPrefix(forge.Secure, "https://"), string(kind)+".com")
}

// run returns the lines that a command leaves on the screen.
func (s *terminal) run(command string) []string {
	s.t.Helper()
	script := fmt.Sprintf(`. %[1]q.sh; set -a -o pipefail; trap 'env -0 >%[1]q' EXIT; (exit %d)`+"\n%s", s.state, s.status, s.real(command))
	cmd := s.w.Command("bash", "-c", script)
	screen, tty, err := pty.Open()
	s.check(err)
	defer func() { _ = screen.Close() }()
	s.check(pty.Setsize(screen, &pty.Winsize{Cols: columns, Rows: 50}))
	cmd.Stdout, cmd.Stderr = tty, tty
	s.check(cmd.Start())
	s.check(tty.Close())
	printed, _ := io.ReadAll(screen) // on Linux, a terminal ends with an error
	_ = cmd.Wait()
	s.status = cmd.ProcessState.ExitCode()
	s.keepVariables()
	s.nameRuns()

	text := strings.NewReplacer(s.shownAs...).Replace(strings.ReplaceAll(ansi.Strip(string(printed)), "\r\n", "\n"))
	if piped.MatchString(command) {
		text = doneLine.ReplaceAllString(text, "") + strings.Join(doneLine.FindAllString(text, -1), "")
	}
	var lines []string
	for line := range strings.Lines(strings.Trim(progressLine.ReplaceAllString(text, ""), "\n")) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// mustRun runs commands whose output the page does not show, up to the first that fails.
func (s *terminal) mustRun(commands string, fails bool) {
	s.t.Helper()
	if printed := s.run("set -e\n" + commands); (s.status != 0) != fails {
		s.t.Fatalf("exit %d from:\n%s\n%s", s.status, commands, strings.Join(printed, "\n"))
	}
}

// real is a page's command as it works here. Every address in it leads to a mock.
func (s *terminal) real(command string) string {
	pairs := []string{"=" + elision, "=" + sandbox.KeyPrefix + "example", "/path/to/claude-council", sandbox.Root(), " scripts/", " " + sandbox.Root() + "/scripts/"}
	for i := 0; i < len(s.shownAs); i += 2 {
		pairs = append(pairs, s.shownAs[i+1], s.shownAs[i])
	}
	command = strings.NewReplacer(pairs...).Replace(strings.ReplaceAll("\n"+command, "\nscripts/", "\n scripts/"))
	return address.ReplaceAllStringFunc(command, func(url string) string {
		if strings.HasPrefix(url, "https://127.0.0.1:") {
			return url
		}
		return s.vendors.URL("example")
	})
}

func (s *terminal) keepVariables() {
	state, err := os.ReadFile(s.state)
	s.check(err)
	clear(s.w.Env)
	for variable := range strings.SplitSeq(strings.TrimSuffix(string(state), "\x00"), "\x00") {
		name, value, _ := strings.Cut(variable, "=")
		s.w.Env[name] = value
	}
	s.w.Project = s.w.Env["PWD"]
}

// nameRuns gives each new run an id that is the same every time, so that a later command of the page can use it.
func (s *terminal) nameRuns() {
	dirs, _ := filepath.Glob(filepath.Join(sandbox.RunsPattern(s.w.Home), "*Z-*-*"))
	for _, dir := range dirs {
		if s.runs[dir] {
			continue
		}
		s.runs[dir] = true
		started, rest, _ := strings.Cut(filepath.Base(dir), "-")
		topic, short := rest[:len(rest)-6], rest[len(rest)-6:]
		var name string
		for n := 0; name == "" || s.runs[name]; n++ {
			sum := sha256.Sum256(fmt.Append(nil, topic, n))
			name = strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))[:6]
		}
		s.runs[name] = true
		project := filepath.Base(filepath.Dir(dir))
		hash := project[strings.LastIndex(project, "-")+1:]
		s.shownAs = append(s.shownAs, short, name, started, fmt.Sprintf("20261231T09%02d00000Z", len(s.runs)/2%60), hash, fmt.Sprintf("%x", sha256.Sum256([]byte(shownHome)))[:len(hash)])
	}
}
