package request

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/flags"
)

// AsFlag is a skill's choice of protocol, for words that name none.
var AsFlag = flags.Spec{Name: "as", Arg: "PROTOCOL", Usage: "use this protocol for words that name none", Default: string(Ask)}

// Router picks the protocol for a user's words. Package registry fills it from the table of protocols.
type Router struct {
	// Protocols are the values of --as.
	Protocols []Protocol
	// Prefixes maps the words before a colon, in lower case, to their protocol.
	Prefixes map[string]Protocol
}

// RouteFlags describes the flags of `council run`, where the protocol is not known yet.
func RouteFlags(ctx context.Context, cfg *config.Config) []flags.Spec {
	// Until it is, --debate may be ask's switch or take decide's value.
	debate := flags.Spec{
		Name: "debate", Arg: "[WHEN]", Usage: "add a rebuttal round to an ask; in a decide: auto, always or never",
		Takes: func(word string) bool { return isControl(flags.Value{Name: "debate", Text: word}) },
	}
	others := slices.DeleteFunc(Flags(ctx, cfg, ""), func(s flags.Spec) bool { return s.Name == debate.Name })
	return append(others, debate, AsFlag)
}

// Route reads words that a host passes on: leading flags, a prefix or controls,
// the question, and perhaps more flags. given are the flags of the command
// itself, which the words override.
func (router Router) Route(ctx context.Context, cfg *config.Config, words string, given flags.Values) (Request, error) {
	r := Request{Routed: true, AutoContext: true}
	parsed, err := router.parse(ctx, cfg, strings.TrimSpace(words), given)
	if err != nil {
		return r, err
	}
	r.Protocol, err = router.choose(parsed, given)
	if err != nil {
		return r, err
	}
	inWords, question := slices.Concat(parsed.flags, parsed.implied), parsed.question
	// This is decided before the last flags are read, since they may be a review's own.
	if r.Protocol == Decide && strings.EqualFold(slices.Concat(given, inWords).Get("mode"), string(ModeCodeReview)) {
		r.Protocol = Review
	}
	if !parsed.closed {
		var more flags.Values
		question, more, err = r.flagsInQuestion(ctx, cfg, question)
		if err != nil {
			return r, err
		}
		inWords = append(inWords, more...)
	}
	all := slices.Concat(given, inWords)
	r.Named = parsed.models
	if len(r.Named) > 0 && all.Get("providers") != "" {
		return r, fault.New(fault.BadArg, "the models were named twice").Hint(`give either --providers or "council with …:"`)
	}
	for _, v := range inWords {
		r.Echo = append(r.Echo, echo(v))
	}
	all = slices.DeleteFunc(all, func(v flags.Value) bool { return v.Name == AsFlag.Name })
	r, err = Build(cfg, r, all)
	if err != nil {
		return r, err
	}
	// "--output json hangs, why?" is about another program, and must not make a file named json.
	if r.Output != "" && !strings.ContainsAny(r.Output, `./\`) {
		return r, fault.New(fault.BadArg, "--output %s does not look like a file for the report", r.Output).
			Hint("write a name such as report.md; if it belongs to the question, put -- before the question")
	}
	return r, r.SetQuestion(question)
}

// parsedWords is the user's words, taken apart up to the start of the question.
type parsedWords struct {
	flags flags.Values
	// closed is set when "--" ended the flags, so that none is looked for at the end either.
	closed bool
	opening
}

// parse splits words up to the question. It reads the word after --debate as its value only in a decide or a review.
func (router Router) parse(ctx context.Context, cfg *config.Config, words string, given flags.Values) (parsedWords, error) {
	specs := RouteFlags(ctx, cfg)
	// "--debate never use globals?" is an ask, unless something else makes it a decide.
	asSwitch := slices.Clone(specs)
	asSwitch[slices.IndexFunc(specs, func(s flags.Spec) bool { return s.Name == "debate" })].Takes = func(string) bool { return false }
	plain, err := router.parseWith(asSwitch, words)
	if err != nil {
		return plain, err
	}
	valued, err := router.parseWith(specs, words)
	if err != nil {
		return plain, nil
	}
	if valued.named != "" {
		return valued, nil
	}
	withoutDebate := valued
	withoutDebate.flags = slices.DeleteFunc(slices.Clone(valued.flags), func(v flags.Value) bool { return v.Name == "debate" })
	if p, _ := router.choose(withoutDebate, given); p == Decide || p == Review {
		return valued, nil
	}
	return plain, nil
}

// parseWith splits words into leading flags, an opening and the question.
func (router Router) parseWith(specs []flags.Spec, words string) (parsed parsedWords, err error) {
	var rest string
	parsed.flags, rest, parsed.closed, err = flags.Leading(specs, words)
	parsed.opening = router.readOpening(rest)
	return parsed, err
}

// choose picks the protocol: by the prefix, then by flags that only decide has, then by --as.
func (router Router) choose(parsed parsedWords, given flags.Values) (Protocol, error) {
	all := slices.Concat(given, parsed.flags)
	as := Ask
	if name := all.Get(AsFlag.Name); name != "" {
		if err := setChoice(&as, router.Protocols...)(name); err != nil {
			return "", fault.New(fault.BadArg, "--as cannot be %q", name).Hint("give %v", err)
		}
	}
	onlyDecideHas := func(v flags.Value) bool {
		o, _ := findOption(v.Name, as)
		if v.Name == "debate" {
			return isControl(v) && as != Review
		}
		return slices.Contains(controls, v.Name) && !o.appliesTo(as)
	}
	if slices.ContainsFunc(all, onlyDecideHas) {
		as = Decide
	}
	return cmp.Or(parsed.named, as), nil
}

// echo writes a flag as the user would type it.
func echo(v flags.Value) string {
	if isBare(v) {
		return "--" + v.Name
	}
	return "--" + v.Name + "=" + v.Text
}
