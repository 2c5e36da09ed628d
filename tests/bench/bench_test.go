//go:build bench

// Package bench measures the product. scripts/bench runs it, and docs/benchmarks.md has the figures.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

// record prints a figure.
func record(what string, value float64, unit string) {
	fmt.Printf("%-72s %10.4g %s\n", what, value, unit)
}

// atMost prints a figure, and fails if it misses its target.
func atMost(t *testing.T, what string, value, target float64, unit string) {
	t.Helper()
	record(what, value, fmt.Sprintf("%s (at most %g)", unit, target))
	if value > target {
		t.Errorf("%s: %g is over %g", what, value, target)
	}
}

// atLeast prints a figure, and fails if it misses its target.
func atLeast(t *testing.T, what string, value, target float64, unit string) {
	t.Helper()
	record(what, value, fmt.Sprintf("%s (at least %g)", unit, target))
	if value < target {
		t.Errorf("%s: %g is under %g", what, value, target)
	}
}

// cost is what a process and the children that it waited for have used.
type cost struct{ cpuMS, wallMS, peakMB float64 }

// measure runs a command n times, and returns the median of each figure.
func measure(t *testing.T, n int, command func() *exec.Cmd) cost {
	t.Helper()
	return measureExit(t, n, 0, command)
}

// measureExit is measure for a command that has to exit with this code.
func measureExit(t *testing.T, n, exit int, command func() *exec.Cmd) cost {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	figures := filepath.Join(t.TempDir(), "figures")
	var cpu, wall, peak []float64
	for range n {
		cmd := command()
		cmd.Path, cmd.Args = self, slices.Concat([]string{meterName, figures, cmd.Path}, cmd.Args[1:])
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != exit {
			t.Fatalf("%q should exit %d: %v", cmd.Args[2:], exit, err)
		}
		var c cost
		data, _ := os.ReadFile(figures)
		if _, err := fmt.Sscan(string(data), &c.cpuMS, &c.wallMS, &c.peakMB); err != nil {
			t.Fatal(err)
		}
		cpu, wall, peak = append(cpu, c.cpuMS), append(wall, c.wallMS), append(peak, c.peakMB)
	}
	return cost{median(cpu), median(wall), median(peak)}
}

// meterName starts this program as a small go-between. Linux begins a child's
// peak memory at its parent's, and a benchmark that holds a server's requests is large.
const meterName = "meter"

func TestMain(m *testing.M) {
	if os.Args[0] == meterName {
		os.Exit(meter(os.Args[1], exec.Command(os.Args[2], os.Args[3:]...)))
	}
	m.Run()
}

// meter runs a command in its own place, and writes what it cost to a file.
func meter(figures string, cmd *exec.Cmd) (exit int) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		panic(err)
	}
	wall, state := time.Since(start), cmd.ProcessState
	megabytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, not kilobytes
		megabytes /= 1024
	}
	cpu := state.UserTime() + state.SystemTime()
	if err := os.WriteFile(figures, fmt.Appendln(nil, cpu.Seconds()*1000, wall.Seconds()*1000, megabytes), 0o600); err != nil {
		panic(err)
	}
	return state.ExitCode()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
