package protocol

var decideProtocols []Protocol
