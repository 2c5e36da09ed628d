// Package registry is the one table of protocols. Commands, help, routing, the MCP tool and reports all read it.
package registry

import (
	"cmp"

	"claude-council/helper/internal/decide"
	"claude-council/helper/internal/eval"
	"claude-council/helper/internal/protocol"
	"claude-council/helper/internal/request"
	"claude-council/helper/internal/review"
	"claude-council/helper/internal/slice"
)

// All lists the protocols, in the order in which help shows them.
func All() []protocol.Protocol {
	return []protocol.Protocol{
		protocol.Ask,
		protocol.Brainstorm,
		protocol.Challenge,
		protocol.Vote,
		protocol.Debate,
		decide.Decide,
		review.Review,
		review.Plan,
		protocol.Panel,
	}
}

// Find looks up a protocol by name. It also knows the grading of an eval, which has no command.
func Find(name request.Protocol) (protocol.Protocol, bool) {
	return slice.Find(append(All(), eval.Grade), func(p protocol.Protocol) bool { return p.Name == name })
}

// Router routes a user's words to the protocols.
func Router() request.Router {
	router := request.Router{Prefixes: map[string]request.Protocol{}}
	for _, p := range All() {
		router.Protocols = append(router.Protocols, p.Name)
		// Its name is a prefix too, unless another protocol lists that.
		router.Prefixes[string(p.Name)] = cmp.Or(router.Prefixes[string(p.Name)], p.Name)
		for _, prefix := range p.Prefixes {
			router.Prefixes[prefix] = p.Name
		}
	}
	return router
}
