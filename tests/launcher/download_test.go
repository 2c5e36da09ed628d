//go:build unix

package launcher_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"claude-council/tests/sandbox"
)

const (
	asset       = "council_" + runtime.GOOS + "_" + runtime.GOARCH
	released    = "#!/bin/sh\nprintf released; printf '[%s]' \"$@\"; cat\n"
	downloading = "downloading the helper"
)

// publish pins the released helper for the checkout's source, at a server that answers as told.
// It returns the count of downloads.
func (c checkout) publish(fetcher string, answer http.HandlerFunc) *atomic.Int32 {
	program, err := exec.LookPath(fetcher)
	if err != nil {
		sandbox.Missing(c.t, fetcher)
	}
	c.link(program, "bin/"+fetcher)
	for _, tool := range []string{"sha256sum", "shasum"} {
		if program, err := exec.LookPath(tool); err == nil {
			c.link(program, "bin/"+tool)
		}
	}
	downloads, routes := new(atomic.Int32), http.NewServeMux()
	// GitHub redirects too.
	routes.Handle("/v1/"+asset, http.RedirectHandler("/storage", http.StatusFound))
	routes.HandleFunc("/storage", func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		answer(w, r)
	})
	server := httptest.NewServer(routes)
	c.t.Cleanup(server.Close)
	source := c.run("bin/sh", nil, "-c", `. "$0/scripts/identity"; source_id "$0"`, c.path("plugin")).stdout
	c.write("plugin/.claude-plugin/helper.pin",
		fmt.Sprintf("source %sdownloads %s/v1\n%s %x\n", source, server.URL, asset, sha256.Sum256([]byte(released))))
	return downloads
}

// serve answers with a file that was published long ago.
func serve(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, asset, time.Now().AddDate(-1, 0, 0), strings.NewReader(content))
	}
}

func (c checkout) withoutGo(env ...string) []string { return append(env, "PATH="+c.path("bin")) }

func (c checkout) cached() []string {
	return must(filepath.Glob(c.path("home/.cache/council/bin/[^.]*")))
}

func withEachFetcher(t *testing.T, test func(t *testing.T, fetcher string)) {
	for _, fetcher := range []string{"curl", "wget"} {
		t.Run(fetcher, func(t *testing.T) { test(t, fetcher) })
	}
}

func TestDownloadsOnceAndBeforeBuilding(t *testing.T) {
	withEachFetcher(t, func(t *testing.T, fetcher string) {
		c := newCheckout(t)
		downloads := c.publish(fetcher, serve(released))
		c.expect(c.run(launcher, nil, "a b"), outcome{"released[a b]input", downloading, 0})
		c.expect(c.run(launcher, nil), outcome{"released[]input", "", 0})
		if downloads.Load() != 1 || c.builds() != "" {
			t.Errorf("%d downloads, builds %q", downloads.Load(), c.builds())
		}
	})
}

func TestABadDownloadIsNeitherRunNorKept(t *testing.T) {
	half := released[:len(released)/2]
	for name, bad := range map[string]struct {
		answer http.HandlerFunc
		cause  string
	}{
		"wrong hash": {serve(released + "echo altered\n"), "was discarded, since its SHA-256 is"},
		"not found":  {http.NotFound, "could not be downloaded"},
		"cut": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(released)))
			fmt.Fprint(w, half)
		}, "could not be downloaded"},
		"cut unnoticed": {serve(half), "was discarded, since its SHA-256 is"},
	} {
		t.Run(name, func(t *testing.T) {
			withEachFetcher(t, func(t *testing.T, fetcher string) {
				c := newCheckout(t)
				c.publish(fetcher, bad.answer)
				c.expect(c.run(launcher, c.withoutGo()), outcome{"", bad.cause, 1})
				if left := c.cached(); len(left) > 0 {
					t.Errorf("left %v", left)
				}
				// With Go there is a way on, and the cause is still told.
				c.expect(c.run(launcher, nil), outcome{"v1[]input", bad.cause, 0})
			})
		})
	}
}

