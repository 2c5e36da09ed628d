// Command live tries the helper against real vendors. A scripted server shows what
// the helper sends, and only this shows what a vendor accepts. scripts/live-test runs it.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
)

const usage = `usage: scripts/live-test SEAT...

Each SEAT is provider[:model][@effort], set up as for any run; ` + "`council status`" + ` lists them.
Each gets about 12 real calls, which cost money. Only made-up text and a plain picture are sent.`

func main() {
	if len(os.Args) < 3 || strings.HasPrefix(os.Args[2], "-") {
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := tryAll(ctx, os.Args[1], os.Args[2:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "live-test:", err)
		os.Exit(1)
	}
}

// suite is one use of the command.
type suite struct {
	helper, project                   string
	passed, failed, skipped, unpriced int
	usd                               float64
}

func tryAll(ctx context.Context, helper string, seats []string) error {
	project, err := os.MkdirTemp("", "council-live-")
	if err != nil {
		return err
	}
	s := &suite{helper: helper, project: project}
	for _, seat := range seats {
		s.try(ctx, seat)
	}
	fmt.Printf("\n%d passed, %d failed, %d skipped. Known cost: $%.4f. Answers of unknown cost: %d.\n", s.passed, s.failed, s.skipped, s.usd, s.unpriced)
	if s.failed > 0 || ctx.Err() != nil {
		return fmt.Errorf("not every check has passed; the runs are in %s", project)
	}
	return os.RemoveAll(project)
}

// skip is the outcome of a check that does not apply to a seat.
type skip string

func (s skip) Error() string { return string(s) }

// try gives up on a seat that cannot answer at all.
func (s *suite) try(ctx context.Context, seat string) {
	t := &trial{suite: s, seat: seat}
	for _, c := range checks {
		err := c.run(t, ctx)
		word, why := "ok", ""
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			s.passed++
		case errors.As(err, new(skip)):
			word, why = "skip", ": "+err.Error()
			s.skipped++
		default:
			word, why = "FAIL", ": "+strings.Join(strings.Fields(err.Error()), " ")
			s.failed++
		}
		fmt.Printf("%-4s  %s  %s%s\n", word, seat, c.name, why)
		if !t.answers {
			return
		}
	}
}

// trial is the checks of one seat. The first of them finds out what kind it is.
type trial struct {
	*suite
	seat string
	// answers is set once the seat has, and isAPI if an API gave that answer.
	answers, isAPI bool
}

type run struct {
	Status string
	Seats  []struct{ Billing string }
	Calls  []call
	Result struct{ Judges []struct{ Status string } }
}

type call struct {
	Round, Status, Text string
	WithoutImage        bool `json:"without_image"`
	Fallback            *struct{ From, Reason string }
	Error               struct{ Kind, Message, Help string }
	Usage               struct {
		OutputTokens int `json:"output_tokens"`
		USD          *float64
	}
}

func (c call) String() string {
	if c.Error.Kind != "" {
		return fmt.Sprintf("the call failed as %s: %s; %s", c.Error.Kind, c.Error.Message, c.Error.Help)
	}
	return fmt.Sprintf("the call was %s, with the text %.200q", c.Status, c.Text)
}

// variable sets one of the variables of the seat's provider.
func (t *trial) variable(name, value string) []string {
	return []string{"COUNCIL_" + strings.ToUpper(strings.ReplaceAll(t.provider(), "-", "_")) + "_" + name + "=" + value}
}

func (t *trial) provider() string { return t.seat[:strings.IndexAny(t.seat+":", ":@")] }

// council makes a run with the seat alone, and with no cache and no API in place of a CLI. It has at least one call.
func (t *trial) council(ctx context.Context, seat string, variables []string, args ...string) (r run, err error) {
	cmd := exec.CommandContext(ctx, t.helper, slices.Concat(args, []string{"--providers", seat, "--local=false", "--no-cache", "--format=json"})...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Dir = t.project
	cmd.Env = slices.Concat(os.Environ(), []string{"COUNCIL_RUNS_DIR=runs", "COUNCIL_CACHE_DIR=cache", "COUNCIL_CLI_FALLBACK=false"}, variables)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	// A run in which the seat failed exits 1, and is printed all the same.
	printed, err := cmd.Output()
	if json.Unmarshal(printed, &r) != nil || len(r.Calls) == 0 {
		return r, errors.Join(fmt.Errorf("no call was made: %s", &stderr), err)
	}
	for _, c := range r.Calls {
		if c.Usage.USD != nil {
			t.usd += *c.Usage.USD
		} else if c.Text != "" {
			t.unpriced++
		}
	}
	return r, nil
}
