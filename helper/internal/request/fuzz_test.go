package request

import (
	"path/filepath"
	"strings"
	"testing"

	"claude-council/helper/internal/fault"
)

func FuzzRoles(f *testing.F) {
	f.Add([]byte("[" + roleExample + `, {"ID": "b", "label": "B", "instruction": ["Look."], "provider": "claude"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		roles, err := ParseRoles("roles.json", data)
		if err != nil && (!fault.From(err).Code.IsUsage() || fault.From(err).Help == "") || err == nil && len(roles) == 0 {
			t.Fatalf("%q: %v", data, err)
		}
		seen := map[string]bool{}
		for _, role := range roles {
			// An id becomes part of a file's name.
			if seen[role.ID] || !filepath.IsLocal(role.ID) || strings.ContainsAny(role.ID, `./\`) || role.Instruction == "" || strings.Contains(role.Label, "\n") {
				t.Errorf("%q gives %+v", data, role)
			}
			seen[role.ID] = true
		}
	})
}
