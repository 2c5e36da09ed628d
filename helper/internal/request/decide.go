package request

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"claude-council/helper/internal/flags"
)

// Mode chooses the lenses through which advisors look at a question.
type Mode string

// The values of --mode.
const (
	ModeDecision    Mode = "decision"
	ModeEngineering Mode = "engineering"
	ModeResearch    Mode = "research"
	// ModeCodeReview turns a decision into a review.
	ModeCodeReview Mode = "code-review"
)

// Depth chooses how many advisors and reviewers sit.
type Depth string

// The values of --depth.
const (
	DepthQuick    Depth = "quick"
	DepthStandard Depth = "standard"
	DepthDeep     Depth = "deep"
)

// DebateWhen says when a decision is debated.
type DebateWhen string

// The values of decide's --debate.
const (
	DebateAuto   DebateWhen = "auto"
	DebateAlways DebateWhen = "always"
	DebateNever  DebateWhen = "never"
)

// Artifacts says what a run leaves on disk.
type Artifacts string

// The values of --artifacts.
const (
	ArtifactsNone     Artifacts = "none"
	ArtifactsMarkdown Artifacts = "markdown"
	ArtifactsHTML     Artifacts = "html"
	ArtifactsAll      Artifacts = "all"
)

// ContextScope is the context= of a decision: minimal brings only the files that the question names, and expanded is --auto-context.
type ContextScope string

// The values of --context.
const (
	ContextMinimal  ContextScope = "minimal"
	ContextNormal   ContextScope = "normal"
	ContextExpanded ContextScope = "expanded"
)

// DecideOptions are the flags that belong to decide.
type DecideOptions struct {
	Mode       Mode         `json:"mode,omitempty"`
	Depth      Depth        `json:"depth,omitempty"`
	DebateWhen DebateWhen   `json:"debate_when,omitempty" flag:"debate"`
	Artifacts  Artifacts    `json:"artifacts,omitempty"`
	Context    ContextScope `json:"context,omitempty"`
	// Specialist is the field of the last advisor in a deep council.
	Specialist string `json:"specialist,omitempty"`
	// NamedOnly is set by --no-auto-context. It keeps a run from reading more of the project than is attached.
	NamedOnly bool `json:"named_only,omitempty"`
	// FindsOptions is set on every new decision. One that was stored without it is replayed with lettered proposals, as it began.
	FindsOptions bool `json:"finds_options,omitempty"`
}

// LeavesNothing reports whether the run is to be printed, and neither cached nor kept.
func (o DecideOptions) LeavesNothing() bool { return o.Artifacts == ArtifactsNone }

func decideOptions(r *Request) []option {
	return []option{
		flagOnly("mode", "MODE", "choose the lenses: decision, engineering, research or code-review", setChoice(&r.Mode, ModeDecision, ModeEngineering, ModeResearch, ModeCodeReview)).
			offering(string(ModeDecision), string(ModeEngineering), string(ModeResearch), string(ModeCodeReview)).byDefault("inferred in a decision; none in a review"),
		choice("depth", "DEPTH", "seat 3 lenses (quick), 5 (standard) or 7 (deep)", &r.Depth, DepthQuick, DepthStandard, DepthDeep).byDefault(string(DepthStandard)),
		{store: r.setDebateWhen, idleIn: []Protocol{Review}, Spec: flags.Spec{
			Name: "debate", Arg: "[WHEN]", Usage: "debate the leading proposal always, never, or if the tally is in doubt (auto)", Setting: true,
			Default: string(DebateAuto), Choices: []string{string(DebateAuto), string(DebateAlways), string(DebateNever)},
			Takes: func(word string) bool { return !strings.ContainsFunc(word, unicode.IsSpace) },
		}},
		choice("artifacts", "KIND", "keep none, markdown, html or all of the reports on disk", &r.Artifacts, ArtifactsNone, ArtifactsMarkdown, ArtifactsHTML, ArtifactsAll).
			byDefault(string(ArtifactsMarkdown)),
		choice("context", "SCOPE", "send only named files (minimal), what the question is about (normal), or the project in any case (expanded)",
			&r.Context, ContextMinimal, ContextNormal, ContextExpanded).byDefault(string(ContextNormal)).idle(Review),
		flagOnly("specialist", "FIELD", "with --depth deep, add an expert in this field", setText(&r.Specialist)).byDefault("the chair names one"),
	}
}

// setDebateWhen sets decide's --debate. It takes true and false too, since ask's --debate shares the setting.
func (r *Request) setDebateWhen(value string) error {
	if on, ok := flags.Switch(cmp.Or(value, "true")); ok && on {
		value = string(DebateAlways)
	} else if ok {
		value = string(DebateNever)
	}
	return setChoice(&r.DebateWhen, DebateAuto, DebateAlways, DebateNever)(value)
}

// setRebuttal sets ask's --debate. It takes decide's values too, of which only "always" adds the round.
func (r *Request) setRebuttal(value string) error {
	var read Request
	if read.setDebateWhen(value) != nil {
		return errors.New("true or false; or auto, always or never")
	}
	r.Debate = read.DebateWhen == DebateAlways
	return nil
}
