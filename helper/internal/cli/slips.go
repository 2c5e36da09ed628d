package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/protocol/registry"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// guess is what people type for a command that has another name.
type guess struct {
	typed            []string
	purpose, command string
	// args stands in for arguments that were not typed, or would need quotes. Without it, the command gets none.
	args string
}

var guesses = []guess{
	{[]string{"runs", "history", "list", "ls", "log", "logs", "sessions", "results"}, "list your runs", "result", ""},
	{[]string{"show", "view", "open", "get", "last", "report", "export"}, "show a run", "result", "last"},
	{[]string{"search", "find"}, "search your runs", "result", "WORDS"},
	{[]string{"cancel", "stop", "abort"}, "cancel a run", "result cancel", "last"},
	{[]string{"continue", "resume", "retry"}, "continue a run", "next", "last"},
	{[]string{"config", "configure", "settings", "init", "login", "auth", "keys", "doctor", "providers"}, "see what is set up and how to add more", "status", ""},
	{[]string{"pr", "mr", "pull-request", "merge-request"}, "review a pull request", "review", "NUMBER"},
	{[]string{"diff", "check"}, "review what you have changed", "review", ""},
	{[]string{"ignore", "suppress"}, "dismiss a finding", "dismiss", "ID REASON"},
}

// plainWords need no quotes in a shell.
var plainWords = text.Pattern(`^\w[\w ./-]{0,80}$`)

// plainOr joins words for a command line that a hint shows, or returns standIn if a shell would not take them as they are.
func plainOr(words []string, standIn string) string {
	if joined := strings.Join(words, " "); plainWords().MatchString(joined) {
		return joined
	}
	return standIn
}

func unknownCommand(name string, args ...string) error {
	unknown, lower := fault.New(fault.BadArg, "unknown command %q", text.Clip(name, 80)), strings.ToLower(name)
	if g, ok := slice.Find(guesses, func(g guess) bool { return slices.Contains(g.typed, lower) }); ok {
		if g.args != "" {
			g.command += " " + plainOr(args, g.args)
		}
		return unknown.Hint("to %s, write: council %s", g.purpose, g.command)
	}
	if router := registry.Router(); strings.Contains(name, ":") || name == "this" {
		prefix, _, _ := strings.Cut(lower, ":")
		if p := cmp.Or(router.Prefixes[prefix], router.Prefixes["council "+prefix]); p != "" {
			return unknown.Hint("in a terminal, write: council %s \"…\"", p)
		}
	}
	return unknown.Hint("to ask a question, write: council ask \"…\"; `council --help` lists the commands").
		Suggest(lower, commandNames())
}

// checkSeatList refuses `-m openai gemini "Why?"`, which would make gemini a word of the question. It does
// not seat it instead, since a guess must not choose who gets the user's code.
func (in *invocation) checkSeatList(req request.Request) error {
	isQuoted := slices.ContainsFunc(in.words, func(word string) bool { return strings.Contains(word, " ") })
	for i, arg := range in.Args {
		if arg == "--" {
			break
		}
		if _, ok := flags.Find([]flags.Spec{request.ProvidersFlag}, arg); !ok || !flags.IsFlag(arg) {
			continue
		}
		_, list, joined := strings.Cut(arg, "=")
		after := in.Args[i+1:]
		if !joined && len(after) > 0 {
			list, after = after[0], after[1:]
		}
		n := 0
		for ; n < len(after) && in.council.NamesSeat(strings.Trim(after[n], ","), isQuoted); n++ {
			list = strings.TrimSuffix(list, ",") + "," + strings.Trim(after[n], ",")
		}
		// More words are a question without quotes, which may well start with such a name. With none, the name is the question.
		others := len(in.words) - n
		if n > 0 && (others == 1 || others == 0 && (isReview(req) || n > 1)) && !(request.Subject{Config: in.cfg}).Exists(after[0]) {
			return fault.New(fault.BadArg, "%q names a model, but after a space it would be read as part of the question", after[0]).
				Hint("write -m %s; if it does belong to the question, put -- before the question", list)
		}
	}
	return nil
}

// checkOneFinding refuses `dismiss ID ID REASON`, which would make the second id a word of the reason.
func (in *invocation) checkOneFinding(ctx context.Context) error {
	list, err := in.council.Findings(ctx)
	if err != nil {
		return err
	}
	ids, reason := []string{strings.TrimSuffix(in.word(0), ",")}, in.words[1:]
	for i, word := range in.words[1:] {
		word = strings.ToLower(strings.Trim(word, "`#:,."))
		// A word such as "bad" can be the start of an id by chance.
		isID := func(f record.Finding) bool {
			return f.ID == word || len(word) >= 3 && strings.ContainsAny(word, "0123456789") && strings.HasPrefix(f.ID, word)
		}
		if slices.ContainsFunc(list.Findings, isID) {
			ids, reason = append(ids, word), in.words[i+2:]
		} else if word != "and" && word != "" {
			break
		}
	}
	if len(ids) == 1 {
		return nil
	}
	each := slice.Map(ids, func(id string) string {
		return "council dismiss " + plainOr([]string{id}, "ID") + " " + plainOr(reason, "REASON")
	})
	return fault.New(fault.BadArg, "dismiss takes one finding, and this names %d; a reason that starts with an id needs quotes", len(ids)).
		Hint("write: %s", strings.Join(each, " && "))
}
