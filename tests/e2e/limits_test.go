package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/sandbox"
)

func init() {
	commands["cap-memory"], commands["endless"], commands["fill"] = cmdCapMemory, cmdEndless, cmdFill
}

// cmdFill writes a file of texts and counts: `fill FILE A 3 B` gives AAAB. \n is a line end, and @N counts the repeats.
func cmdFill(ts *testscript.TestScript, _ bool, args []string) {
	var content bytes.Buffer
	for i := 1; i < len(args); i++ {
		piece, times := strings.ReplaceAll(args[i], `\n`, "\n"), 1
		if i+1 < len(args) {
			if n, err := strconv.Atoi(args[i+1]); err == nil {
				times, i = n, i+1
			}
		}
		if !strings.Contains(piece, "@N") {
			content.WriteString(strings.Repeat(piece, times))
			continue
		}
		for n := range times {
			content.WriteString(strings.ReplaceAll(piece, "@N", strconv.Itoa(n)))
		}
	}
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	ts.Check(os.WriteFile(path, content.Bytes(), 0o600))
}

// cmdCapMemory makes `council` die if it asks for more than so many megabytes. Linux enforces that.
// The scenarios try most limits from just below and from far above. They leave out those on a command's time,
// on git's messages, and on state, cache and certificate files.
func cmdCapMemory(ts *testscript.TestScript, _ bool, args []string) {
	if sandbox.Racing {
		return // the detector reserves far more than any cap
	}
	helper := filepath.Join(ts.Getenv("BIN"), "council")
	ts.Check(os.Remove(helper))
	// Go is told of half the cap, so that what the helper holds decides, and not how late a busy machine collects the rest.
	script := "#!/bin/sh\nulimit -d $((MB * 1024))\nGOMEMLIMIT=$((MB / 2))MiB exec \"$COUNCIL_BIN\" \"$@\"\n"
	ts.Check(os.WriteFile(helper, []byte(strings.ReplaceAll(script, "MB", args[0])), 0o755))
}

// cmdEndless sets up a provider that sends an opening, and then a piece again and again until the client leaves.
// In both, \n is a line end and … is four kilobytes of words.
func cmdEndless(ts *testscript.TestScript, _ bool, args []string) {
	expand := strings.NewReplacer(`\n`, "\n", "…", strings.Repeat("and on ", 600)).Replace
	opening, piece := expand(args[1]), expand(args[2])
	pieces := strings.Repeat(piece, 1+64<<10/len(piece))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		for _, err := io.WriteString(w, opening); err == nil; {
			_, err = io.WriteString(w, pieces)
		}
	}))
	ts.Defer(server.Close)
	prefix := "COUNCIL_" + strings.ToUpper(args[0])
	ts.Setenv(prefix+"_BASE_URL", server.URL)
	ts.Setenv(prefix+"_MODEL", args[0]+"-model")
}
