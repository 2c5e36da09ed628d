package protocol

var voteProtocols []Protocol
