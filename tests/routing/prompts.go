// Package routing holds prompts with the route that each should take.
package routing

import (
	"bytes"
	_ "embed"

	"gopkg.in/yaml.v3"
)

//go:embed prompts.yaml
var source []byte

// NoSkill labels a prompt that a host should answer by itself.
const NoSkill = "none"

// Prompt is one labelled prompt. prompts.yaml explains the fields.
type Prompt struct {
	Say, Skill, As, Route, Flags string
	Question                     *string
	Models                       []string
}

// Prompts reads the whole set.
func Prompts() (prompts []Prompt, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	err = decoder.Decode(&prompts)
	return prompts, err
}
