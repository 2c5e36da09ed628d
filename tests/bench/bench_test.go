//go:build bench

// Package bench measures the product. scripts/bench runs it, and docs/benchmarks.md has the figures.
package bench

import (
	"fmt"
	"os/exec"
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
	var cpu, wall, peak []float64
	for range n {
		cmd, start := command(), time.Now()
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v", cmd, err)
		}
		state := cmd.ProcessState
		megabytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
		if runtime.GOOS == "darwin" { // which counts bytes, not kilobytes
			megabytes /= 1024
		}
		wall, peak = append(wall, time.Since(start).Seconds()*1000), append(peak, megabytes)
		cpu = append(cpu, (state.UserTime()+state.SystemTime()).Seconds()*1000)
	}
	return cost{median(cpu), median(wall), median(peak)}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
