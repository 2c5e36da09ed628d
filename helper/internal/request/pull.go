package request

import (
	"cmp"
	"context"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/text"
)

// PullOfEvent is the Pull of a request that leaves it to the CI job to say which is meant.
const PullOfEvent = "event"

var (
	// leadingPull and mentionedPull capture a number or an address.
	leadingPull   = text.Pattern(`(?i)^(?:(?:PR|MR|pull request|merge request) *)?[#!]?(\d{1,9})(?:[.,:]?(?:\s+|$))`)
	mentionedPull = text.Pattern(`(?i)(https?://[^\s<>]+/(?:pull|merge_requests)/\d{1,9})\b[^\s<>]*|\b(?:PR|MR|pull request|merge request) *[#!]?(\d{1,9})\b`)
	// morePulls matches words that only name further pull requests.
	morePulls = text.Pattern(`(?i)^(?:(?:and|PR|MR|[,&\s])*(?:[#!]?\d{1,9}|https?://\S+/(?:pull|merge_requests)/\d\S*))+$`)
	// countsThings matches a sentence that merely starts with a number, as in "404 errors are swallowed".
	countsThings = text.Pattern(`^\d+ \p{Ll}`)
)

// FindPull sets r.Pull if the words of a review name a pull or merge request. The other words stay as its focus.
func (s Subject) FindPull(ctx context.Context, r *Request) error {
	hasOwnChange := r.Diff || r.SelectsChange() || r.Stdin || r.Follow != ""
	if r.Protocol == Review && r.Pull == "" && !hasOwnChange {
		if name, rest := s.cutPull(ctx, r); name != "" {
			if morePulls().MatchString(rest) {
				return fault.New(fault.BadArg, "a review is of one pull request, and this names several").Hint("run `council review` once for each")
			}
			r.Pull, r.Question = name, rest
		}
	}
	switch {
	case r.Pull == "" && !r.Post:
		return nil
	case r.Protocol != Review:
		return fault.New(fault.BadArg, "only a review can be of a pull request, or be posted to one").Hint("write, for example: council review 42 --post")
	case hasOwnChange:
		return fault.New(fault.BadArg, "a pull request's review takes its change from the pull request").Hint("leave out the flags that say what else to review, such as --diff and --base")
	case r.Fix > 0:
		return fault.New(fault.BadArg, "--fix needs a review that would see the fixes, and that of a pull request sees only what is pushed").
			Hint("check its branch out, and review it with --base BRANCH")
	case r.Post && r.NoRedact:
		return fault.New(fault.BadArg, "--post would publish what --no-redact lets through").Hint("leave out one of the two")
	}
	r.Pull = cmp.Or(r.Pull, PullOfEvent)
	return nil
}

// NamesPull reports whether r is the review of a pull request.
func (s Subject) NamesPull(ctx context.Context, r Request) bool {
	return s.FindPull(ctx, &r) == nil && r.Pull != ""
}

// cutPull returns the pull request that the words name, or "", and what is left of them.
func (s Subject) cutPull(ctx context.Context, r *Request) (name, rest string) {
	first, _, _ := strings.Cut(r.Question, " ")
	isOther := func() bool {
		return countsThings().MatchString(r.Question) || exists(s.Config, first) || s.isBranch(ctx, first)
	}
	if match := leadingPull().FindStringSubmatch(r.Question); match != nil && (r.Post || !isOther()) {
		return match[1], r.Question[len(match[0]):]
	}
	switch match := mentionedPull().FindStringSubmatch(r.Question); {
	case match == nil:
		return "", ""
	case strings.HasPrefix(r.Question, match[0]):
		return match[1] + match[2], strings.TrimSpace(r.Question[len(match[0]):])
	case len(r.Files) > 0 && !r.Post:
		return "", "" // the words may only say where those files come from
	default:
		return match[1] + match[2], r.Question
	}
}