func TestTwoFirstDownloadsAtOnce(t *testing.T) {
	c := newCheckout(t)
	var halfway atomic.Int32
	c.publish("curl", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, released[:20])
		w.(http.Flusher).Flush()
		halfway.Add(1)
		if sandbox.Eventually(func() bool { return halfway.Load() == 2 }) {
			fmt.Fprint(w, released[20:])
		}
	})
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { c.expect(c.run(launcher, c.withoutGo()), outcome{"released[]input", downloading, 0}) })
	}
	both.Wait()
	if kept := c.cached(); len(kept) != 1 {
		t.Errorf("kept %v", kept)
	}
}

func TestAPinIsOnlyForItsSource(t *testing.T) {
	c := newCheckout(t)
	downloads := c.publish("curl", serve(released))
	c.write("plugin/helper/main.go", "v2")
	c.expect(c.run(launcher, c.withoutGo()), outcome{"", "the source has changed since the pinned release", 1})
	c.expect(c.run(launcher, nil), outcome{"v2[]input", building, 0})
	if downloads.Load() != 0 {
		t.Error("the helper of another source was downloaded")
	}
}

func TestAHookNeverDownloads(t *testing.T) {
	c := newHost(t)
	downloads := c.publish("curl", serve(released))
	c.write(gateFile, gateOn)
	if got := c.fire("Stop"); !strings.Contains(got.stdout, "the helper is not installed") || downloads.Load() != 0 {
		t.Errorf("%d downloads, and %+v", downloads.Load(), got)
	}
}

func TestADownloadWithoutAHome(t *testing.T) {
	c := newCheckout(t)
	c.publish("curl", serve(released))
	env := c.withoutGo("HOME=" + c.path("home/.keep"))
	c.expect(c.run(launcher, env), outcome{"released[]input", downloading, 0})
	c.expect(c.run(launcher, env), outcome{"released[]input", "", 0})
}

func TestTheOrderOfHelpers(t *testing.T) {
	c := newCheckout(t)
	c.run(launcher, nil)
	c.publish("curl", serve(released))
	c.expect(c.run(launcher, nil), outcome{"v1[]input", "", 0})

	c.write("plugin/libexec/"+asset, "#!/bin/sh\nprintf bundled")
	c.create("plugin/libexec/"+asset, func(path string) error { return os.Chmod(path, 0o644) })
	c.expect(c.run(launcher, nil), outcome{"bundled", "", 0})
	c.expect(c.run(launcher, []string{c.helper("printf own")}), outcome{"own", "", 0})
}

func TestEachSystemGetsItsOwnHelper(t *testing.T) {
	c := newCheckout(t)
	for _, name := range []string{"bin/uname", "plugin/go.mod"} {
		c.create(name, os.Remove)
	}
	c.write("bin/uname", "#!/bin/sh\necho \"$SYSTEM\"")
	c.write("bin/cygpath", "#!/bin/sh\necho \"$2\"")
	for platform, system := range map[string]string{
		"linux_amd64":       "Linux #1 SMP PREEMPT_DYNAMIC x86_64",
		"linux_arm64":       "Linux #1 SMP aarch64",
		"darwin_amd64":      "Darwin Darwin Kernel Version 24.1.0: root:xnu/RELEASE_X86_64 x86_64",
		"darwin_arm64":      "Darwin Darwin Kernel Version 24.1.0: root:xnu/RELEASE_ARM64_T6000 x86_64",
		"windows_amd64.exe": "MINGW64_NT-10.0-26100 2025-01-01 12:00 UTC x86_64",
		"windows_arm64.exe": "MINGW64_NT-10.0-26100-ARM64 2025-01-01 12:00 UTC x86_64",
	} {
		env := []string{"SYSTEM=" + system}
		c.expect(c.run(launcher, env), outcome{"", "help: install the archive for " + strings.TrimSuffix(platform, ".exe"), 1})
		c.write("plugin/libexec/council_"+platform, "#!/bin/sh\nprintf "+platform)
		c.expect(c.run(launcher, env), outcome{platform, "", 0})
	}
}
