package record

import (
	"strings"

	"claude-council/helper/internal/text"
)

// Comparison is how the options of a decision fared. A run that stopped before its tally has only the options.
type Comparison struct {
	// Choice is the words of the chair's option, or without a verdict those of the tally's. It is "" if none was chosen.
	Choice string `json:"choice"`
	Margin Margin `json:"margin,omitempty"`
	// Criteria have equal weight. CriteriaBy is CriteriaByUser, a seat, or "" for the general ones.
	Criteria   []string `json:"criteria,omitempty"`
	CriteriaBy string   `json:"criteria_by,omitempty"`
	// Options are best first, once there is a tally.
	Options     []Option `json:"options"`
	WouldChange []string `json:"would_change,omitempty"`
}

// CriteriaByUser marks criteria that the question lists.
const CriteriaByUser = "user"

// Margin says how far apart the two best options scored.
type Margin string

// The margins.
const (
	MarginClear Margin = "clear"
	MarginClose Margin = "close"
	MarginTie   Margin = "tie"
	// MarginUnscored means that no ballot had more than a ranking.
	MarginUnscored Margin = "unscored"
)

// Option is one of the courses that a decision chooses among.
type Option struct {
	// ID is its label in the prompts and the tally.
	ID   string `json:"id"`
	Text string `json:"text"`
	// AddedBy is the seat that thought of it, if the user did not.
	AddedBy string `json:"added_by,omitempty"`
	// Cases counts the advisors who argued for it.
	Cases int `json:"cases"`
	// Scores follow the order of the criteria. They run from 1 to 5, and 0 means that there is none.
	Scores []float64 `json:"scores,omitempty"`
	Mean   float64   `json:"mean,omitempty"`
}

// Name is an option's words, short enough for a sentence or a table.
func (o Option) Name() string {
	return text.Clip(strings.TrimRight(text.Line(strings.ReplaceAll(o.Text, "**", "")), "."), 100)
}
