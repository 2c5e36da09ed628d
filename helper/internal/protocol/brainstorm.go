package protocol

var brainstormProtocols []Protocol
