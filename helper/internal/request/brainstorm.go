package request

// BrainstormOptions are the flags that belong to brainstorm.
type BrainstormOptions struct{}

var brainstormOptions []option
