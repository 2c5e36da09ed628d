package record

// Vote is the result of a vote.
type Vote struct{}

// Debate is the result of a serial debate.
type Debate struct{}
