// Package plugin gives the helper the facts that the plugin's manifest owns.
// Programs that convene a council import claude-council/helper/council.
package plugin

import (
	_ "embed"
	"encoding/json"
)

//go:embed .claude-plugin/plugin.json
var manifest []byte

// Contract is the epoch of the calls written in the plugin's Markdown. It
// changes only when Markdown and helper of different epochs cannot work together.
const Contract = "1"

// Version is the release, as YYYY.M.PATCH.
func Version() string {
	var m struct {
		Version string `json:"version"`
	}
	if err := json.Unmarshal(manifest, &m); err != nil {
		panic("plugin.json: " + err.Error())
	}
	return m.Version
}
