package e2e

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// hook EVENT [PAYLOAD [FLAG…]] fires a hook through the launcher, by default for session s1.
	commands["hook"] = func(ts *testscript.TestScript, _ bool, args []string) {
		args = append(args[:len(args):len(args)], `{"session_id":"s1"}`)[:max(2, len(args))]
		payload := strings.ReplaceAll(args[1], "@WORK", ts.Getenv("WORK"))
		err := ts.Exec("sh", append([]string{"-c", `p=$1; shift; printf %s "$p" | sh "$ROOT/scripts/council" hook "$@"`, "sh", payload, args[0]}, args[2:]...)...)
		// A bare stop that blocks exits 2, which hooks/hooks.json drops.
		if len(args) > 2 || !strings.Contains(ts.ReadFile("stdout"), `"decision":"block"`) {
			ts.Check(err)
		}
	}
	// put FILE LINE… writes a file, as an agent would.
	commands["put"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], "\n")+"\n"), 0o644))
	}
}
