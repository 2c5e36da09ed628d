// Package protocol says what a protocol is, and holds the small ones and what all of them share:
// prompts, blinding, the chair, and parsing with repair. A protocol knows nothing of HTTP, processes or files.
//
// A run is continued by playing its protocol again from the top, so a protocol
// must be deterministic given the run's request, seats, seed and replies: no
// clock, no environment and no map order.
package protocol

import (
	"context"
	"strings"

	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/material"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/view"
)

// Protocol is one kind of council. Package registry lists them all.
type Protocol struct {
	Name    request.Protocol
	Summary string
	// Examples are command lines for its help, without the program's name.
	Examples []string
	// Revision starts at 1. Raise it whenever the rounds change, since older unfinished runs can then no longer be replayed.
	Revision int
	// Prepare checks a request and fills in the protocol's defaults, before anything is read or seated.
	Prepare func(req *request.Request) error
	// Need says how many seats the protocol wants, and in which roles.
	Need func(req request.Request) roster.Need
	// Calls bounds the number of calls in a whole run, for the estimate of its cost.
	Calls func(run *record.Run) (least, most int)
	// Play runs the rounds. It fills s.Result as it goes, so that a run that stops early shows what it has.
	Play func(ctx context.Context, s *Session) error
	// View says what a run came to. Every output format is written from it.
	View func(run *record.Run) view.Outcome

	// The rest is optional.

	// Prefixes select the protocol, as its name does, when one of them and a colon open the user's words. They are in lower case.
	Prefixes []string
	// Prompts are the templates of a protocol in another package. The default is this package's prompts folder.
	Prompts Prompts
	// Attach changes what material is gathered.
	Attach func(req request.Request, attach *material.Request)
	// AboutProject reports whether a request is about the project, though its words alone may not show it.
	AboutProject func(req request.Request) bool
	// FitRoles changes the seats' roles, once it is known what they will see.
	FitRoles func(run *record.Run, m material.Material)
	// Idle reports that the input leaves nothing to ask, so that nobody need be seated.
	Idle func(req request.Request, input record.Input) bool
	// Quorum is how many answers a round needs before it may stop waiting. The default is [OpenRound.UsualQuorum].
	Quorum func(round OpenRound) int
	// WaitsForAll keeps a round open for its slowest seat, unless the user gives --quorum.
	WaitsForAll bool
}

// RequireQuestion refuses a request without a question. It can serve as a Prepare.
func RequireQuestion(req *request.Request) error {
	if strings.TrimSpace(req.Question) == "" {
		return fault.New(fault.BadArg, "there is no question").Hint(`write it after the command: council %s "UUID or BIGINT keys?"`, req.Protocol)
	}
	return nil
}
