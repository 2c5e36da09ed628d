package config

import "claude-council/helper/internal/fault"

// fileVersion is the format of the settings and gate files. They may state it as "version", and without that it is 1.
const fileVersion = 1

// checkVersion comes before any other setting is read, since a newer file may have some that we would call mistakes.
func checkVersion(path string, stated Setting) error {
	version, wanted := ParseCount(stated.Text, 1)
	switch {
	case wanted != nil:
		return stated.Invalid(wanted)
	case version > fileVersion:
		newer := fault.Newer(path, version, fileVersion)
		newer.Code = fault.BadConfig
		return newer
	default:
		return nil
	}
}
