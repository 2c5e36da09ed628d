package request

import (
	"errors"
	"strconv"
	"strings"

	"claude-council/helper/internal/flags"
)

// VoteOptions are the flags that belong to vote and debate.
type VoteOptions struct {
	// Options are also those of decide. They join the question before a run starts, and so are redacted and kept with it.
	Options []string `json:"-" flag:"option"`
	// Weights are by the lower-case name of a seat, a model or a provider.
	Weights map[string]float64 `json:"weights,omitempty"`
	All     bool               `json:"all,omitempty"`

	MaxRounds     int  `json:"max_rounds,omitempty"`
	NoParticipate bool `json:"no_participate,omitempty"`
	// Transcript is --full.
	Transcript bool `json:"transcript,omitempty"`
	// OpensWithoutVerdict is set on every new debate. One that was stored without it may have had its first turn repaired, and is replayed so.
	OpensWithoutVerdict bool `json:"opens_without_verdict,omitempty"`
}

// TranscriptFlag is shared with the commands that go on with a debate.
var TranscriptFlag = flags.Spec{Name: "full", Usage: "print the whole transcript"}

func choiceOptions(r *Request) []option {
	return []option{flagOnly("option", "TEXT", "offer this as an option; give two or more, or list them in the question", addText(&r.Options))}
}

func voteOptions(r *Request) []option {
	return []option{
		setting("weights", "WEIGHTS", "weigh votes by seat, model or provider, as in openai=2,ollama=0.5", setParsed(&r.Weights, parseWeights)).byDefault("1 each"),
		setting("all", "", "ask every seat, even once the outcome is settled", setSwitch(&r.All)),
	}
}

func debateOptions(r *Request) []option {
	return []option{
		setting("max-rounds", "N", "stop after this many rounds without consensus", setCount(&r.MaxRounds, 1, 100)).byDefault("5"),
		setting("no-participate", "", "leave the debate to the judges, and take no turn yourself", setSwitch(&r.NoParticipate)),
		shared(TranscriptFlag, setSwitch(&r.Transcript)),
	}
}

func parseWeights(value string) (map[string]float64, error) {
	errExpected := errors.New("names with weights from 0.001 to 1000, such as openai=2,ollama=0.5")
	weights := map[string]float64{}
	for pair := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
		name, number, _ := strings.Cut(pair, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		weight, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if inRange := weight >= 0.001 && weight <= 1000; name == "" || err != nil || !inRange {
			return nil, errExpected
		}
		weights[name] = weight
	}
	if len(weights) == 0 {
		return nil, errExpected
	}
	return weights, nil
}
