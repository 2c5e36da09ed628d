package request

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/flags"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/text"
)

// MaxSeats bounds a roster.
const MaxSeats = 1000

// Formats are the values of --format.
var Formats = []string{"brief", "markdown", "json", "toon", "html", "sarif", "github", "codequality", "rounds"}

// FormatName returns a value of --format as Formats spells it.
func FormatName(value string) string {
	if value = strings.ToLower(strings.TrimSpace(value)); value == "md" {
		return "markdown"
	}
	return value
}

var options = slices.Concat(
	inGroup("What is sent", optionsOf(materialOptions)),
	inGroup("Who answers", optionsOf(seatOptions)),
	inGroup("Time and cost", optionsOf(roundOptions)),
	inGroup("Output", optionsOf(outputOptions)),
	optionsOf(askOptions, Ask),
	optionsOf(brainstormOptions, deliberations...),
	optionsOf(choiceOptions, Vote, Decide),
	optionsOf(voteOptions, Vote),
	optionsOf(debateOptions, Debate),
	// Decide and review share their options, because --mode code-review turns a decision into a review.
	optionsOf(decideOptions, Decide, Review),
	optionsOf(reviewOptions, Review, Plan, Decide),
	optionsOf(fixOptions, Review),
	optionsOf(panelOptions, Panel))

// ProvidersFlag is shared with the commands that check or choose seats without starting a run.
var ProvidersFlag = flags.Spec{
	Name: "providers", Aliases: []string{"models", "model", "m"}, Arg: "SEATS", Setting: true, Variable: "COUNCIL_PROVIDERS",
	Usage: "seat these, separated by commas: provider[:model][@effort], a model's name or a roster's", Default: "those that are set up",
}

func seatOptions(r *Request) []option {
	return []option{
		{store: r.setProviders, Spec: ProvidersFlag},
		setting("roles", "ROLES", "give the seats these roles in order: built-in ones, a preset or your own words", setParsed(&r.Roles, parseRoleNames)).
			byDefault("the command's own"),
		setting("chair", "SEAT", "choose who sums up: a seat, host or none", setText(&r.Chair)).
			byDefault("a seat; none in a review, vote, debate or panel"),
		setting("local", "", "seat the host's own subagents instead of providers", setSwitch(&r.Local)),
		setting("host-models", "MODELS", "give the host's subagents these models, the preferred ones first", setParsed(&r.HostModels, parseList)).
			fromEnv("COUNCIL_HOST_MODELS").byDefault("the host's usual ones"),
		flagOnly("access", "LEVEL", "say what agent CLIs may do in the project: none or read", r.setAccess).
			offering("none", "read").byDefault("none; read in a panel"),
	}
}

func (r *Request) setProviders(value string) error {
	names, err := parseList(value)
	r.Providers = r.rosters.Expand(names)
	return err
}

// parseRoleNames reads a list of roles, each of which may have several words.
func parseRoleNames(value string) (names []string, err error) {
	const longest = 200
	for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '\n' }) {
		if len(name) > longest {
			return nil, fmt.Errorf("roles of at most %d bytes each; define a longer one under custom-roles in your settings", longest)
		}
		if name = strings.Join(strings.Fields(text.Line(name)), " "); name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("one or more names, separated by commas")
	}
	return names, nil
}

func (r *Request) setAccess(value string) error {
	err := setChoice(&r.Access, "none", provider.ReadAccess)(value)
	if r.Access == "none" {
		r.Access = provider.NoAccess
	}
	return err
}

// BudgetFlag is shared with the command that continues a run.
var BudgetFlag = flags.Spec{Name: "budget", Arg: "USD", Usage: "spend at most this many dollars on the run; allow twice the cost that you expect", Default: "no limit"}

// ParseBudget reads dollars, with or without their sign.
func ParseBudget(value string) (*float64, error) {
	usd, err := config.ParseAmount(strings.TrimPrefix(strings.TrimSpace(value), "$"))
	return &usd, err
}

func roundOptions(r *Request) []option {
	return []option{
		choice("verbosity", "LEVEL", "ask for brief, standard or detailed answers", &r.Verbosity, Brief, Standard, Detailed).
			fromEnv("COUNCIL_VERBOSITY").byDefault(string(Standard)),
		setting("quorum", "N", "require N answers, and stop waiting for the rest", setCount(&r.Quorum, 1, MaxSeats)).byDefault("the command's own"),
		setting("grace", "DURATION", "with --quorum, wait this long for the rest once it is met", r.setGrace).byDefault(Request{}.GracePeriod().String()),
		shared(BudgetFlag, setParsed(&r.Budget, ParseBudget)).fromEnv("COUNCIL_BUDGET"),
		setting("seed", "N", "fix the order in which seats are shown each other's answers", setParsed(&r.Seed, parseSeed)).byDefault("chosen for each run"),
		setting("no-cache", "", "neither read nor write cached answers", setSwitch(&r.NoCache)).idle(Panel),
	}
}

func (r *Request) setGrace(value string) error {
	r.Grace = new(time.Duration)
	return setParsed(r.Grace, config.ParseDuration)(value)
}

func parseSeed(value string) (*uint64, error) {
	// Larger numbers would not survive a JSON reader that has only doubles.
	seed, err := strconv.ParseUint(value, 10, 53)
	if err != nil {
		return nil, errors.New("a whole number of up to 15 digits")
	}
	return &seed, nil
}

func outputOptions(r *Request) []option {
	return []option{
		setting("quiet", "", "show the result without the answers", setSwitch(&r.Quiet), "q"),
		flagOnly("output", "PATH", "also write the whole report to this file, in the format of its extension", setText(&r.Output), "o"),
		shared(FormatFlag, func(value string) error { return setChoice(&r.Format, Formats...)(FormatName(value)) }),
		flagOnly("async", "", "print the run's id at once, and go on in the background", setSwitch(&r.Async)),
		flagOnly("dry-run", "", "show what would be sent and to whom, and call nobody", setSwitch(&r.DryRun)),
		setting("no-pane", "", "open no side pane when a host runs the council in tmux", setSwitch(&r.NoPane)).fromEnv("COUNCIL_NO_PANE"),
	}
}

func askOptions(r *Request) []option {
	return []option{
		setting("debate", "", "add a round in which the seats answer each other", r.setRebuttal),
		flagOnly("agents", "", "have a subagent of the host judge each answer, and follow up where it is vague", setSwitch(&r.Agents)),
		setting("members", "N", "with --local, seat this many subagents, from 1 to 8", setCount(&r.Members, 1, 8)).byDefault("4"),
	}
}
