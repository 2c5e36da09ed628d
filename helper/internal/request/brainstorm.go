package request

import (
	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/slice"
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

func brainstormOptions(r *Request) []option {
	return []option{
		choice("effort", "LEVEL", "hold a light council of 4 calls, or a full one of up to 7", &r.Effort, Light, Full).byDefault("full, but light for a simple look-up"),
		setting("domain", "FIELD", "focus the seats on code, architecture, writing, research or general", r.setDomain).byDefault("inferred from the question"),
		setting("verbose", "", "also show how each reply in each phase opens", setSwitch(&r.Verbose)),
		setting("raw", "", "also show every reply whole", setSwitch(&r.Raw)),
	}
}

func (r *Request) setDomain(value string) error {
	names := slice.Map(catalog.Domains(), func(d catalog.Domain) string { return d.Name })
	return setChoice(&r.Domain, names...)(value)
}
