package report

import (
	"fmt"
	"slices"
	"strings"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/roster"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

// Checkup is the health of every provider, and who would answer a question.
type Checkup struct {
	Providers []roster.Status `json:"providers"`
	Roster    []record.Seat   `json:"roster"`
	// Live is set when each provider was given a real call.
	Live        bool        `json:"live"`
	Host        config.Host `json:"host,omitempty"`
	ConfigFile  string      `json:"config_file,omitempty"`
	Version     string      `json:"version"`
	CatalogDate string      `json:"catalog_date"`
	Warnings    []string    `json:"warnings"`
	// GateOn is nil where there can be no gate.
	GateOn *bool `json:"-"`
}

// Seated names the seats that providers would fill.
func (c *Checkup) Seated() []string {
	seated := slice.Filter(c.Roster, func(seat record.Seat) bool { return !seat.ByHost() })
	return slice.Map(seated, func(seat record.Seat) string { return seat.ID })
}

// Document leads with who would answer, and ends with the shortest way to a working council.
func (c *Checkup) Document(view.Reader) *view.Document {
	d := new(view.Document)
	d.Paragraph("# Council status")
	var rows [][]string
	var fixes, absent, absentNames []string
	working := 0
	for _, s := range c.Providers {
		fix := fmt.Sprintf("**%s**: %s", view.Plain(s.Name), text.Line(s.Fix))
		if !s.Seated && (s.State == provider.NotConfigured || s.State == provider.NotInstalled) {
			absent, absentNames = append(absent, fix), append(absentNames, view.Plain(s.Name))
			continue
		}
		used := "yes"
		if !s.Seated {
			used = "no: " + view.Plain(s.LeftOut)
		} else if !s.Usable() {
			used = "not until it is fixed"
		}
		rows = append(rows, []string{view.Plain(s.Name), view.ModelName(s.Model, ""), string(s.State), used, view.Plain(text.Clip(s.Detail, 300))})
		if s.Usable() && s.Seated {
			working++
		} else if !s.Usable() && s.Fix != "" {
			fixes = append(fixes, fix)
		}
	}
	d.Paragraph("%s", c.whoAnswers())
	d.Table([]string{"Provider", "Model", "State", "Used", "Detail"}, rows)
	if c.Live {
		d.Paragraph("Each provider that is set up got one tiny real call, which costs money.")
	} else if len(rows) > 0 {
		d.Paragraph("These checks were free, and show little more than that a key or login is accepted. `council status --live` makes one tiny real call to each, which costs money.")
	}
	d.List("To fix", fixes)
	d.Warnings(c.Warnings)
	// Whoever has a working council needs no page of instructions.
	if working >= 2 && len(absent) > 0 && c.Host == config.Terminal {
		d.Paragraph("Not set up: %s. `council status -m NAME` says how to add one.", strings.Join(absentNames, ", "))
	} else {
		d.List("Not set up", absent)
	}
	if c.GateOn != nil && *c.GateOn {
		d.Paragraph("The gate is on in this project. `council gate status` says what it reviews.")
	} else if c.GateOn != nil {
		d.Paragraph("The gate is off in this project. `council gate on` has a coding agent's work reviewed.")
	}
	d.Paragraph("Version %s; models and prices as of %s.", c.Version, c.CatalogDate)
	if c.Host == config.Terminal {
		d.Next = firstStep(working, c.failing())
	}
	return d
}

// failing names the providers that have a seat, and would fail in it.
func (c *Checkup) failing() []string {
	failing := slice.Filter(c.Providers, func(s roster.Status) bool { return s.Seated && !s.Usable() })
	return slice.Map(failing, func(s roster.Status) string { return view.Plain(s.Name) })
}

func (c *Checkup) whoAnswers() string {
	failing := c.failing()
	working := slice.Filter(c.Roster, func(seat record.Seat) bool { return !slices.Contains(failing, view.Plain(seat.Provider)) })
	switch {
	case len(failing) > 0 && len(working) == 0:
		return "No model can answer until you fix " + strings.Join(failing, ", ") + "."
	case len(failing) > 0:
		names := slice.Map(working, func(seat record.Seat) string { return view.Plain(seat.ID) })
		return "Only " + strings.Join(names, ", ") + " can answer until you fix " + strings.Join(failing, ", ") + "."
	case len(c.Seated()) > 0:
		return "A question would go to " + view.Plain(strings.Join(c.Seated(), ", ")) + "."
	case slices.ContainsFunc(c.Roster, record.Seat.ByHost):
		return "A question would go to the host's own subagents, since no provider from another vendor is set up."
	default:
		return "No provider is set up yet."
	}
}

// firstStep says what a new user should do next, given the number of providers that work and the names of those that fail.
func firstStep(working int, failing []string) string {
	if len(failing) > 0 {
		return "Fix " + strings.Join(failing, ", ") + " as listed above, then run `council status` again."
	}
	const try = "`council ask \"UUID or BIGINT keys?\"`"
	switch working {
	case 0:
		return "Set up or fix two providers from different vendors, as listed above, then run `council status` again. " +
			"Inside Claude Code, Copilot or Codex, the council also works with none."
	case 1:
		return "One provider gives one opinion. Add a second from another vendor, then try " + try + "."
	default:
		return "Try " + try + "."
	}
}
