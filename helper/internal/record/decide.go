package record

// Decision is the result of decide.
type Decision struct{}
