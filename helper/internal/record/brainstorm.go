package record

// Deliberation is the result of a brainstorm or a challenge.
type Deliberation struct{}
