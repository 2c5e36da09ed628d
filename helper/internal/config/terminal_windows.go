package config

// terminalSession adds nothing to the variables on Windows.
func terminalSession() string { return "" }
