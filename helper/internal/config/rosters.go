package config

import (
	"maps"
	"slices"
	"strings"
)

// Roster is a list of seats to which the settings give a name.
type Roster struct {
	Seats []string
	// Origin is its file, line and name.
	Origin string
}

// Rosters holds rosters by name.
type Rosters map[string]Roster

// Rosters returns those of the settings files, where a project's override the user's. An untrusted file has none.
func (c *Config) Rosters() Rosters {
	rosters := Rosters{}
	maps.Copy(rosters, c.User.Rosters)
	for _, file := range c.Projects {
		maps.Copy(rosters, file.Rosters)
	}
	return rosters
}

// Expand replaces each roster's name by its seats, but for those that the list has anyway.
func (rosters Rosters) Expand(names []string) (seats []string) {
	for _, name := range names {
		roster, isRoster := rosters[strings.ToLower(name)]
		if !isRoster {
			seats = append(seats, name)
			continue
		}
		seats = append(seats, slices.DeleteFunc(slices.Clone(roster.Seats), func(seat string) bool {
			return slices.Contains(seats, seat) || slices.Contains(names, seat)
		})...)
	}
	return seats
}

func parseRosters(e entry) (Rosters, error) {
	named, err := e.children()
	if err != nil {
		return nil, e.errorf("must give each roster a name").Hint("write `rosters: {fast: [openai, gemini]}`")
	}
	rosters := Rosters{}
	for _, roster := range named {
		if !IsIdentifier(roster.key) {
			return nil, roster.errorf("is not a usable name").Hint("use letters, digits, - and _")
		}
		s, err := roster.setting()
		seats := strings.Fields(strings.ReplaceAll(s.Text, ",", " "))
		if err != nil || len(seats) == 0 {
			return nil, roster.errorf("must be a list of seats").Hint("write `%s: [openai, \"gemini:flash\"]`", roster.key)
		}
		rosters[roster.key] = Roster{seats, roster.origin()}
	}
	return rosters, nil
}
