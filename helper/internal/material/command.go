package material

import (
	"context"
	"errors"
	"os/exec"
	"time"

	"claude-council/helper/internal/program"
	"claude-council/helper/internal/text"
)

const commandLimit = 10 * time.Minute

// addCommand attaches what a command prints. Failing tests are a usual thing to attach, so a failure only warns.
func (g *gatherer) addCommand(ctx context.Context, command string) {
	shown, _ := g.Redactor.Text(command)
	p := piece{kind: KindCommand, path: "cmd:" + shown, named: true}
	if !g.first(p) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	cmd := program.Shell(ctx, command)
	output := &cappedBuffer{limit: g.readLimit(), full: cancel}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = g.Dir, g.Env.List, output, output
	// A child left in the background must not hold the run up.
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) && len(output.data) <= output.limit {
		g.warn("%s failed (%v). What it printed is attached.", text.Code(p.path), err)
	}
	g.addBytes(p, output.data)
}

// cappedBuffer refuses to go on past its limit, which closes the pipe of a command that never ends.
type cappedBuffer struct {
	// full ends a command that would write on to a closed pipe.
	full  func()
	data  []byte
	limit int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.data = append(b.data, p...); len(b.data) > b.limit {
		b.full()
		return 0, errors.New("more output than the budget")
	}
	return len(p), nil
}
