package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"claude-council/helper/internal/report"
	"claude-council/helper/internal/store"

	"claude-council/helper/internal/app"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// protocolCommands are the commands that start a run.
func protocolCommands() []command {
	var all []command
	for _, p := range registry.All() {
		c := command{
			name: string(p.Name), args: "QUESTION", maxWords: anyWords, summary: p.Summary, examples: p.Examples,
			requestFlags: func(ctx context.Context, cfg *config.Config) []flags.Spec { return request.Flags(ctx, cfg, p.Name) },
			opens:        unconfined,
			run:          func(ctx context.Context, in *invocation) error { return in.startProtocol(ctx, p.Name) },
		}
		if extend := extensions[p.Name]; extend != nil {
			c = extend(c)
		}
		all = append(all, c)
	}
	return all
}

// extensions add to a protocol's command the flags and subcommands that are not part of a request.
var extensions = map[request.Protocol]func(command) command{
	request.Ask:    withRosterLists,
	request.Review: withArgs("[BRANCH | PATH | PULL-REQUEST | WHAT TO LOOK AT]"),
	request.Plan:   withArgs("[PATH | TEXT]"),
	request.Debate: withDebateVerbs,
	request.Panel:  withStaging,
}

func withArgs(args string) func(command) command {
	return func(c command) command {
		c.args = args
		return c
	}
}

// startProtocol builds a request from the command line and standard input, and starts it.
func (in *invocation) startProtocol(ctx context.Context, p request.Protocol) error {
	req, err := in.council.NewRequest(p, strings.Join(in.words, " "), in.requestFlags()...)
	if err != nil {
		return err
	}
	if err := in.checkSeatList(req); err != nil {
		return err
	}
	return in.startWithInput(ctx, req)
}

// startWithInput reads standard input if the request asks for it, or if it is meant for this command, and starts the request.
func (in *invocation) startWithInput(ctx context.Context, req request.Request) (err error) {
	hasWaited := false
	if req.Stdin {
		req.Input, err = in.readStdin(ctx, "the attachment", app.MaxInputBytes)
	} else if !in.isOfPull(ctx, req) {
		req.Input, hasWaited, err = in.readOwnInput(ctx, req)
		req.Stdin = req.Input != nil
	}
	if err != nil {
		return err
	}
	if !req.Stdin {
		return in.startWithoutStdin(ctx, req, hasWaited)
	}
	if req.Question == "" && !isReview(req) {
		req.Question, _ = text.Decode(req.Input)
		req.Stdin, req.Input = false, nil
	}
	return in.start(ctx, req)
}

// isReview reports whether a request is a review of some kind, which needs no question.
func isReview(req request.Request) bool {
	return req.Protocol == request.Review || req.Protocol == request.Plan || req.Mode == request.ModeCodeReview
}

// start previews the request, starts it in the background, or runs it and prints the result.
func (in *invocation) start(ctx context.Context, req request.Request) error {
	in.format = req.Format // which may also come from a setting
	if req.DryRun {
		preview, err := in.council.Preview(ctx, req)
		if err != nil {
			return err
		}
		if in.format == "rounds" {
			in.format = "json"
		}
		return in.print(preview)
	}
	if req.Async {
		return in.startAsync(ctx, req)
	}
	return in.show(in.council.Start(ctx, req))
}

type runOptions struct{ stagedDir string }

func runCommand() command {
	opts := new(runOptions)
	// Without a directory, --staged is the review's flag.
	staged := request.StagedFlag.Func(func(dir string) error {
		opts.stagedDir = cmp.Or(dir, opts.stagedDir)
		return nil
	})
	staged.Arg, staged.Takes = "[DIR]", func(string) bool { return true }
	staged.Usage = "read request.md and context.md from a directory that stage has made; without one, review git's index"
	return command{
		name: "run", summary: "read a user's words from standard input and start the council that they ask for",
		examples: []string{`run <<< "--debate UUID or BIGINT keys?"`, "run --staged DIR"},
		flags:    []flags.Spec{staged},
		requestFlags: func(ctx context.Context, cfg *config.Config) []flags.Spec {
			return slices.DeleteFunc(request.RouteFlags(ctx, cfg), func(s flags.Spec) bool { return s.Name == staged.Name })
		},
		opens: confined,
		run:   opts.run,
	}
}

