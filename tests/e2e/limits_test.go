package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/sandbox"
)

func init() { commands["cap-memory"], commands["endless"] = cmdCapMemory, cmdEndless }

// cmdCapMemory makes `council` die if it asks for more than so many megabytes. Linux enforces that.
func cmdCapMemory(ts *testscript.TestScript, _ bool, args []string) {
	if sandbox.Racing {
		return // the detector reserves far more than any cap
	}
	helper := filepath.Join(ts.Getenv("BIN"), "council")
	ts.Check(os.Remove(helper))
	ts.Check(os.WriteFile(helper, []byte("#!/bin/sh\nulimit -d $(("+args[0]+" * 1024))\nexec \"$COUNCIL_BIN\" \"$@\"\n"), 0o755))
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
