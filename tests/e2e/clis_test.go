package e2e

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/sandbox"
)

//go:embed testdata/fake-cli.sh
var fakeCLI []byte

func init() {
	commands["clis"], commands["gone"] = cmdCLIs, cmdGone
}

// cmdCLIs puts testdata/fake-cli.sh on PATH under each name.
func cmdCLIs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		ts.Check(os.WriteFile(filepath.Join(ts.Getenv("BIN"), program), fakeCLI, 0o755))
	}
}

// cmdGone waits until none of the processes whose ids are in a file is running. It needs Linux.
func cmdGone(ts *testscript.TestScript, _ bool, args []string) {
	for pid := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		if !sandbox.Eventually(func() bool {
			stat, err := os.ReadFile(filepath.Join("/proc", pid, "stat"))
			return err != nil || strings.Contains(string(stat), ") Z ")
		}) {
			ts.Fatalf("process %s is still running", pid)
		}
	}
}
