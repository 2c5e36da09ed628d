package request

import (
	"context"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
)

// Route reads words that a host passes on: leading flags, the question, and
// perhaps more flags. given are the flags of the command itself, which the words override.
func Route(ctx context.Context, cfg *config.Config, words string, given flags.Values) (Request, error) {
	specs := Flags(ctx, cfg, "")
	spoken, question, closed, err := flags.Leading(specs, strings.TrimSpace(words))
	if err != nil {
		return Request{}, err
	}
	r := Request{Protocol: Ask, Routed: true, AutoContext: true}
	if !closed {
		var trailing flags.Values
		question, trailing = flags.Trailing(Flags(ctx, cfg, r.Protocol), question, func(values flags.Values) bool {
			return (&Request{Protocol: r.Protocol}).applyFlags(values) == nil
		})
		spoken = append(spoken, trailing...)
	}
	for _, v := range spoken {
		r.Echo = append(r.Echo, echo(v))
	}
	if r, err = Build(cfg, r, slices.Concat(given, spoken)); err != nil {
		return r, err
	}
	return r, r.SetQuestion(question)
}

func echo(v flags.Value) string {
	if v.Text == "" || v.Text == "true" {
		return "--" + v.Name
	}
	return "--" + v.Name + "=" + v.Text
}
