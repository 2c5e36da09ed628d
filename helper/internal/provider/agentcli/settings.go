package agentcli

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/text"
)

// settings are a CLI's own settings file. They belong to that program, so a
// file that cannot be read is simply empty here.
type settings struct {
	text   string
	values map[string]any
}

func readSettings(path string) settings {
	if !filepath.IsAbs(path) {
		return settings{}
	}
	data, _ := os.ReadFile(path)
	var s settings
	s.text, _ = text.Decode(data)
	unmarshal := json.Unmarshal
	if filepath.Ext(path) == ".toml" {
		unmarshal = toml.Unmarshal
	}
	if unmarshal([]byte(s.text), &s.values) != nil {
		s.values = nil
	}
	return s
}

// setting is the value at a path of keys, or else the zero value.
func setting[T any](s settings, path ...string) T {
	var value any = s.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	typed, _ := value.(T)
	return typed
}

// names lists the keys of a table.
func (s settings) names(table string) []string {
	return slices.Sorted(maps.Keys(setting[map[string]any](s, table)))
}

// homeOf is a CLI's directory: the one that its variable names, or else name in the user's home.
func homeOf(env config.Env, variable, name string) string {
	return cmp.Or(env.Get(variable), filepath.Join(env.Dirs().Home, name))
}
