package cli

func gateCommands() []command { return nil }
