//go:build linux

package faults

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"claude-council/tests/sandbox"
)

// ending is how a command ended, and which parts of its mishap came about before it did.
type ending struct {
	sandbox.Outcome
	signalled, filled, closedStdout bool
}

// command runs the helper through a mishap, and waits for all that it has started.
func (tr *trial) command(m mishap, args ...string) ending {
	var stdout, stderr bytes.Buffer
	cmd := tr.world.Command(tr.plan.helper[0], slices.Concat(tr.plan.helper[1:], args)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if m.closedStdout {
		unread, pipe := tr.pipe()
		defer func() { _ = pipe.Close() }()
		cmd.Stdout, _ = pipe, unread.Close()
		tr.tally.add("closed stdouts")
	}
	// Every descendant inherits this pipe, so it ends only with the last of them.
	lifeline, inherited := tr.pipe()
	defer func() { _ = lifeline.Close() }()
	cmd.ExtraFiles = []*os.File{inherited}

	d := &director{mishap: m, tally: tr.tally, end: ending{closedStdout: m.closedStdout}}
	d.mu.Lock()
	tr.vendors.listen(d.next)
	err := cmd.Start()
	d.process = cmd.Process
	d.cue()
	d.mu.Unlock()
	tr.check(err)
	tr.check(inherited.Close())

	watchdog := time.AfterFunc(tr.plan.patience, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	if !watchdog.Stop() {
		tr.breach(noHang, "%q was still running after %s", args, tr.plan.patience)
	}
	end := d.finish()
	end.Outcome = sandbox.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
	tr.check(lifeline.SetReadDeadline(time.Now().Add(tr.plan.grace)))
	if _, err := io.Copy(io.Discard, lifeline); err != nil {
		tr.breach(noOrphan, "a process of %q outlived it by %s", args, tr.plan.grace)
	}
	tr.logf("%q: exit %d, signalled %v, disk filled %v\n%.3000s", args, end.Exit, end.signalled, end.filled, end.Stderr)
	tr.checkEnding(end)
	return end
}

func (tr *trial) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	tr.check(err)
	return r, w
}

// director brings a mishap about, each part at its moment.
type director struct {
	mishap
	tally *tally

	mu      sync.Mutex
	process *os.Process
	calls   int
	over    bool
	end     ending
}

func (d *director) next() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls++
	d.cue()
}

func (d *director) cue() {
	if d.signal != 0 {
		d.at(d.signalAt, func() {
			if d.end.signalled = d.process.Signal(d.signal) == nil; d.end.signalled {
				d.tally.add(map[syscall.Signal]string{syscall.SIGKILL: "kills", syscall.SIGTERM: "terminations"}[d.signal])
			}
		})
	}
	if d.full {
		d.at(d.fullAt, func() {
			if d.end.filled = d.limitFiles(d.room); d.end.filled {
				d.tally.add("full disks")
			}
		})
		d.at(d.freedAt, func() { d.limitFiles(unix.RLIM_INFINITY) })
	}
}

func (d *director) at(when moment, act func()) {
	if when.n != d.calls {
		return
	}
	time.AfterFunc(when.after, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !d.over {
			act()
		}
	})
}

// limitFiles makes writes fail part of the way through, as on a full disk, and for this process alone.
func (d *director) limitFiles(size uint64) bool {
	return unix.Prlimit(d.process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil) == nil
}

func (d *director) finish() ending {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.over = true
	return d.end
}
