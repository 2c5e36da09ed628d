package fault

// Newer refuses something that a later version has stored. The message stands alone, since some readers make it a warning.
func Newer(what string, format, known int) *Error {
	return New(BadRecord, "%s has format %d, from a newer version of the plugin; this one reads up to %d", what, format, known).
		Hint("update the plugin; it was left untouched")
}
