package e2e

import (
	"io"

	"github.com/rogpeppe/go-internal/testscript"

	"claude-council/tests/fakeforge"
)

func cmdForge(ts *testscript.TestScript, _ bool, args []string) {
	s := scenarioOf(ts)
	token := fakeforge.BotToken
	switch kind := fakeforge.Kind(args[0]); {
	case kind == fakeforge.GitHub, kind == fakeforge.GitLab:
		s.forge = fakeforge.Start(s.t, kind)
		ts.Setenv("REMOTE", s.forge.CloneURL())
		ts.Setenv("PULL", s.forge.PullURL())
	case args[0] == "token":
		token = fakeforge.Token(args[1])
	default:
		out, err := s.forge.Do(args...)
		ts.Check(err)
		_, err = io.WriteString(ts.Stdout(), out)
		ts.Check(err)
		return
	}
	for name, value := range s.forge.Env(token) {
		ts.Setenv(name, value)
	}
}
