package cli

import (
	"context"
	"fmt"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/text"
)

// turnOptions are the flags of a debate that `debate turn` takes too.
type turnOptions struct{ stdin, transcript bool }

// withDebateVerbs adds `debate turn` and `debate stop`, which are spellings of `reply`, and `debate abort`, which is `result cancel`.
func withDebateVerbs(debate command) command {
	start, opts := debate.run, new(turnOptions)
	debate.args = `QUESTION | turn RUN ["TEXT" | --stdin] [--file PATH] | stop RUN | abort RUN`
	debate.flags = []flags.Spec{unlisted(flags.Bool(&opts.stdin, "stdin", "")), unlisted(flags.Bool(&opts.transcript, request.TranscriptFlag.Name, ""))}
	debate.run = func(ctx context.Context, in *invocation) error {
		switch verb := strings.ToLower(in.word(0)); {
		case verb == "turn":
			return opts.run(ctx, in)
		case verb == "stop" && len(in.words) <= 2: // more words are a question
			return opts.stop(ctx, in)
		case verb == "run" && len(in.words) == 2 && strings.Contains(in.word(1), " "): // as council-axi spells it
			in.words = in.words[1:]
			return start(ctx, in)
		case verb == "abort":
			return debateAbort(ctx, in)
		default:
			return start(ctx, in)
		}
	}
	return debate
}

// findDebate loads the run that ref names, which must be a debate.
func (in *invocation) findDebate(ctx context.Context, ref string) (*record.Run, error) {
	dir, err := in.council.Find(ctx, ref)
	if err != nil {
		return nil, err
	}
	run, err := in.council.Result(ctx, dir)
	switch {
	case run == nil:
		return nil, err
	case run.Protocol != request.Debate:
		return nil, fault.New(fault.SessionNotFound, "run %s is not a debate", run.ID).Hint("`council result` lists the runs")
	default:
		return run, nil
	}
}

// run takes the caller's turn in a debate.
func (opts *turnOptions) run(ctx context.Context, in *invocation) error {
	const example = `debate turn last "It locks the table. VERDICT: DISAGREE"`
	if err := in.allowOnlyFlags("stdin", "file", request.TranscriptFlag.Name); err != nil {
		return err
	}
	if len(in.words) < 2 {
		return missingArg("the run", example)
	}
	words := strings.Join(in.words[2:], " ")
	switch {
	case opts.stdin && len(in.words) > 2:
		return fault.New(fault.BadArg, "your turn was given twice").Hint("give either the text or --stdin")
	case opts.stdin:
		data, err := in.readStdin(ctx, "your turn", provider.MaxAnswerBytes)
		if err != nil {
			return err
		}
		words, _ = text.Decode(data)
	}
	turn := record.Submission{Text: strings.ToValidUTF8(words, "\uFFFD")}
	for _, given := range in.given {
		if given.Name == "file" {
			turn.Files = append(turn.Files, given.Text)
		}
	}
	switch blank := strings.TrimSpace(words) == ""; {
	case blank && len(turn.Files) == 0:
		return missingArg("your turn's text", example)
	case blank:
		turn.Text = "What does this change?"
	}
	return opts.take(ctx, in, turn)
}

// stop ends a debate at the caller's turn, and has it summed up.
func (opts *turnOptions) stop(ctx context.Context, in *invocation) error {
	if err := in.allowOnlyFlags(request.TranscriptFlag.Name); err != nil {
		return err
	}
	if len(in.words) < 2 {
		return missingArg("the run", "debate stop last")
	}
	return opts.take(ctx, in, record.Submission{Text: record.StopLine})
}

// take submits the caller's turn, and shows the debate as it then stands.
func (opts *turnOptions) take(ctx context.Context, in *invocation, turn record.Submission) error {
	run, err := in.findDebate(ctx, in.word(1))
	if err != nil {
		return err
	}
	if _, open := run.CallersTurn(); !open && len(run.Tasks) > 0 && (len(turn.Files) > 0 || turn.Text == record.StopLine) {
		return fault.New(fault.NotYourTurn, "the debate is not waiting for your turn").Hint("`council result %s` shows what it waits for", run.ID)
	}
	run, err = in.council.Reply(ctx, run.Dir, record.CallerProvider, turn)
	if run != nil {
		run.Request.Transcript = run.Request.Transcript || opts.transcript
	}
	return in.show(run, err)
}

func debateAbort(ctx context.Context, in *invocation) error {
	if err := in.allowOnlyFlags(); err != nil {
		return err
	}
	if len(in.words) != 2 {
		return missingArg("one run", "debate abort last")
	}
	run, err := in.findDebate(ctx, in.word(1))
	switch {
	case err == nil:
		return in.cancel(ctx, run.Dir)
	case fault.From(err).Code == fault.SessionNotFound:
		fmt.Fprintf(in.Stderr, "There is nothing to abort: %s.\n", text.Line(err.Error()))
		return nil
	default:
		return err
	}
}
