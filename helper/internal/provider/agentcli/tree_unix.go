//go:build unix

package agentcli

import (
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// guardScript leads a program's process group, and ends it once its own input
// closes. The system closes that input however the helper dies, so even kill -9
// leaves nothing behind. Where there is a /proc, the mark in their environment
// also finds the processes that have left the group.
const guardScript = `trap '' HUP INT TERM TTIN TTOU
read -r _
marked() { grep -lsF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
kill -s TERM 0 $(marked "$1")
sleep 0.5
kill -s KILL $(marked "$1") 0`

// tree is a program and all that it starts.
type tree struct {
	guard *exec.Cmd
	leash io.Closer
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	mark := "COUNCIL_SEAT_MARK=" + rand.Text()
	guard := exec.Command("/bin/sh", "-c", guardScript, "council-guard", mark)
	guard.Env, guard.SysProcAttr = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}, &syscall.SysProcAttr{Setpgid: true}
	guard.Dir = "/"
	leash, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	t := &tree{guard, leash}
	cmd.Env, cmd.SysProcAttr = append(cmd.Env, mark), &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

// end asks the processes to stop, then kills them.
func (t *tree) end() {
	_ = t.leash.Close()
	_ = t.guard.Wait()
}

// release kills what is left of the group. Until the guard has been waited for, its id can be nobody else's.
func (t *tree) release() {
	if t.guard.ProcessState == nil {
		_ = syscall.Kill(-t.guard.Process.Pid, syscall.SIGKILL)
		_ = t.guard.Wait()
	}
}
