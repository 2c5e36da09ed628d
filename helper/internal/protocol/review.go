package protocol

var reviewProtocols []Protocol
