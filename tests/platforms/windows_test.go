//go:build platforms

package platforms

import (
	"archive/zip"
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"claude-council/tests/release"
	"claude-council/tests/sandbox"
)

// Go's runtime takes its randomness from this library, which Wine has only from 8.15 on.
const randomLibrary = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"

// startWine makes a Windows of its own, and returns the variables that lead to it.
func startWine(t *testing.T) map[string]string {
	w := sandbox.New(t)
	prefix := filepath.Join(w.Home, "wine")
	// Without the overrides, Wine would offer to download Mono and Gecko.
	env := map[string]string{"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
	// Debian's Wine finds its server through this.
	env["TMPDIR"] = w.Env["TMPDIR"]
	maps.Copy(w.Env, env)
	w.Must("sh", "-ec", `mkdir "$WINEPREFIX"; { wineserver -p10; "$0" wineboot --init; } >/dev/null 2>&1`, sandbox.Tool(t, "wine"))
	t.Cleanup(func() {
		// The world's commands end with the test, which is too early for this one.
		stop := exec.Command("wineserver", "--wait")
		stop.Env = w.Environ()
		if err := stop.Run(); err != nil {
			t.Error(err)
		}
	})
	library := filepath.Join(prefix, "drive_c", "windows", "system32", "bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		w.Write("random.def", randomLibrary)
		w.Must(sandbox.Tool(t, "x86_64-w64-mingw32-ld"), "--shared", "-e", "0", "-o", library, "random.def")
	}
	return env
}

func windowsPath(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// batch runs lines as a user's own batch file, so that cmd alone reads their quotes.
func (m *machine) batch(lines ...string) sandbox.Outcome {
	path := filepath.Join(m.Home, "job.cmd")
	m.Write(path, "@echo off\r\n"+strings.Join(lines, "\r\n")+"\r\n")
	return m.Run(m.helper[0], "cmd", "/c", windowsPath(path))
}

func (m *machine) expectOf(out sandbox.Outcome, exit int, want string) {
	m.t.Helper()
	if out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, want) {
		m.t.Fatalf("want exit %d and %q, got %+v", exit, want, out)
	}
}

func TestWindows(t *testing.T) {
	wine, maintainer := sandbox.Tool(t, "wine"), release.New(t)
	maintainer.Build("windows_amd64")
	archive, err := zip.OpenReader(maintainer.Archive("windows_amd64"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	dir := filepath.Join(t.TempDir(), "my plugins")
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	root, env := filepath.Join(dir, "claude-council"), startWine(t)
	all := windowsJobs(root)
	maps.Copy(all, jobs)
	for name, job := range all {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, wine, filepath.Join(root, "libexec", "council_windows_amd64.exe"))
			maps.Copy(m.Env, env)
			m.Env["COUNCIL_CACHE_DIR"] = windowsPath(filepath.Join(m.Home, "answers"))
			m.local = func(path string) string { return strings.ReplaceAll(strings.TrimPrefix(path, "Z:"), `\`, "/") }
			job(m)
		})
	}
	t.Run("files in use", func(t *testing.T) {
		maps.Copy(maintainer.Env, env)
		out := maintainer.Run("env", "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0", "go", "test", "-trimpath", "-vet=off", "-exec", wine, "./helper/internal/atomicfile", "-run", "Reader")
		if out.Exit != 0 {
			t.Errorf("%+v", out)
		}
	})
}

func windowsJobs(root string) map[string]func(*machine) {
	launcher := `"` + windowsPath(filepath.Join(root, "scripts", "council.cmd")) + `"`
	return map[string]func(*machine){
		"launcher": func(m *machine) {
			m.expectOf(m.batch(launcher+` ask "Tabs & spaces! Or <both>?"`), 0, "gemini says naïve 42.")
			m.wasAsked("Tabs & spaces! Or <both>?")
			m.expectOf(m.batch(launcher+" ask --no-such-flag"), 2, "BAD_ARG")
			m.Env["COUNCIL_BIN"] = `C:\nowhere.exe`
			m.expectOf(m.batch(launcher+" version"), 1, "NO_HELPER")
			m.expectOf(m.batch(launcher+" hook stop"), 0, "NO_HELPER")
		},
		"launcher without a helper": func(m *machine) {
			m.check(os.CopyFS(filepath.Join(m.Project, "scripts"), os.DirFS(filepath.Join(root, "scripts"))))
			m.expectOf(m.batch(`scripts\council.cmd version`), 1, "help: install the plugin's archive for Windows")
			m.Env["COUNCIL_BIN"] = windowsPath(m.helper[1])
			m.expectOf(m.batch(`scripts\council.cmd version`), 0, "(contract ")
		},
		"the next step can be typed": func(m *machine) {
			m.Env["COPILOT_CLI"] = "1"
			brief := m.batch(launcher + " ask --local Why?")
			step := regexp.MustCompile("Then run: `(.+)`").FindStringSubmatch(brief.Stdout)
			if step == nil {
				m.t.Fatalf("%+v", brief)
			}
			m.expectOf(m.batch(step[1]), 0, "Task")
		},
		"background": func(m *machine) {
			// Under Wine, the worker's console would hold on to a pipe.
			m.check(m.command("ask", "--async", "Take your time").Run())
			m.awaitAnswers()
			m.expect(0, "running", "result")
			m.Finish(m.command("result", "cancel", "last"))
			m.expect(0, "cancelled", "result")
		},
		"attached command": func(m *machine) {
			m.Write("a b.txt", "typed by cmd")
			m.expect(0, "42", "ask", "--file", `cmd:type "a b.txt"`, "Why?")
			m.wasAsked("typed by cmd")
		},
		"a provider that is a batch file": func(m *machine) {
			path := filepath.Join(m.Home, "R&D", "acme.cmd")
			m.Write(path, "@echo off\r\necho acme has read:\r\ntype %2\r\n")
			m.Env["COUNCIL_ACME_COMMAND"] = windowsPath(path)
			m.expect(0, "Which key type?", "ask", "--providers", "acme", "--format", "markdown", "Which key type?")
			m.expect(0, "acme has read:", "result", "last")
		},
		"Codex's server": func(m *machine) {
			manifest, err := os.ReadFile(filepath.Join(root, ".codex-plugin", "plugin.json"))
			m.check(err)
			server := sandbox.Decode[struct {
				MCPServers map[string]struct {
					Command string
					Args    []string
				}
			}](m.t, string(manifest)).MCPServers["council"]
			cmd := m.Command(m.helper[0], append([]string{server.Command}, server.Args...)...)
			cmd.Dir = root
			requests, err := cmd.StdinPipe()
			m.check(err)
			replies, err := cmd.StdoutPipe()
			m.check(err)
			m.check(cmd.Start())
			lines := bufio.NewReader(replies)
			fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
			_, err = lines.ReadString('\n')
			m.check(err)
			fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
			fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"start","arguments":{"project":%q,"words":"Why?"}}}`+"\n", windowsPath(m.Project))
			if reply, _ := lines.ReadString('\n'); !strings.Contains(reply, "gemini says") {
				m.t.Errorf("the server said %s", reply)
			}
			m.check(requests.Close())
			m.check(cmd.Wait())
		},
	}
}
