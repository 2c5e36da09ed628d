package request

import (
	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/flags"
)

// Effort is how many rounds a brainstorm or a challenge has.
type Effort string

// The values of --effort.
const (
	Light Effort = "light"
	Full  Effort = "full"
)

// BrainstormOptions are the flags that belong to brainstorm and challenge.
type BrainstormOptions struct {
	Effort Effort `json:"effort,omitempty"`
	Domain string `json:"domain,omitempty"`
	// Verbose shows how each phase went, and Raw every reply whole.
	Verbose bool `json:"verbose,omitempty"`
	Raw     bool `json:"raw,omitempty"`
}

var deliberations = []Protocol{Brainstorm, Challenge}

var brainstormOptions = []option{{
	Spec: flags.Spec{Name: "effort", Arg: "LEVEL", Usage: "light (4 calls) or full (up to 7); unset, only a simple look-up is light"},
	only: deliberations, setting: true,
	set: setChoice(func(r *Request) *Effort { return &r.Effort }, Light, Full),
}, {
	Spec: flags.Spec{Name: "domain", Arg: "FIELD", Usage: "what the seats focus on: code, architecture, writing, research or general (inferred)"},
	only: deliberations, setting: true,
	set: func(r *Request, value string) error {
		var names []string
		for _, d := range catalog.Domains() {
			names = append(names, d.Name)
		}
		return setChoice(func(r *Request) *string { return &r.Domain }, names...)(r, value)
	},
}, {
	Spec: flags.Spec{Name: "verbose", Usage: "also show how each reply in each phase opens"},
	only: deliberations, setting: true,
	set: setSwitch(func(r *Request) *bool { return &r.Verbose }),
}, {
	Spec: flags.Spec{Name: "raw", Usage: "also show every reply whole"},
	only: deliberations, setting: true,
	set: setSwitch(func(r *Request) *bool { return &r.Raw }),
}}
