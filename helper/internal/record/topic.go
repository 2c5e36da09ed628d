package record

import (
	"cmp"
	"strings"

	"claude-council/helper/internal/request"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// Followed is the run that a follow-up goes on from.
type Followed struct {
	ID string `json:"id"`
	// Labels are the letters under which the follow-up's seats read that run's replies.
	Labels []Label `json:"labels,omitempty"`
}

// Revision is where a reviewed change ends. For uncommitted work, it is the commit under that work.
type Revision struct {
	// Branch is empty unless the change ends on one.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Words names the branch and the commit, as in "main at 1a2b3c4". code makes each safe for the format. r may be nil.
func (r *Revision) Words(code func(string) string) string {
	if r == nil {
		return ""
	}
	return strings.Join(slice.Map(slice.NonEmpty(r.Branch, text.Head(r.Commit, 7)), code), " at ")
}

// Topic says in a line of plain text what a run is about: the start of its question, and for a review what was reviewed.
func (r *Run) Topic(limit int) string {
	question := text.Clip(strings.TrimSpace(text.Line(text.Head(r.Question, 4*limit))), limit)
	what := r.Reviewed.Words(text.Line)
	switch {
	case r.Pull != nil:
		what = r.Pull.URL
	case what != "" && r.Material.Range != "":
		what += " (" + r.Material.Range + ")"
	case r.Protocol == request.Review:
		what = cmp.Or(what, r.Material.Range)
	}
	isStock := r.Question == request.ReviewQuestion || r.Question == request.PlanQuestion
	if files := r.Material.Files; what == "" && isStock && len(files) > 0 {
		what = files[0].Path
	}
	switch what = text.Clip(text.Line(what), limit); {
	case what == "":
		return question
	case isStock || question == "":
		return "Review of " + what
	default:
		return "Review of " + what + ": " + question
	}
}
