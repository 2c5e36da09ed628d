package engine

import (
	"context"
	"errors"

	"claude-council/helper/internal/record"
)

// ErrRehearsed stops a protocol at its first round, whose prompts are the only ones known in advance.
var ErrRehearsed = errors.New("dry run")

// Rehearsal is the Table of a dry run. It notes the first round, and calls nobody.
type Rehearsal struct {
	Name  string
	Turns []Turn
}

// Round implements Table.
func (r *Rehearsal) Round(_ context.Context, name string, turns []Turn) ([]record.Call, error) {
	r.Name, r.Turns = name, turns
	return nil, ErrRehearsed
}
