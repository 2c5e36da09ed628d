package request

import (
	"cmp"
	"strconv"

	"claude-council/helper/internal/flags"
)

// ReviewOptions are the flags that belong to review and plan.
type ReviewOptions struct {
	// Base attaches everything since the merge base with this branch.
	Base string `json:"base,omitempty"`

	GateFlags
	MinConfidence *int `json:"min_confidence,omitempty"`
	NoCrossCheck  bool `json:"no_cross_check,omitempty"`
	MaxParts      int  `json:"max_parts,omitempty"`
	// Fix is the most rounds of fixing that the user allows a host's agent, or 0 if they asked for none.
	Fix int `json:"fix,omitempty"`
	// FixRound is the round whose fixes this review checks. It is 0 in the review that comes before them.
	FixRound int `json:"fix_round,omitempty"`
	// AsPlan is set when a review found no change, and judges its words as a plan.
	AsPlan bool `json:"as_plan,omitempty"`
	// Mentioned are those of Files that the words name. They are under review even beside a change.
	Mentioned []string `json:"-"`
	// Unrecorded gives, by path, the reason why a changed file is missing from the
	// range. The stop gate sets it for what its snapshots cannot hold.
	Unrecorded map[string]string `json:"-"`
	// Private are more paths that the stop gate keeps out of background and look-ups. A directory's ends in a slash.
	Private []string `json:"-"`
	// Index, which is --staged, reviews what git's index holds, and nothing that is only on disk.
	Index bool `json:"index,omitempty"`
}

// GateFlags turn a review's outcome into an exit code.
type GateFlags struct {
	FailOnBlock   bool `json:"fail_on_block,omitempty"`
	FailOnUnknown bool `json:"fail_on_unknown,omitempty"`
	Strict        bool `json:"strict,omitempty"`
}

// LeastConfidence is the confidence that a lone low note needs to be shown. By default it needs none.
func (o ReviewOptions) LeastConfidence() int { return *cmp.Or(o.MinConfidence, new(0)) }

const maxPartsAllowed = 100

// MostParts is the number of parts into which a large change may be divided.
func (o ReviewOptions) MostParts() int { return cmp.Or(o.MaxParts, 8) }

// StagedFlag is shared with `council run`, where it may also name a directory.
var StagedFlag = flags.Spec{Name: "staged", Aliases: []string{"cached"}, Usage: "review what git commit would record, and send nothing that is only on disk"}

// SelectsChange reports whether a flag, and not the question, says which change is meant.
func (r Request) SelectsChange() bool { return r.Base != "" || r.Range != "" || r.Index }

func reviewOptions(r *Request) []option {
	return []option{
		flagOnly("base", "BRANCH", "review everything since the merge base with this branch", setText(&r.Base)).
			byDefault("what is uncommitted, or else this branch"),
		{Spec: StagedFlag, store: setSwitch(&r.Index)},
		flagOnly("post", "", "publish the review of a pull request there, as a summary and a thread for each finding", setSwitch(&r.Post)).idle(Plan),
		setting("fail-on-block", "", "exit 3 if a blocker stands", setSwitch(&r.FailOnBlock)),
		setting("fail-on-unknown", "", "exit 4 if a judge's reply, or every check of a medium note, cannot be read", setSwitch(&r.FailOnUnknown)),
		setting("strict", "", "exit 3 if a blocker stands, and 4 if any judge is missing", setSwitch(&r.Strict)),
		setting("min-confidence", "N", "hide a lone low note whose judge is less sure than this, from 0 to 100", r.setMinConfidence).byDefault("0"),
		setting("no-cross-check", "", "do not check lone blockers and medium notes", setSwitch(&r.NoCrossCheck)),
		setting("max-parts", "N", "review a change over the size budget in up to N parts", setCount(&r.MaxParts, 1, maxPartsAllowed)).
			byDefault(strconv.Itoa(ReviewOptions{}.MostParts())),
	}
}

func (r *Request) setMinConfidence(value string) error {
	r.MinConfidence = new(int)
	return setCount(r.MinConfidence, 0, 100)(value)
}
