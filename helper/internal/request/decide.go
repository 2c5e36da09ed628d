package request

// DecideOptions are the flags that belong to decide.
type DecideOptions struct{}

var decideOptions []option
