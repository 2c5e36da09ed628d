package protocol

var panelProtocols []Protocol
