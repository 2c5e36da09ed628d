package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["with-go"] = cmdWithGo }

func cmdWithGo(ts *testscript.TestScript, _ bool, _ []string) {
	names := []string{"GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	ts.Check(err)
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		ts.Setenv(names[i], value)
	}
	ts.Setenv("PATH", ts.Getenv("PATH")+":"+filepath.Join(ts.Getenv("GOROOT"), "bin"))
	ts.Setenv("GOPROXY", "off")
	ts.Setenv("GOTOOLCHAIN", "local")
}