func (opts *runOptions) run(ctx context.Context, in *invocation) error {
	req, err := opts.readRequest(ctx, in)
	if err != nil {
		return err
	}
	if req.Stdin {
		return fault.New(fault.BadArg, "--stdin cannot be used here, where the words themselves come that way").
			Hint("put the text in context.md of a staged directory, or attach a file with --file")
	}
	return in.start(ctx, req)
}

// readRequest parses the user's words, from the staged directory or else from standard input.
func (opts *runOptions) readRequest(ctx context.Context, in *invocation) (request.Request, error) {
	given := slices.DeleteFunc(in.requestFlags(), func(v flags.Value) bool { return v.Name == request.StagedFlag.Name })
	if slices.Contains(in.given, flags.Value{Name: request.StagedFlag.Name}) {
		given = append(given, flags.Value{Name: request.StagedFlag.Name, Text: "true"})
	}
	if opts.stagedDir != "" {
		return in.council.RouteStaged(ctx, opts.stagedDir, given...)
	}
	const forPeople = `run is for hosts, which pipe the words in; to ask, write council ask "…", and to list your runs, council result`
	if isTerminal(in.Stdin) {
		return request.Request{}, fault.New(fault.StdinTTY, "the question should come on standard input, which is a terminal").Hint(forPeople)
	}
	data, err := in.readStdin(ctx, "the question", request.MaxQuestionBytes)
	if err != nil {
		return request.Request{}, err
	}
	if len(data) == 0 && len(in.given) == 0 {
		return request.Request{}, fault.New(fault.BadArg, "there is no question").Hint(forPeople)
	}
	words, valid := text.Decode(data)
	if !valid {
		return request.Request{}, fault.New(fault.BadArg, "the question is not valid UTF-8").Hint("send it as UTF-8")
	}
	return in.council.Route(ctx, words, given...)
}

var stageCommand = command{
	name: "stage", summary: "make a private directory for a long request, and print its path",
	examples: []string{"stage"}, flags: formatOnly,
	opens: confined,
	run: printShort(func(_ context.Context, in *invocation) (shortOutput, error) {
		const help = "Write request.md there, and context.md if the seats need it. A panel takes roles.json and context.md."
		dir, err := in.council.Stage()
		return shortOutput{map[string]any{"dir": dir, "help": []string{help}}, fmt.Sprintf("%s\n%s\n", dir, help)}, err
	}),
}

// startAsync stores a run, hands it to a process of its own, and prints its id.
func (in *invocation) startAsync(ctx context.Context, req request.Request) error {
	run, err := in.council.Launch(ctx, req)
	if err != nil {
		return err
	}
	dir := store.Dir{Path: run.Dir}
	if err := in.detach(ctx, dir); err != nil {
		dir.Dequeue()
		return fault.New(fault.Internal, "no background process could be started: %w", err).Hint("`council next %s` runs it here", run.ID)
	}
	if in.format != "" && in.format != "brief" {
		return in.show(run, nil)
	}
	in.exit = run.GateExit(req.GateFlags)
	_, err = fmt.Fprintln(in.Stdout, run.ID)
	fmt.Fprintln(in.Stderr, "council:", report.InBackground(run, in.council.Reader()))
	return err
}

// detach starts a background process for the run, and waits until it holds the run's lock or has ended.
func (in *invocation) detach(ctx context.Context, dir store.Dir) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := dir.OpenWorkerLog()
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	worker := exec.Command(self, "next", dir.Path)
	worker.Env, worker.Stderr, worker.SysProcAttr = in.Environ, log, detached()
	if err := worker.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- worker.Wait() }()
	for !dir.Busy() {
		select {
		case <-ended:
			dir.Dequeue()
			return nil
		case <-ctx.Done():
			return nil
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}
